#include "build/relink.hpp"

#include <ar.h>
#include <elf.h>
#include <link.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <format>
#include <fstream>
#include <random>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "base/elf.hpp"
#include "base/text.hpp"
#include "model/placement.hpp"

namespace lockstep {
namespace {

/// A pad begins at a multiple of this, so that what comes before it cannot shift what follows.
constexpr std::size_t block = bytes_a_set;

/// SHF_GNU_RETAIN keeps a section through --gc-sections. Older headers lack the name.
constexpr unsigned retained = 1U << 21U;

struct PaddedSection {
  const char* name;
  unsigned type;
  unsigned flags;
};

/// Linkers gather each of these by itself, so each needs its own pad.
constexpr std::array padded_sections = {
    PaddedSection{".text", SHT_PROGBITS, SHF_EXECINSTR},
    PaddedSection{".text.hot", SHT_PROGBITS, SHF_EXECINSTR},
    PaddedSection{".text.startup", SHT_PROGBITS, SHF_EXECINSTR},
    PaddedSection{".text.unlikely", SHT_PROGBITS, SHF_EXECINSTR},
    PaddedSection{".rodata", SHT_PROGBITS, 0},
    PaddedSection{".data", SHT_PROGBITS, SHF_WRITE},
    PaddedSection{".bss", SHT_NOBITS, SHF_WRITE}};

template <class Record>
std::string bytes_of(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

constexpr std::size_t relaxed_alignment = 8;
constexpr std::size_t max_for_speed = 64;

template <class Record>
bool copy_out(std::span<const char> bytes, std::size_t offset, Record& record) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof record) return false;
  std::memcpy(&record, &bytes[offset], sizeof record);
  return true;
}

/// Gives the numbers of the sections in which a symbol marks something other than a function.
/// Inline assembly has put it there, and it may be a constant that needs its alignment.
std::set<std::size_t> sections_with_labels(const std::vector<ElfSection>& sections) {
  std::set<std::size_t> numbers;
  const auto table = std::ranges::find(sections, ".symtab", &ElfSection::name);
  Elf64_Sym symbol{};
  for (std::size_t at = 0; table != sections.end() && copy_out(table->content, at, symbol);
       at += sizeof symbol) {
    const int type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_NOTYPE || type == STT_OBJECT) numbers.insert(symbol.st_shndx);
  }
  return numbers;
}

bool relax_object(std::span<char> object) {
  Elf64_Ehdr header{};

  if (!copy_out(object, 0, header) || header.e_machine != EM_X86_64 || header.e_type != ET_REL) {
    return false;
  }
  std::vector<ElfSection> sections = elf_sections({object.data(), object.size()});
  // Compilers sign their objects. Assembly by hand may keep aligned tables among its code.
  if (!std::ranges::contains(sections, ".comment", &ElfSection::name)) return false;

  const std::set<std::size_t> labelled = sections_with_labels(sections);
  for (auto& [name, content, section, offset] : sections) {
    if (labelled.contains((offset - header.e_shoff) / sizeof section)) continue;
    if ((section.sh_flags & SHF_EXECINSTR) == 0 || section.sh_addralign > max_for_speed) continue;
    section.sh_addralign = std::min<std::size_t>(section.sh_addralign, relaxed_alignment);
    std::memcpy(&object[offset], &section, sizeof section);
  }
  return true;
}

bool is_link_input(const std::string& word, const std::string& before) {
  if (before == "-o" || before == "-Xlinker" || before == "-Xcompiler") return false;
  return word.starts_with("-l") ||
         (!word.starts_with('-') && (word.ends_with(".o") || word.ends_with(".a")));
}

/// Does the same for every side, so that two builds of one source get the same layouts.
std::size_t pad_bytes(std::size_t layout, std::mt19937& random) {
  constexpr std::size_t blocks_a_page = bytes_a_page / block;
  return block * (1 + random() % blocks_a_page) + offset_of_layout(layout);
}

}  // namespace

std::string pad_object(const fs::path& model, std::size_t bytes, std::size_t fill) {
  ElfW(Ehdr) header{};
  std::ifstream(model, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);

  std::string file(sizeof header, '\0');
  std::string names(1, '\0');
  std::vector<ElfW(Shdr)> sections(1);
  const auto add = [&](const char* name, unsigned type, const std::string& content) -> auto& {
    file.resize((file.size() + cache_line - 1) / cache_line * cache_line);
    ElfW(Shdr)& section = sections.emplace_back();
    section.sh_name = static_cast<ElfW(Word)>(names.size());
    section.sh_type = type;
    section.sh_offset = file.size();
    section.sh_size = content.size();
    section.sh_addralign = 1;
    names.append(name).push_back('\0');
    file += content;
    return section;
  };
  for (const PaddedSection& padded : padded_sections) {
    std::string content = bytes_of(fill * padded_sections.size() + sections.size());
    content.resize(bytes);
    ElfW(Shdr)& section = add(padded.name, padded.type, content);
    section.sh_flags = SHF_ALLOC | retained | padded.flags;
    section.sh_addralign = block;
  }
  add(".note.GNU-stack", SHT_PROGBITS, "");  // Otherwise the stack would become executable.
  add(".shstrtab", SHT_STRTAB, names + ".shstrtab" + '\0');

  file.resize((file.size() + cache_line - 1) / cache_line * cache_line);
  header.e_ident[EI_OSABI] = ELFOSABI_GNU;
  header.e_type = ET_REL;
  header.e_entry = header.e_phoff = 0;
  header.e_phentsize = header.e_phnum = 0;
  header.e_shoff = file.size();
  header.e_shentsize = sizeof(ElfW(Shdr));
  header.e_shnum = static_cast<ElfW(Half)>(sections.size());
  header.e_shstrndx = static_cast<ElfW(Half)>(sections.size() - 1);
  file.replace(0, sizeof header, bytes_of(header));
  for (const ElfW(Shdr) & section : sections) file += bytes_of(section);
  return file;
}

bool relax_code_alignment(std::string& file) {
  if (!file.starts_with(ARMAG)) return relax_object(file);
  bool changed = false;
  ar_hdr member{};
  for (std::size_t at = SARMAG; copy_out(file, at, member);) {
    const std::size_t size =
        std::strtoull(std::string(member.ar_size, sizeof member.ar_size).c_str(), nullptr, 10);
    at += sizeof member;
    if (size > file.size() - at) break;
    changed = relax_object(std::span(file).subspan(at, size)) || changed;
    at += size + size % 2;
  }
  return changed;
}

LinkCommand with_movable_code(LinkCommand link, const fs::path& scratch) {
  for (std::size_t i = 1; i < link.words.size(); ++i) {
    if (!is_link_input(link.words[i], link.words[i - 1])) continue;
    const fs::path input = link.directory / link.words[i];
    const fs::path copy = scratch / digest(input.string()) / input.filename();
    if (!fs::exists(copy)) {
      std::string bytes = read_file(input).value_or("");
      if (!relax_code_alignment(bytes)) continue;
      fs::create_directories(copy.parent_path());
      write_file(copy, bytes);
    }
    link.words[i] = copy;
  }
  return link;
}

Command relink(const LinkCommand& link, const fs::path& output, std::optional<std::size_t> layout,
               const fs::path& scratch) {
  static const RE2 side_output("(--dependency-file|-Map)[=,][^,]*");
  const auto flag = std::ranges::find(link.words, "-o");
  const fs::path original = link.directory / *(flag + 1);
  const std::string stem = std::format("{}-{}", output.filename().string(), layout.value_or(0));
  std::mt19937 random(layout.value_or(0));

  Command command{{}, {}, link.directory};
  std::vector<std::string>& words = command.arguments;
  for (const std::string& word : link.words) {
    const std::string before = words.empty() ? "" : words.back();
    if (layout && is_link_input(word, before)) {
      words.push_back(scratch / std::format("{}-{}.o", stem, words.size()));
      write_file(words.back(), pad_object(original, pad_bytes(*layout, random), words.size()));
    }
    words.push_back(before == "-o" ? output.string() : word);
    RE2::GlobalReplace(&words.back(), side_output, "\\1=/dev/null");
  }
  // Debug information is most of a link's time and size. But mold would drop the symbols too, which
  // a profile needs.
  const auto names_mold = [](const std::string& word) {
    return word.starts_with('-') && word.ends_with("mold");
  };
  if (std::ranges::none_of(link.words, names_mold)) words.emplace_back("-Wl,-S");
  return command;
}

bool same_contents(const fs::path& first, const fs::path& second) {
  return std::ranges::all_of(std::array{".text", ".rodata", ".data"}, [&](const char* section) {
    return read_elf_section(first, section) == read_elf_section(second, section);
  });
}

}  // namespace lockstep
