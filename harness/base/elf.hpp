#pragma once

#include <link.h>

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

/// It gives nothing if the file has no such section.
std::optional<std::string> read_elf_section(const fs::path& file, std::string_view name);

bool is_elf(const fs::path& file);

bool has_elf_section(const fs::path& file, std::string_view name);

/// Gives the same file with RUNPATH in place of RPATH, so that LD_LIBRARY_PATH goes before it.
std::string with_runpath(std::string image);

/// Says whether nvcc or Clang compiled any part of an object file, library or program as CUDA.
bool has_cuda_code(const fs::path& file);

}  // namespace lockstep
