#include "gpu/read.hpp"

#include "base/error.hpp"
#include "gpu/readers.hpp"

namespace lockstep::resources {
namespace {

Resources read_with_each(const fs::path& program, const Properties& library_paths) {
  std::vector<fs::path> files = {program};
  for (const auto& [name, path] : library_paths) files.emplace_back(path);
  Resources all;
  for (const auto reader : readers) {
    Resources own = reader(files);
    all.kernels.append_range(own.kernels);
    all.notes.append_range(own.notes);
    all.toolchain.merge(own.toolchain);
  }
  return all;
}

}  // namespace

Resources read(const fs::path& program, const Properties& library_paths) {
  Resources resources = read_with_each(program, library_paths);
  if (!resources.kernels.empty()) return resources;
  throw Error(ExitCode::failed, "no GPU kernel was found in " + program.string(),
              "Build it for HIP, or for CUDA with lockstep_capture_resources on its CMake target.");
}

Resources read_if_any(const fs::path& program, const Properties& library_paths) {
  try {
    return read_with_each(program, library_paths);
  } catch (const Error& error) {
    return {{}, {}, {Note("Registers and spills are left out: " + error.full_text())}};
  }
}

}  // namespace lockstep::resources
