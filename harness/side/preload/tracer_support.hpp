#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "side/preload/footprint_log.hpp"

/// This file holds what the two parts of the footprint tracer share.
namespace lockstep::footprint_log {

using Path = std::array<char, path_size>;

/// Gives the function that one of the tracer's stands in for.
template <class Function>
Function* next_function(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

inline int open_unseen(const char* path, int flags) {
  return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0));
}

inline char* find_variable(char** environment, const char* name) {
  const std::size_t length = std::strlen(name);
  for (char** entry = environment; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
      return *entry + length + 1;
  }
  return nullptr;
}

/// Sets aside the functions that were entered so far, and has each stop again at its next entry.
void end_case();

/// From now on, the process's calls are logged, if its environment asks for that.
void begin_calls(char** environment);

}  // namespace lockstep::footprint_log
