#include "base/symbols.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <tuple>

#include "base/elf.hpp"
#include "base/text.hpp"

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

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

std::string short_function_name(std::string name) {
  // A user's step is inlined into the std::function that holds it.
  if (name.ends_with("_M_invoke(std::_Any_data const&, long&)") &&
      name.find("lockstep::measure<") != std::string::npos)
    return "the timed step";
  name = replace_all(name.substr(0, name.find(" [clone ")), "(anonymous namespace)::", "");
  for (const char* noise : {" const", "[abi:cxx11]"}) name = replace_all(name, noise, "");
  std::string kept;
  int angles = 0;
  int parentheses = 0;
  bool past_first_argument = false;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char c = name[i];
    const bool is_shown =
        parentheses == 0 && (angles == 0 || (angles == 1 && !past_first_argument));
    if (name.compare(i, 8, "operator") == 0) {  // Its symbol is no bracket.
      const std::size_t end = name.compare(i + 8, 2, "()") == 0
                                  ? i + 10
                                  : std::min(name.find_first_not_of("<>=-", i + 8), name.size());
      const std::size_t length = end - i + (name[end] == ' ' ? 1 : 0);
      if (is_shown) kept += name.substr(i, length);
      i += length - 1;
    } else if (c == '(' || c == ')') {
      parentheses += c == '(' ? 1 : -1;
    } else if (parentheses > 0) {
      continue;
    } else if (c == '<' || c == '>') {
      angles += c == '<' ? 1 : -1;
      if (angles != (c == '<' ? 1 : 0)) continue;
      kept += c;
      past_first_argument = false;
    } else if (c == ',' && angles == 1) {
      past_first_argument = true;
    } else if (c == ' ' && angles == 0 && name.find('(', i) != std::string::npos) {
      kept.clear();  // That was the return type.
    } else if (is_shown) {
      kept += c;
    }
  }
  kept = replace_all(replace_all(trim(kept), " >", ">"), "std::__cxx11::", "std::");
  return replace_all(kept, "std::basic_string<char>", "std::string");
}

}  // namespace lockstep
