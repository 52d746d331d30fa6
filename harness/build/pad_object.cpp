#include "build/pad_object.hpp"

#include <link.h>

#include <array>
#include <cstring>
#include <fstream>
#include <vector>

namespace lockstep {
namespace {

constexpr std::size_t cache_line = 64;

/// SHF_GNU_RETAIN, which keeps a section through --gc-sections. Older headers lack the name.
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
    section.sh_addralign = cache_line;
  }
  add(".note.GNU-stack", SHT_PROGBITS, "");  // Or the stack would become executable.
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

}  // namespace lockstep
