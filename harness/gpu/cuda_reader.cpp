#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "gpu/cuda_kernels.hpp"
#include "gpu/readers.hpp"

namespace lockstep::resources {

Resources read_cuda_resources(const std::vector<fs::path>& files) {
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
  if (records.empty() && has_cuda_code(files.front())) {
    throw Error(ExitCode::failed, files.front().string() + " has CUDA code, but no figures for it",
                "Call lockstep_capture_resources on its CMake target, and build it again.");
  }
  return catalog(records);
}

}  // namespace lockstep::resources
