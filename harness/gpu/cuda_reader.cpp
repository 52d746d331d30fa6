
#include <format>
#include <set>
#include <string>
#include <vector>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "gpu/catalog.hpp"
#include "gpu/cuda_kernels.hpp"
#include "gpu/readers.hpp"

namespace lockstep::resources {
namespace {

std::vector<capture::CaptureRecord> records_in(const fs::path& file) {
  const std::string section = read_elf_section(file, capture::section_name).value_or("");
  std::vector<capture::CaptureRecord> records = capture::decode_records(section, file);
  for (const capture::CaptureRecord& record : records) {
    if (record.fault.empty()) continue;
    throw Error(ExitCode::failed, std::format("{} lacks the GPU figures of {}: {}", file.string(),
                                              record.source, record.fault));
  }
  return records;
}

/// Gives the names of a file's kernels that no record has, less Kokkos's own. Host code registers
/// each kernel with the runtime by its mangled name, so those are among its strings, even if
/// stripped.
std::set<std::string> uncaptured_kernels(const fs::path& file,
                                         const std::vector<capture::CaptureRecord>& records) {
  std::vector<std::string> symbols = split(read_elf_section(file, ".rodata").value_or(""), '\0');
  std::erase_if(symbols, [](const std::string& text) { return !text.starts_with("_Z"); });
  std::set<std::string> names;
  for (const std::string& symbol : demangle_all(symbols)) {
    if (symbol.ends_with(')')) names.insert(parse_signature(symbol, "").name);
  }
  for (const capture::CaptureRecord& record : records) {
    for (const auto& kernel : record.kernels) names.erase(parse_signature(kernel.symbol, "").name);
  }
  std::erase_if(names, is_part_of_kokkos);
  return names;
}

[[noreturn]] void fail_without_figures(const fs::path& program) {
  throw Error(ExitCode::failed, program.string() + " has CUDA code, but no figures for it",
              "Call lockstep_capture_resources on its CMake target, and build it again with nvcc.");
}

}  // namespace

Resources read_cuda_resources(const std::vector<fs::path>& files) {
  std::vector<capture::CaptureRecord> all;
  Notes left_out;
  for (const fs::path& file : files) {
    const std::vector<capture::CaptureRecord> records = records_in(file);
    all.append_range(records);
    const bool is_program = file == files.front();
    if (!has_cuda_code(file) || (!is_program && is_vendors(file.filename()))) continue;
    const std::set<std::string> missed = uncaptured_kernels(file, records);
    if (is_program && records.empty() && !missed.empty()) fail_without_figures(file);
    if (!missed.empty()) {
      left_out.push_back(warning(std::format(
          "The gate leaves out {} of {}, such as {}. Compile all with nvcc, under "
          "lockstep_capture_resources.",
          counted(missed.size(), "CUDA kernel"), file.filename().string(), *missed.begin())));
    } else if (records.empty() && !file.filename().string().starts_with("libkokkos")) {
      left_out.push_back(
          warning(std::format("The gate leaves out the CUDA code of {}, which was not captured.",
                              file.filename().string())));
    }
  }
  if (all.empty() && has_cuda_code(files.front())) fail_without_figures(files.front());
  Resources resources = cuda_kernels(all);
  add_notes(resources.notes, left_out);
  return resources;
}

}  // namespace lockstep::resources
