#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/elf.hpp"
#include "binary/code.hpp"

namespace lockstep::binary {

/// This is a function, or data that has a symbol.
struct Part {
  /// No other part of its file has this name. A later build mostly has the same one, but nothing
  /// relies on that: a part whose name has changed only counts as changed.
  std::string name;
  std::string_view symbol;
  std::string_view source;  ///< This is its source's file name, if its symbol is local.
  Range range;
  bool is_function = false;
  bool is_variable = false;  ///< It is data that the program can write to.
};

/// This is a word of data that the loader fills in, or that holds a fixed address.
struct Pointer {
  Address target = 0;       ///< With a symbol or a type, it is only an offset.
  std::string_view symbol;  ///< The loader looks this up among the exports of all files.
  std::uint32_t type =
      0;  ///< It is the relocation's, as on x86-64, or 0 for an address within this file.
};

/// Gives zeros if it lies past the end.
template <class Value>
Value value_in(std::string_view bytes, std::size_t offset = 0) {
  Value value{};
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

/// This is a linked program or library, as the loader and the symbol table describe it.
class ElfFile {
 public:
  explicit ElfFile(const fs::path& path);

  const fs::path& path() const { return path_; }
  std::span<const ElfSection> sections() const { return sections_; }  ///< They are loaded ones.
  const ElfSection* section_at(Address address) const;

  /// Gives those from an address to the end of its section. There are none for zeroed data.
  std::string_view bytes_at(Address address) const;
  std::string_view bytes_in(Range range) const {
    return bytes_at(range.begin).substr(0, range.size());
  }

  const std::vector<Part>& parts() const { return parts_; }  ///< They are sorted by address.
  const Part* part_at(Address address) const;
  const Part* part_named(const std::string& name) const;

  /// Gives the first part that starts after the address.
  std::vector<Part>::const_iterator part_after(Address address) const;

  const std::map<Address, Pointer>& pointers() const { return pointers_; }

  /// It is empty if the file is position independent.
  Range fixed_addresses() const { return fixed_addresses_; }

  unsigned machine() const { return value_in<ElfW(Ehdr)>(file_.bytes()).e_machine; }
  Address entry() const { return value_in<ElfW(Ehdr)>(file_.bytes()).e_entry; }

  /// These choose among the versions of a function, before any other code has run.
  const std::vector<Address>& resolvers() const { return resolvers_; }

  /// These are the symbols that other files can bind to. Copies of their own data are left out.
  const std::unordered_map<std::string_view, Address>& exports() const { return exports_; }

  /// Gives a symbol that it imports with its version, such as "exp@GLIBC_2.29".
  std::string_view versioned(std::string_view symbol) const;

  /// Gives the strings of its dynamic section that have this tag, such as DT_NEEDED.
  std::vector<std::string> dynamic_strings(std::int64_t tag) const;
  std::uint64_t dynamic_value(std::int64_t tag) const;

 private:
  void read_parts(const std::vector<ElfSection>& all);
  void settle_ranges();
  void read_exports(const std::vector<ElfSymbol>& symbols);
  void name_parts();
  void read_relocations(const std::vector<ElfSection>& all);
  void read_fixed_pointers();

  fs::path path_;
  MappedFile file_;
  std::vector<ElfSection> sections_;
  std::string_view dynamic_;
  std::string_view dynamic_names_;
  std::vector<Part> parts_;
  std::unordered_map<std::string_view, const Part*> by_name_;
  std::map<Address, Pointer> pointers_;
  Range fixed_addresses_;
  std::vector<Address> resolvers_;
  std::unordered_map<std::string_view, Address> exports_;
  std::unordered_map<std::string_view, std::string_view> versions_;
};

inline Range range_of(const ElfSection& section) {
  return {section.header.sh_addr, section.header.sh_addr + section.header.sh_size};
}

inline bool has_flag(const ElfSection& section, std::uint64_t flag) {
  return (section.header.sh_flags & flag) != 0;
}

/// Says whether it holds the program's own data, and no table of the linker's.
bool is_data(const ElfSection& section);

/// Says whether it is such a section, and stays writable once the loader is done.
bool holds_variables(const ElfSection& section);

/// Says whether it holds the stubs through which code calls other files.
bool is_plt(const ElfSection& section);

/// This much of a stub tells what it calls.
inline constexpr Address longest_stub = 16;

/// Says whether a program or a library is for x86-64 or AArch64.
bool can_decode(const fs::path& file);

/// Says whether it is such a program or library, and has a symbol table.
bool is_linked_with_symbols(const fs::path& file);

/// Gives every symbol that a file imports or exports. It need have no symbol table.
std::vector<std::string> dynamic_symbols_of(const fs::path& file);

}  // namespace lockstep::binary
