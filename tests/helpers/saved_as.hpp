#pragma once

#include <string>

#include "base/text.hpp"

/// Text as editors, shells and launchers leave it.
namespace lockstep::test {

/// From ASCII, as PowerShell's > writes it.
inline std::string as_utf16(const std::string& text, bool big_endian = false) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : text) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

inline std::string with_prefix(const std::string& prefix, const std::string& text) {
  return prefix + replace_all(text, "\n", "\n" + prefix);
}

}  // namespace lockstep::test
