#include "build/code_alignment.hpp"

#include <ar.h>
#include <elf.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include <set>
#include "base/elf.hpp"

namespace lockstep {
namespace {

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
  if (std::ranges::count(sections, ".comment", &ElfSection::name) == 0) return false;

  const std::set<std::size_t> labelled = sections_with_labels(sections);
  for (auto& [name, content, section, offset] : sections) {
    if (labelled.contains((offset - header.e_shoff) / sizeof section)) continue;
    if ((section.sh_flags & SHF_EXECINSTR) == 0 || section.sh_addralign > max_for_speed) continue;
    section.sh_addralign = std::min<std::size_t>(section.sh_addralign, relaxed_alignment);
    std::memcpy(&object[offset], &section, sizeof section);
  }
  return true;
}

}  // namespace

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

}  // namespace lockstep
