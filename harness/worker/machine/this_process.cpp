#include "worker/machine/this_process.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {

std::int64_t peak_resident_bytes() {
  // Not getrusage, whose peak is inherited from the launcher.
  constexpr std::string_view label = "\nVmHWM:";
  const std::string status = read_file("/proc/self/status").value_or("");
  const std::size_t at = status.find(label);
  return at == std::string::npos ? 0 : 1024 * std::strtoll(&status[at + label.size()], nullptr, 10);
}

Properties digests_of_settings(const std::vector<std::string>& names) {
  Properties digests;
  for (const std::string& setting : split(read_file("/proc/self/environ").value_or(""), '\0')) {
    const std::string name = setting.substr(0, setting.find('='));
    if (name.size() < setting.size() && std::ranges::count(names, name) > 0) {
      digests.emplace(name, digest(setting.substr(name.size() + 1)));
    }
  }
  return digests;
}

}  // namespace lockstep
