#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "binary/code_reader.hpp"

namespace lockstep::binary {

/// Gives the string that the bytes start with, if they look like one.
std::optional<std::string_view> text_in(std::string_view bytes);

/// Strings, constants and jump tables have no symbols. This finds where each ends, from all the
/// references in the file.
class UnnamedData {
 public:
  UnnamedData(const ElfFile& file, CodeReader& reader);

  /// Gives all that code may read from an address that it has taken.
  Range extent_from(Address address) const;

  /// Gives the places that a jump table at this address leads to, or none if it is no such table.
  std::vector<Address> jump_table(Address address, const Part& function) const;

  /// Says whether any instruction or pointer leads into the part.
  bool is_referred_to(const Part& part) const;

  /// Gives the runs of bytes that no symbol and no reference accounts for. Code could still reach
  /// them, by an offset from something else.
  std::set<std::string_view> leftovers() const;

 private:
  void add(const Reference& reference);
  Address next_in(const std::set<Address>& starts, Address address) const;

  const ElfFile& file_;
  std::set<Address> taken_;  ///< Code has taken these addresses, or data points to them.
  std::set<Address> all_;    ///< This also has those that are loaded from or stored to.
  std::vector<Range> accessed_;
};

}  // namespace lockstep::binary
