#include "worker/machine/transport_files.hpp"

#include "base/secrets.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Of an install in lib/ or lib/<architecture>/. One in /usr has /etc.
fs::path etc_beside(const fs::path& library) {
  fs::path prefix = library.parent_path();
  while (prefix.has_relative_path() && !prefix.filename().string().starts_with("lib")) {
    prefix = prefix.parent_path();
  }
  return prefix.parent_path() == "/usr" ? "/etc" : prefix.parent_path() / "etc";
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

}  // namespace lockstep
