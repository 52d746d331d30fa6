#include "gpu/read.hpp"

#include <fmt/core.h>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "gpu/catalog.hpp"

namespace lockstep::resources {
namespace {

std::vector<capture::Record> records_in(const fs::path& program, const Properties& library_paths) {
  std::vector<fs::path> files = {program};
  for (const auto& [name, path] : library_paths) files.emplace_back(path);
  std::vector<capture::Record> records;
  for (const fs::path& file : files) {
    const std::string section = read_elf_section(file, capture::section_name).value_or("");
    for (capture::Record& record : capture::decode_records(section, file)) {
      if (!record.fault.empty()) {
        throw Error(ExitCode::failed, fmt::format("{} lacks the GPU figures of {}: {}",
                                                  file.string(), record.source, record.fault));
      }
      records.push_back(std::move(record));
    }
  }
  if (records.empty() && has_cuda_code(program)) {
    throw Error(ExitCode::failed, program.string() + " has CUDA code, but no figures for it",
                "Call lockstep_capture_resources on its CMake target, and build it again.");
  }
  return records;
}

}  // namespace

Resources read(const fs::path& program, const Properties& library_paths) {
  Resources resources = catalog(records_in(program, library_paths));
  if (!resources.kernels.empty()) return resources;
  throw Error(ExitCode::failed, "no GPU kernel was found in " + program.string(),
              "Build it for CUDA, with lockstep_capture_resources on its CMake target.");
}

Resources read_if_any(const fs::path& program, const Properties& library_paths) {
  try {
    return catalog(records_in(program, library_paths));
  } catch (const Error& error) {
    return {{}, {}, {"Registers and spills are left out: " + error.full_text()}};
  }
}

}  // namespace lockstep::resources
