#include "binary/elf_file.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace lockstep::binary {
namespace {

constexpr std::uint32_t packed_relocations = 19;  // Older headers lack SHT_RELR.

std::string_view string_in(std::string_view table, std::size_t offset) {
  const std::string_view rest = table.substr(std::min(offset, table.size()));
  return rest.substr(0, rest.find('\0'));
}

template <class Record>
std::vector<Record> records_in(std::string_view bytes) {
  std::vector<Record> records(bytes.size() / sizeof(Record));
  bytes.copy(reinterpret_cast<char*>(records.data()), records.size() * sizeof(Record));
  return records;
}

/// Compilers number some symbols through a whole source, as in CSWTCH.12. They name its static
/// initialiser after its first function. Neither would outlast an edit elsewhere in the source.
std::string lasting_name(const Part& part) {
  constexpr std::string_view initialiser = "_GLOBAL__sub_I_";
  if (part.symbol.starts_with(initialiser))
    return std::string(initialiser) + std::string(part.source);
  const std::size_t dot = part.symbol.find_last_not_of("0123456789");
  const bool is_numbered = dot != std::string_view::npos && part.symbol[dot] == '.';
  return std::string(is_numbered ? part.symbol.substr(0, dot) : part.symbol);
}

/// The two processors' types do not overlap, and those that matter here mean the same.
std::uint32_t as_on_x86(std::uint64_t type) {
  switch (type) {
    case R_AARCH64_COPY:
      return R_X86_64_COPY;
    case R_AARCH64_GLOB_DAT:
      return R_X86_64_GLOB_DAT;
    case R_AARCH64_JUMP_SLOT:
      return R_X86_64_JUMP_SLOT;
    case R_AARCH64_RELATIVE:
      return R_X86_64_RELATIVE;
    case R_AARCH64_IRELATIVE:
      return R_X86_64_IRELATIVE;
    default:
      return static_cast<std::uint32_t>(type);
  }
}

/// Each even word is an address, and each odd one has a bit for each of the 63 words that follow.
std::vector<Address> unpack_relocations(std::string_view bytes) {
  constexpr std::size_t bits = 63;
  std::vector<Address> places;
  Address next = 0;
  for (const auto word : records_in<std::uint64_t>(bytes)) {
    if (word % 2 == 0) {
      places.push_back(word);
      next = word + sizeof(Address);
      continue;
    }
    for (std::size_t bit = 1; bit <= bits; ++bit, next += sizeof(Address)) {
      if ((word >> bit) % 2 == 1) places.push_back(next);
    }
  }
  return places;
}

}  // namespace

ElfFile::ElfFile(const fs::path& path) : path_(path), file_(path) {
  const std::vector<ElfSection> all = elf_sections(file_.bytes());
  for (const ElfSection& section : all) {
    const bool has_no_place = has_flag(section, SHF_TLS) && section.header.sh_type == SHT_NOBITS;
    if (!has_flag(section, SHF_ALLOC) || has_no_place || section.header.sh_size == 0) continue;
    sections_.push_back(section);
    if (section.header.sh_type == SHT_NOBITS) sections_.back().content = {};
    if (section.header.sh_type != SHT_DYNAMIC || section.header.sh_link >= all.size()) continue;
    dynamic_ = section.content;
    dynamic_names_ = all[section.header.sh_link].content;
  }
  std::ranges::sort(sections_, {}, [](const ElfSection& each) { return each.header.sh_addr; });
  read_parts(all);
  settle_ranges();
  name_parts();
  read_relocations(all);
  if (!sections_.empty() && value_in<ElfW(Ehdr)>(file_.bytes()).e_type == ET_EXEC)
    read_fixed_pointers();
}

void ElfFile::read_parts(const std::vector<ElfSection>& all) {
  std::string_view source;
  for (const ElfSymbol& symbol : elf_symbols(all, SHT_SYMTAB)) {
    auto [name, entry] = symbol;
    if (name == "__dso_handle")
      entry.st_size = sizeof(Address);  // The start-up code gives it none.
    if (symbol.type() == STT_FILE) source = name;
    if (!symbol.is_defined()) versions_[name.substr(0, name.find('@'))] = name;
    const ElfSection* section = symbol.is_defined() ? section_at(entry.st_value) : nullptr;
    if (section == nullptr || entry.st_shndx == SHN_ABS) continue;
    if (symbol.type() == STT_GNU_IFUNC) resolvers_.push_back(entry.st_value);
    const bool is_function = (symbol.type() == STT_FUNC || symbol.type() == STT_GNU_IFUNC) &&
                             has_flag(*section, SHF_EXECINSTR) && !is_plt(*section);
    if (!is_function && (symbol.type() != STT_OBJECT || entry.st_size == 0 || !is_data(*section)))
      continue;
    parts_.push_back({"",
                      name,
                      symbol.is_local() ? source : "",
                      {entry.st_value, entry.st_value + entry.st_size},
                      is_function,
                      holds_variables(*section)});
  }
}

void ElfFile::settle_ranges() {
  // Of several symbols at one address, the longest part stays, under the first of its names.
  std::ranges::sort(parts_, [](const Part& a, const Part& b) {
    return std::tie(a.range.begin, b.range.end, a.symbol) <
           std::tie(b.range.begin, a.range.end, b.symbol);
  });
  const auto aliases =
      std::ranges::unique(parts_, {}, [](const Part& part) { return part.range.begin; });
  parts_.erase(aliases.begin(), aliases.end());
  for (Part& part : parts_) {
    if (part.range.size() > 0) continue;  // Assembly may give a function no size.
    const auto next = part_after(part.range.begin);
    part.range.end = range_of(*section_at(part.range.begin)).end;
    if (next != parts_.end()) part.range.end = std::min(part.range.end, next->range.begin);
  }
}

void ElfFile::name_parts() {
  std::unordered_map<std::string, int> namesakes;
  for (Part& part : parts_) ++namesakes[part.name = lasting_name(part)];
  std::unordered_map<std::string, int> earlier;
  for (Part& part : parts_) {
    if (namesakes.at(part.name) > 1) {
      part.name += " in " + std::string(part.source);
      const int number = ++earlier[part.name];
      part.name += " " + std::to_string(number);
    }
    by_name_[part.name] = &part;
  }
}

void ElfFile::read_relocations(const std::vector<ElfSection>& all) {
  const std::vector<ElfSymbol> symbols = elf_symbols(all, SHT_DYNSYM);

  for (const ElfSection& section : sections_) {
    if (section.header.sh_type == packed_relocations) {
      for (const Address place : unpack_relocations(section.content))
        pointers_[place] = {value_in<Address>(bytes_at(place)), {}, 0};
    }
    if (section.header.sh_type != SHT_RELA) continue;
    for (const auto& entry : records_in<ElfW(Rela)>(section.content)) {
      const std::uint32_t type = as_on_x86(ELF64_R_TYPE(entry.r_info));
      const std::size_t index = ELF64_R_SYM(entry.r_info);
      const auto addend = static_cast<Address>(entry.r_addend);
      if (type == R_X86_64_IRELATIVE) resolvers_.push_back(addend);
      const bool is_within = type == R_X86_64_RELATIVE || type == R_X86_64_IRELATIVE;
      const std::string_view name = index < symbols.size() ? symbols[index].name : "";
      pointers_[entry.r_offset] = {addend, name, is_within ? 0 : type};
    }
  }
  read_exports(symbols);
}

void ElfFile::read_exports(const std::vector<ElfSymbol>& symbols) {
  for (const ElfSymbol& symbol : symbols) {
    if (symbol.is_defined() && !symbol.is_local())
      exports_[symbol.name] = symbol.type() == STT_TLS ? 0 : symbol.entry.st_value;
  }
  std::erase_if(exports_, [&](const auto& each) {
    const auto pointer = pointers_.find(each.second);
    return pointer != pointers_.end() && pointer->second.type == R_X86_64_COPY;
  });
}

void ElfFile::read_fixed_pointers() {
  fixed_addresses_ = {range_of(sections_.front()).begin, range_of(sections_.back()).end + 1};
  for (const ElfSection& section : sections_) {
    const bool is_array =
        section.header.sh_type >= SHT_INIT_ARRAY && section.header.sh_type <= SHT_PREINIT_ARRAY;
    if (!is_data(section) && !is_array && !has_flag(section, SHF_TLS) && section.name != ".got")
      continue;
    const Address begin = section.header.sh_addr;
    for (std::size_t at = -begin % sizeof(Address); at < section.content.size();
         at += sizeof(Address)) {
      const auto word = value_in<Address>(section.content, at);
      if (fixed_addresses_.contains(word)) pointers_.insert({begin + at, {word, {}, 0}});
    }
  }
}

const ElfSection* ElfFile::section_at(Address address) const {
  const auto after = std::ranges::upper_bound(
      sections_, address, {}, [](const ElfSection& each) { return each.header.sh_addr; });
  if (after == sections_.begin() || !range_of(*std::prev(after)).contains(address)) return nullptr;
  return &*std::prev(after);
}

std::string_view ElfFile::bytes_at(Address address) const {
  const ElfSection* section = section_at(address);
  if (section == nullptr) return {};
  return section->content.substr(
      std::min<std::size_t>(address - section->header.sh_addr, section->content.size()));
}

std::vector<Part>::const_iterator ElfFile::part_after(Address address) const {
  return std::ranges::upper_bound(parts_, address, {},
                                  [](const Part& part) { return part.range.begin; });
}

const Part* ElfFile::part_at(Address address) const {
  const auto after = part_after(address);
  if (after == parts_.begin() || !std::prev(after)->range.contains(address)) return nullptr;
  return &*std::prev(after);
}

const Part* ElfFile::part_named(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

std::string_view ElfFile::versioned(std::string_view symbol) const {
  const auto found = versions_.find(symbol);
  return found == versions_.end() ? symbol : found->second;
}

std::vector<std::string> ElfFile::dynamic_strings(std::int64_t tag) const {
  std::vector<std::string> strings;
  for (const auto& entry : records_in<ElfW(Dyn)>(dynamic_)) {
    if (entry.d_tag == tag) strings.emplace_back(string_in(dynamic_names_, entry.d_un.d_val));
  }
  return strings;
}

std::uint64_t ElfFile::dynamic_value(std::int64_t tag) const {
  for (const auto& entry : records_in<ElfW(Dyn)>(dynamic_)) {
    if (entry.d_tag == tag) return entry.d_un.d_val;
  }
  return 0;
}

bool is_data(const ElfSection& section) {
  constexpr std::array tables = {".interp", ".eh_frame", ".sframe",         ".gcc_except_table",
                                 ".got",    ".note",     ".tm_clone_table", ".relro_padding"};
  return (section.header.sh_type == SHT_PROGBITS || section.header.sh_type == SHT_NOBITS) &&
         !has_flag(section, SHF_EXECINSTR | SHF_TLS) &&
         std::ranges::none_of(tables,
                              [&](const char* name) { return section.name.starts_with(name); });
}

bool holds_variables(const ElfSection& section) {
  return is_data(section) && has_flag(section, SHF_WRITE) && !section.name.contains(".rel.ro");
}

bool is_plt(const ElfSection& section) {
  return section.name.starts_with(".plt") || section.name == ".iplt";
}

bool can_decode(const fs::path& file) {
  const auto header = value_in<ElfW(Ehdr)>(MappedFile(file).bytes());
  return (header.e_machine == EM_X86_64 || header.e_machine == EM_AARCH64) &&
         (header.e_type == ET_EXEC || header.e_type == ET_DYN);
}

bool is_linked_with_symbols(const fs::path& file) {
  return can_decode(file) && has_elf_section(file, ".symtab");
}

std::vector<std::string> dynamic_symbols_of(const fs::path& file) {
  const MappedFile mapped(file);
  std::vector<std::string> names;
  for (const ElfSymbol& symbol : elf_symbols(elf_sections(mapped.bytes()), SHT_DYNSYM))
    names.emplace_back(symbol.name);
  return names;
}

}  // namespace lockstep::binary
