#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace lockstep {

/// Nothing if the file is no ELF file of this machine's kind, or has no such section.
std::optional<std::string> read_elf_section(const fs::path& file, std::string_view name);

bool is_elf(const fs::path& file);

bool has_elf_section(const fs::path& file, std::string_view name);

/// Whether nvcc compiled any part of an object file, library or program.
bool has_cuda_code(const fs::path& file);

}  // namespace lockstep
