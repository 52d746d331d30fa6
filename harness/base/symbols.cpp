#include "base/symbols.hpp"

#include <dlfcn.h>

#include <algorithm>

#include <cstring>

#include <tuple>

#include "base/elf.hpp"

namespace lockstep {

Symbols::Symbols(const fs::path& file) : file_(file) {
  const std::vector<ElfSection> sections = elf_sections(file_.bytes());
  for (const ElfSection& table : sections) {
    if ((table.name != ".symtab" && table.name != ".dynsym") ||
        table.header.sh_link >= sections.size())
      continue;
    const std::string_view names = sections[table.header.sh_link].content;
    ElfW(Sym) entry{};
    for (std::size_t at = 0; at + sizeof entry <= table.content.size(); at += sizeof entry) {
      std::memcpy(&entry, &table.content[at], sizeof entry);
      if (ELF64_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_size == 0 ||
          entry.st_name >= names.size())
        continue;
      const std::string_view rest = names.substr(entry.st_name);
      symbols_.push_back({entry.st_value, entry.st_size, rest.substr(0, rest.find('\0'))});
    }
  }
  // Of several names for one function, the shortest comes last: malloc, and not __libc_malloc.
  std::ranges::sort(symbols_, [](const Symbol& a, const Symbol& b) {
    return std::tuple(a.address, b.name.size(), b.name) <
           std::tuple(b.address, a.name.size(), a.name);
  });
}

const Symbol* Symbols::at(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::address);
  if (after == symbols_.begin()) return nullptr;
  const Symbol& symbol = *std::prev(after);
  return address - symbol.address < symbol.size ? &symbol : nullptr;
}

const Symbol* Symbols::named(std::string_view name) const {
  const auto found = std::ranges::find(symbols_, name, &Symbol::name);
  return found == symbols_.end() ? nullptr : &*found;
}

CodePlace OwnSymbols::place_of(std::uintptr_t address) {
  Dl_info ignored{};
  link_map* loaded = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (::dladdr1(reinterpret_cast<void*>(address), &ignored, reinterpret_cast<void**>(&loaded),
                RTLD_DL_LINKMAP) == 0)
    return {};
  const std::string library = loaded->l_name;
  const Symbols& symbols =
      files_.try_emplace(library, library.empty() ? "/proc/self/exe" : library).first->second;
  const Symbol* symbol = symbols.at(address - loaded->l_addr);
  if (symbol == nullptr) return {library, ""};
  return {library, std::string(symbol->name), address - loaded->l_addr - symbol->address};
}

}  // namespace lockstep
