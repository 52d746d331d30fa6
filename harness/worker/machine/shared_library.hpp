#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

namespace lockstep {

/// This is a library that is loaded at run time, if it is there, and stays loaded.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(::dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  /// Loads the first of these that is there.
  SharedLibrary(std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      if (handle_ == nullptr && !name.empty())
        handle_ = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    }
  }

  explicit operator bool() const { return handle_ != nullptr; }

  /// It is null if the library or the symbol is missing.
  void* symbol(const char* name) const {
    return handle_ == nullptr ? nullptr : ::dlsym(handle_, name);
  }

  /// Calls a function that returns a status, with arguments of exactly its parameters' types.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(symbol(name));
    return function == nullptr ? missing : function(arguments...);
  }

  static constexpr int missing = -1;  ///< This is the status of a function that is not there.

 private:
  void* handle_ = nullptr;
};

}  // namespace lockstep
