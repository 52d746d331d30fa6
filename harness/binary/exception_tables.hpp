#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "binary/elf_file.hpp"

namespace lockstep::binary {

/// This says which exceptions a function catches, and where. Its instructions do not tell: they
/// stay the same if a handler is given another type.
struct ExceptionTable {
  std::string_view actions;    ///< They hold no address.
  std::vector<Address> types;  ///< The actions refer to these. A handler for all types has 0.

  /// Each has some calls and where their exceptions land, as offsets in the function.
  std::vector<std::pair<Range, Address>> handlers;
};

/// Gives them by the address of their function.
std::map<Address, ExceptionTable> exception_tables(const ElfFile& file);

}  // namespace lockstep::binary
