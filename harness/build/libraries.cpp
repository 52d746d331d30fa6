#include "build/libraries.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "worker/machine/device.hpp"

namespace lockstep {
namespace {

template <std::size_t Count>
bool starts_with_any(const std::string& text, const std::array<const char*, Count>& prefixes) {
  return std::ranges::any_of(prefixes, [&](const char* start) { return text.starts_with(start); });
}

}  // namespace

/// Reads them from lines such as "\tlibm.so.6 => /lib/libm.so.6 (0x7f...)" and "\t/opt/libx.so
/// (0x7f...)".
Properties linked_libraries(const fs::path& file, const Environment& environment) {
  Properties found;
  for (const std::string& line : split(run_to_end({{"ldd", file}, environment}).output, '\n')) {
    const std::size_t address = line.rfind(" (0x");
    const std::size_t arrow = line.find(" => ");
    if (address == std::string::npos) continue;
    const std::size_t begin = arrow == std::string::npos ? 0 : arrow + 4;
    const fs::path path = trim(line.substr(begin, address - begin));
    if (path.has_parent_path()) found[path.filename()] = fs::absolute(path);
  }
  return found;
}

bool is_mpi_or_driver(const std::string& library_name) {
  return starts_with_any(library_name, std::array{"libmpi.", "libmpi_", "libmpich", "libmpicxx.",
                                                  "libmpifort."}) ||
         is_gpu_driver(library_name);
}

bool is_compilers_runtime(const std::string& library_name) {
  return starts_with_any(library_name, std::array{"libstdc++.so", "libgcc_s.so", "libasan.so",
                                                  "libtsan.so", "libubsan.so"});
}

bool belongs_to_system(const fs::path& path) {
  return is_compilers_runtime(path.filename()) ||
         starts_with_any(fs::weakly_canonical(path).string(),
                         std::array{"/bin/", "/lib/", "/lib64/", "/usr/bin/", "/usr/include/",
                                    "/usr/lib/", "/usr/lib64/", "/usr/libexec/", "/usr/share/"});
}

fs::path helper_library(const std::string& name) {
  const fs::path bin = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& folder : {bin, bin / installation::libraries}) {
    if (fs::exists(folder / name)) return fs::canonical(folder / name);
  }
  throw Error(ExitCode::failed, "this install of Lockstep lacks " + name,
              "Copy the whole install, or put that library beside the command.");
}

std::string library_to_preload(const std::string& name) {
  std::string path = helper_library(name);
  if (path.find_first_of(" :") == std::string::npos) return path;
  static std::map<std::string, Descriptor> files;
  if (!files.contains(name))
    files.emplace(name, checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC), "read " + path));
  return "/proc/" + std::to_string(::getpid()) + "/fd/" + std::to_string(files.at(name).get());
}

Environment preload_settings(const std::string& libraries, const Environment& environment) {
  const auto added_to = [&](const char* name, const std::string& more) {
    const std::string own =
        environment.contains(name) ? environment.at(name) : environment_value(name);
    return Environment::value_type(name, own.empty() ? more : own + ":" + more);
  };
  return {added_to("LD_PRELOAD", libraries), added_to("ASAN_OPTIONS", "verify_asan_link_order=0")};
}

Properties own_libraries(const fs::path& program, const Environment& environment) {
  return own_libraries_among(linked_libraries(program, environment), environment);
}

Properties own_libraries_among(const Properties& linked, const Environment& environment) {
  Properties own = linked;
  for (const auto& [name, path] : linked) {
    if (is_mpi_or_driver(name)) {
      own.erase(name);
      for (const auto& beneath : linked_libraries(path, environment)) own.erase(beneath.first);
    } else if (name.starts_with("ld-") || (belongs_to_system(path) && !name.contains("kokkos"))) {
      own.erase(name);
    }
  }
  return own;
}

void let_library_path_win(const fs::path& file) {
  const std::string image = read_file(file).value_or("");
  if (const std::string changed = with_runpath(image); changed != image) {
    write_file(file, changed);
  }
}

}  // namespace lockstep
