#include "base/symbols.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <string_view>
#include <tuple>

#include "base/elf.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Takes a name character by character, and keeps what is outside parentheses and inner template
/// arguments.
class NameShortener {
 public:
  void keep(std::string_view text) {
    if (parentheses_ == 0 && (angles_ == 0 || (angles_ == 1 && !past_first_argument_)))
      kept_ += text;
  }

  void take(char c, bool has_parameters_ahead) {
    if (c == '(' || c == ')') {
      parentheses_ += c == '(' ? 1 : -1;
    } else if (parentheses_ > 0) {
      return;
    } else if (c == '<' || c == '>') {
      take_angle(c);
    } else if (c == ',' && angles_ == 1) {
      past_first_argument_ = true;
    } else if (c == ' ' && angles_ == 0 && has_parameters_ahead) {
      kept_.clear();  // That was the return type.
    } else {
      keep({&c, 1});
    }
  }

  const std::string& kept() const { return kept_; }

 private:
  void take_angle(char c) {
    const bool is_outermost = c == '<' ? angles_++ == 0 : --angles_ == 0;
    if (!is_outermost) return;
    kept_ += c;
    past_first_argument_ = false;
  }

  std::string kept_;
  int angles_ = 0;
  int parentheses_ = 0;
  bool past_first_argument_ = false;
};

/// With its symbol, which is no bracket, and a blank after that. It gives 0 if the text starts with
/// none.
std::size_t length_of_operator(std::string_view text) {
  constexpr std::string_view word = "operator";
  if (!text.starts_with(word)) return 0;
  if (text.substr(word.size()).starts_with("()")) return word.size() + 2;
  const std::size_t end = std::min(text.find_first_not_of("<>=-", word.size()), text.size());
  return end + (text.substr(end).starts_with(' ') ? 1 : 0);
}

}  // namespace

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
  name.erase(std::min(name.find(" [clone "), name.size()));
  for (const char* noise : {"(anonymous namespace)::", "__cxx11::", " const", "[abi:cxx11]"})
    name = replace_all(name, noise, "");
  NameShortener shortener;
  for (std::string_view rest = name; !rest.empty();) {
    const std::size_t length = length_of_operator(rest);
    if (length > 0) {
      shortener.keep(rest.substr(0, length));
    } else {
      shortener.take(rest.front(), rest.front() == ' ' && rest.find('(') != std::string_view::npos);
    }
    rest.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return replace_all(replace_all(trim(shortener.kept()), " >", ">"), "std::basic_string<char>",
                     "std::string");
}

}  // namespace lockstep
