#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace lockstep {

struct Symbol {
  std::uint64_t address;  ///< In its file, as binutils give it.
  std::uint64_t size;
  std::string_view name;  ///< It is mangled.
};

/// This holds the functions of a program or a library. A stripped one has only those that it
/// exports.
class Symbols {
 public:
  explicit Symbols(const fs::path& file);

  /// Each is null if there is none.
  const Symbol* at(std::uint64_t address) const;
  const Symbol* named(std::string_view name) const;

 private:
  MappedFile file_;
  std::vector<Symbol> symbols_;  ///< They are sorted by address.
};

/// This says where an address of this process lies.
struct CodePlace {
  std::string library;  ///< This is its path, which is empty for the program itself.
  std::string symbol;   ///< It is empty if it has none.
  std::uint64_t offset = 0;
};

class OwnSymbols {
 public:
  CodePlace place_of(std::uintptr_t address);

 private:
  std::map<std::string, Symbols> files_;
};

/// Gives the name itself if it is not mangled.
std::string demangled(const std::string& name);

/// Gives a demangled function as people would call it: no return type, no parameters, and of its
/// template arguments only the first.
std::string short_function_name(std::string name);

}  // namespace lockstep
