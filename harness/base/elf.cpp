#include "base/elf.hpp"

#include <algorithm>
#include <cstring>

namespace lockstep {
namespace {

std::string_view part_of(std::string_view image, std::size_t offset, std::size_t size) {
  return image.substr(std::min(offset, image.size()), size);
}

/// Zeros if it lies past the end.
template <class Record>
Record record_at(std::string_view image, std::size_t offset) {
  Record record{};
  const std::string_view bytes = part_of(image, offset, sizeof record);
  if (bytes.size() == sizeof record) std::memcpy(&record, bytes.data(), bytes.size());
  return record;
}

}  // namespace

std::vector<ElfSection> elf_sections(std::string_view image) {
  using Header = ElfW(Shdr);
  const auto file = record_at<ElfW(Ehdr)>(image, 0);
  if (!image.starts_with(ELFMAG) || file.e_shentsize != sizeof(Header)) return {};
  // With 65,280 sections or more, as templates can give, the first one holds these two numbers.
  const auto first = record_at<Header>(image, file.e_shoff);
  const std::size_t count = file.e_shnum == 0 ? first.sh_size : file.e_shnum;
  const std::size_t names = file.e_shstrndx == SHN_XINDEX ? first.sh_link : file.e_shstrndx;
  if (names >= count || count > part_of(image, file.e_shoff, image.size()).size() / sizeof(Header))
    return {};

  std::vector<ElfSection> sections;
  for (std::size_t offset = file.e_shoff; sections.size() < count; offset += sizeof(Header)) {
    const auto header = record_at<Header>(image, offset);
    sections.push_back({{}, part_of(image, header.sh_offset, header.sh_size), header, offset});
  }
  for (ElfSection& section : sections) {
    const std::string_view rest =
        part_of(sections[names].content, section.header.sh_name, image.size());
    section.name = rest.substr(0, rest.find('\0'));
  }
  return sections;
}

std::vector<ElfSymbol> elf_symbols(const std::vector<ElfSection>& sections, std::uint32_t type) {
  std::vector<ElfSymbol> symbols;
  for (const ElfSection& table : sections) {
    if (table.header.sh_type != type || table.header.sh_link >= sections.size()) continue;
    const std::string_view names = sections[table.header.sh_link].content;
    ElfW(Sym) entry{};
    for (std::size_t at = 0; at + sizeof entry <= table.content.size(); at += sizeof entry) {
      std::memcpy(&entry, &table.content[at], sizeof entry);
      const std::string_view rest =
          names.substr(std::min<std::size_t>(entry.st_name, names.size()));
      symbols.push_back({rest.substr(0, rest.find('\0')), entry});
    }
  }
  return symbols;
}

std::optional<std::string> read_elf_section(const fs::path& file, std::string_view name) {
  const MappedFile mapped(file);
  for (const ElfSection& section : elf_sections(mapped.bytes())) {
    if (section.name == name) return std::string(section.content);
  }
  return std::nullopt;
}

bool is_elf(const fs::path& file) {
  return MappedFile(file).bytes().starts_with(ELFMAG);
}

bool has_elf_section(const fs::path& file, std::string_view name) {
  const MappedFile mapped(file);
  return std::ranges::count(elf_sections(mapped.bytes()), name, &ElfSection::name) > 0;
}

std::string with_runpath(std::string image) {
  for (const ElfSection& section : elf_sections(image)) {
    if (section.header.sh_type != SHT_DYNAMIC) continue;
    for (std::size_t at = 0; at < section.content.size(); at += sizeof(ElfW(Dyn))) {
      auto entry = record_at<ElfW(Dyn)>(section.content, at);
      if (entry.d_tag != DT_RPATH) continue;
      entry.d_tag = DT_RUNPATH;
      std::memcpy(&image[section.header.sh_offset + at], &entry, sizeof entry);
    }
  }
  return image;
}

bool has_cuda_code(const fs::path& file) {
  return has_elf_section(file, ".nvFatBinSegment");
}

}  // namespace lockstep
