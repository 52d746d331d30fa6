#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "store/json.hpp"

namespace lockstep {

/// Reads one of Lockstep's own files. Fields go by their path, so that a fault names its place.
class JsonReader {
 public:
  /// `title` is such as "the baseline FILE", and `remedy` what to do if that is damaged.
  JsonReader(const std::string& text, std::string title, std::string remedy);

  /// Gives the format version. Throws if the file is of another kind, or newer than `newest`.
  int version(const std::string& format, int newest) const;

  template <class T>
  T get(const std::string& path) const {
    return read(path, T(), JsonMapping::Mode::strict);
  }

  /// Reads into `value`.
  template <class T>
  T read(const std::string& path, T value, JsonMapping::Mode mode) const {
    try {
      at(path);
      JsonMapping(root_[Json::json_pointer(path)], mode, path).map(value);
    } catch (const JsonFault& fault) {
      fail(trim(fault.what()));
    }
    return value;
  }

  const Json& at(const std::string& path) const;
  std::string words(const std::string& path) const;
  bool is_null(const std::string& path) const { return at(path).is_null(); }

  bool has(const std::string& path) const { return root_.contains(Json::json_pointer(path)); }

  /// Gives the path of each element of an array.
  std::vector<std::string> elements(const std::string& path) const;

  void require(bool holds, const std::string& fault) const {
    if (!holds) fail(fault);
  }

 private:
  [[noreturn]] void fail(const std::string& fault) const;

  std::string title_;
  std::string remedy_;
  mutable Json root_;  ///< A mapping takes it as it would for writing, but reading changes nothing.
};

}  // namespace lockstep
