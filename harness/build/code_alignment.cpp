#include "build/code_alignment.hpp"

#include <ar.h>
#include <elf.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep {
namespace {

constexpr std::size_t relaxed_alignment = 8;
constexpr std::size_t most_for_speed = 64;

template <class Record>
bool copy_out(std::span<const char> bytes, std::size_t offset, Record& record) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof record) return false;
  std::memcpy(&record, &bytes[offset], sizeof record);
  return true;
}

bool relax_object(std::span<char> object) {
  Elf64_Ehdr header{};
  Elf64_Shdr first{};
  if (!copy_out(object, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_machine != EM_X86_64 || header.e_type != ET_REL ||
      !copy_out(object, header.e_shoff, first)) {
    return false;
  }
  // With more sections than the header can count, the first one holds the numbers.
  const std::size_t count = header.e_shnum > 0 ? header.e_shnum : first.sh_size;
  const std::size_t names = header.e_shstrndx == SHN_XINDEX ? first.sh_link : header.e_shstrndx;
  if (count > (object.size() - header.e_shoff) / sizeof first || names >= count) return false;
  std::vector<Elf64_Shdr> sections(count);
  std::memcpy(sections.data(), &object[header.e_shoff], count * sizeof first);

  // Compilers sign their objects. Assembly by hand may keep aligned tables among its code.
  const std::string_view all(object.data(), object.size());
  const std::string_view table = all.substr(
      std::min<std::size_t>(sections[names].sh_offset, all.size()), sections[names].sh_size);
  if (table.find(".comment") == std::string_view::npos) return false;

  for (Elf64_Shdr& section : sections) {
    if ((section.sh_flags & SHF_EXECINSTR) == 0 || section.sh_addralign > most_for_speed) continue;
    section.sh_addralign = std::min<std::size_t>(section.sh_addralign, relaxed_alignment);
  }
  std::memcpy(&object[header.e_shoff], sections.data(), count * sizeof first);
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
