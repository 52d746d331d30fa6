#pragma once

#include <link.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"

/// Workers look for GPU code in themselves, and link no library for that. So this is the one ELF
/// parser, which the command shares.
namespace lockstep {

struct ElfSection {
  std::string_view name;
  std::string_view content;
  ElfW(Shdr) header;
  std::size_t header_offset;
};

/// There are none unless `image` is an ELF file of this machine's kind. They point into it.
std::vector<ElfSection> elf_sections(std::string_view image);

struct ElfSymbol {
  std::string_view name;
  ElfW(Sym) entry;

  int type() const { return ELF64_ST_TYPE(entry.st_info); }
  bool is_local() const { return ELF64_ST_BIND(entry.st_info) == STB_LOCAL; }
  bool is_defined() const { return entry.st_shndx != SHN_UNDEF; }
};

/// `type` is that of the table: SHT_SYMTAB or SHT_DYNSYM.
std::vector<ElfSymbol> elf_symbols(const std::vector<ElfSection>& sections, std::uint32_t type);

/// It gives nothing if the file has no such section.
std::optional<std::string> read_elf_section(const fs::path& file, std::string_view name);

bool is_elf(const fs::path& file);

bool has_elf_section(const fs::path& file, std::string_view name);

/// Gives the same file with RUNPATH in place of RPATH, so that LD_LIBRARY_PATH goes before it.
std::string with_runpath(std::string image);

/// Says whether nvcc or Clang compiled any part of an object file, library or program as CUDA.
bool has_cuda_code(const fs::path& file);

}  // namespace lockstep
