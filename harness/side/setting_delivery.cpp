#include "side/setting_delivery.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/local_rank.hpp"
#include "base/text.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

bool is_own(const LaunchSpec& side, const std::string& name) {
  return side.environment.contains(name) || std::ranges::count(side.unset, name) > 0;
}

/// Launchers and wrappers may change what they pass on of the harness's own environment.
bool has_as_meant(const LaunchSpec& side, const std::string& name, int local_rank,
                  const Properties& seen) {
  const auto found = seen.find(name);
  const auto own = side.environment.find(name);
  if (own == side.environment.end()) return (found == seen.end()) == is_own(side, name);
  return found != seen.end() &&
         found->second == digest(value_for_local_rank(own->second, local_rank));
}

}  // namespace

std::vector<std::string> settings_to_confirm(const LaunchSpec& side) {
  std::vector<std::string> names = side.unset;
  for (const auto& [name, value] : side.environment) {
    // Wrappers rightly add to search paths.
    if (!is_search_path(name) && !side.from_modules.contains(name)) names.push_back(name);
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string name(setting.substr(0, setting.find('=')));
    const bool is_folder = setting.substr(name.size()).starts_with("=/");  // CUDA_HOME, say.
    if (is_performance_setting(name) && !is_folder && !is_own(side, name)) names.push_back(name);
  }
  return names;
}

Notes confirm_settings(const LaunchSpec& side, const Hosts& hosts,
                       const std::vector<protocol::Reply>& seen) {
  Notes warnings;
  for (const std::string& name : settings_to_confirm(side)) {
    std::map<std::string, int> local_ranks;
    std::vector<int> amiss;
    for (std::size_t rank = 0; rank < seen.size(); ++rank) {
      if (!has_as_meant(side, name, local_ranks[hosts[rank]]++, seen[rank].settings)) {
        amiss.push_back(static_cast<int>(rank));
      }
    }
    if (amiss.empty()) continue;
    const std::string ranks = name_ranks(amiss, hosts);
    if (!is_own(side, name)) {
      if (amiss.size() == seen.size()) continue;  // Then the ranks are at least alike.
      warnings.push_back(warning(fmt::format(
          "{} is set here, but the launcher did not pass it to {}. --env would.", name, ranks)));
      continue;
    }
    const std::string cause =
        fmt::format("{} did not reach {} of {} as given", name, ranks, side.name);
    if (is_performance_setting(name)) {
      throw Error(ExitCode::failed, cause,
                  "See whether a wrapper changes it or, for {local_rank}, whether the launcher "
                  "tells each rank its own.");
    }
    warnings.push_back(warning(cause + "."));
  }
  return warnings;
}

}  // namespace lockstep
