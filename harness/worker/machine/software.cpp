#include "worker/machine/software.hpp"

#include <link.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "base/elf.hpp"
#include "base/files.hpp"
#include "base/launchers.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Gives that of an install in lib/ or lib/<architecture>/. One in /usr has /etc.
fs::path etc_beside(const fs::path& library) {
  fs::path prefix = library.parent_path();
  while (prefix.has_relative_path() && !prefix.filename().string().starts_with("lib")) {
    prefix = prefix.parent_path();
  }
  return prefix.parent_path() == "/usr" ? "/etc" : prefix.parent_path() / "etc";
}

struct Library {
  fs::path path;
  std::string build_id;
};

std::string build_id(const dl_phdr_info& library) {
  for (const ElfW(Phdr) & segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto align = [&](std::size_t size) {
      const std::size_t unit = std::max<std::size_t>(segment.p_align, 4);
      return (size + unit - 1) / unit * unit;
    };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const auto* notes = reinterpret_cast<const char*>(library.dlpi_addr + segment.p_vaddr);
    for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      ElfW(Nhdr) note{};
      std::memcpy(&note, notes + at, sizeof note);
      const std::size_t content = align(at + sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID) return {notes + content, note.n_descsz};
      at = align(content + note.n_descsz);
    }
  }
  return {};
}

std::vector<Library> loaded_libraries() {
  std::vector<Library> libraries;
  ::dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* found) {
        if (std::strchr(info->dlpi_name, '/') != nullptr) {
          static_cast<std::vector<Library>*>(found)->push_back({info->dlpi_name, build_id(*info)});
        }
        return 0;
      },
      &libraries);
  return libraries;
}

/// Gives the real file's name, which usually holds a version, and a mark that changes with its
/// content. The folder is left out: it differs between users, and for a kept worker, whose RPATH is
/// rewritten too.
std::string describe(const Library& library) {
  std::error_code ignored;
  const std::string content = library.build_id.empty()
                                  ? with_runpath(read_file(library.path).value_or(""))
                                  : library.build_id;
  return fs::weakly_canonical(library.path, ignored).filename().string() + " " +
         digest(content).substr(0, 8);
}

}  // namespace

std::vector<fs::path> transport_files(const fs::path& mpi_library, const fs::path& ucx_library) {
  const fs::path home = environment_value("HOME");
  const fs::path etc = etc_beside(mpi_library);
  std::vector<fs::path> files = {etc / "openmpi-mca-params.conf",
                                 etc / "openmpi/openmpi-mca-params.conf",
                                 home / ".openmpi/mca-params.conf"};
  for (const std::string& named : split(environment_value("OMPI_MCA_mca_base_param_files"), ',')) {
    files.emplace_back(named);
  }
  if (ucx_library.empty()) return files;
  for (const fs::path& folder :
       {etc_beside(ucx_library) / "ucx", home, fs::path(environment_value("UCX_CONFIG_DIR"))}) {
    files.push_back(folder / "ucx.conf");
  }
  return files;
}

std::string settings_in(const std::vector<fs::path>& files) {
  std::vector<std::string> settings;
  for (const fs::path& file : files) {
    for (const std::string& line : split(read_file(file).value_or(""), '\n')) {
      const std::string setting = line.substr(0, line.find('#'));
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos) continue;
      const std::string name = trim(setting.substr(0, equals));
      settings.push_back(name + " = " + hide_secrets(name, trim(setting.substr(equals + 1))));
    }
  }
  return settings.empty() ? "no settings" : join(settings, "; ");
}

bool is_performance_setting(std::string_view name) {
  constexpr std::array families = {
      "OMP_",          "GOMP_",    "KMP_",      "KOKKOS_",  "OMPI_MCA_", "MPICH_",
      "MPIR_CVAR_",    "I_MPI_",   "UCX_",      "FI_",      "CUDA_",     "LOCKSTEP_TERSOFF_",
      "LOCKSTEP_GPU_", "MV2_USE_", "PRTE_MCA_", "PSM",      "NCCL_",     "RCCL_",
      "HIP_",          "HSA_",     "ROCR_",     "GPU_MAX_", "ZE_",       "ONEAPI_DEVICE_",
      "SYCL_",         "UR_L0_"};
  const auto is_prefix = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return std::ranges::any_of(families, is_prefix) && !is_bookkeeping(name);
}

Properties probe_software() {
  utsname system{};
  ::uname(&system);
  Properties software = {{"os", std::string(system.sysname) + " " + system.release}};
  for (const Library& library : loaded_libraries()) {
    const std::string name = library.path.filename();
    // Open MPI's dozens of plug-ins change with libmpi, which is listed.
    if (!name.starts_with("mca_") && !name.starts_with("libmca_")) {
      software["library." + name] = describe(library);
    }
  }
  for (const std::string& module : split(environment_value("LOADEDMODULES"), ':')) {
    software["module." + module.substr(0, module.rfind('/'))] = module;
  }
  if (const std::string mpi = loaded_library("libmpi"); !mpi.empty()) {
    software[transport_files_fact] = settings_in(transport_files(mpi, loaded_library("libucs.")));
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string_view name = setting.substr(0, setting.find('='));
    if (name.size() < setting.size() && is_performance_setting(name)) {
      software["env." + std::string(name)] = hide_secrets(name, setting.substr(name.size() + 1));
    }
  }
  return software;
}

std::string loaded_library(std::string_view start_of_name) {
  for (const Library& library : loaded_libraries()) {
    if (library.path.filename().string().starts_with(start_of_name)) return library.path;
  }
  return "";
}

Properties loaded_library_paths() {
  Properties paths;
  for (const Library& library : loaded_libraries()) paths[library.path.filename()] = library.path;
  return paths;
}

}  // namespace lockstep
