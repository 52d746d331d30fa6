#include "side/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/launchers.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

bool is_own(const LaunchSpec& side, const std::string& name) {
  return side.environment.contains(name) || std::ranges::contains(side.unset, name);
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

using Names = std::vector<std::string>;

/// This is a library beneath MPI, and the tool that lists its variables.
struct Transport {
  const char* prefix;
  const char* library;
  const char* tool;
  const char* flag;
};

constexpr std::array transports = {Transport{"FI_", "libfabric", "fi_info", "-e"},
                                   Transport{"UCX_", "libucp", "ucx_info", "-fa"}};

bool is_for_mpi(const std::string& name) {
  // These are read by Open MPI's launcher, whose variables the ranks need not know.
  constexpr std::array launcher_frameworks = {"plm",  "rmaps", "ras",   "oob", "orte",   "prte",
                                              "odls", "iof",   "hwloc", "ess", "routed", "pmix"};
  if (std::ranges::any_of(launcher_frameworks, [&](const std::string& framework) {
        return (name + "_").starts_with("OMPI_MCA_" + framework + "_");
      })) {
    return false;
  }
  return name.starts_with("OMPI_MCA_") || name.starts_with("MPIR_CVAR_") ||
         name.starts_with("MPICH_");
}

Names own_settings(const LaunchSpec& side) {
  Names names;
  for (const auto& setting : side.environment) {
    if (!side.from_modules.contains(setting.first)) names.push_back(setting.first);
  }
  return names;
}

Names variables_for(const Names& mpi_tunables) {
  Names names;
  for (const std::string& tunable : mpi_tunables) {
    const bool of_mpich = tunable.starts_with("MPIR_CVAR_");
    names.push_back(of_mpich ? tunable : "OMPI_MCA_" + tunable);
    if (of_mpich) names.push_back(replace_all(tunable, "MPIR_CVAR_", "MPICH_"));
  }
  return names;
}

/// Gives the names in lines such as "# FI_X: Integer", "UCX_X=1" and "# inherits: UCX_X, UCX_Y".
Names variables_in(const std::string& listing, const std::string& prefix) {
  Names names;
  for (std::string line : split(listing, '\n')) {
    const bool inherits = line.starts_with("# inherits:");
    if (!inherits && !line.starts_with(prefix) && !line.starts_with("# " + prefix)) continue;
    std::ranges::replace_if(
        line, [](char c) { return c == ':' || c == '=' || c == ','; }, ' ');
    for (const std::string& word : split(line, ' ')) {
      if (!word.starts_with(prefix)) continue;
      names.push_back(word);
      if (!inherits) break;
    }
  }
  return names;
}

Properties search_paths_of(const LaunchSpec& side) {
  Properties paths = side.environment;
  std::erase_if(paths, [](const auto& setting) { return !setting.first.ends_with("PATH"); });
  return paths;
}

/// There are none if the tool cannot be run. It is the one on the side's own search paths.
const Names& variables_of(const Transport& transport, const LaunchSpec& side) {
  static std::map<std::pair<std::string, Properties>, Names> known;
  const Properties paths = search_paths_of(side);
  const auto [entry, is_new] = known.try_emplace({transport.tool, paths});
  if (is_new) {
    const Outcome listing = run_to_end({{transport.tool, transport.flag}, paths, {}, {}});
    if (listing.succeeded) entry->second = variables_in(listing.output, transport.prefix);
  }
  return entry->second;
}

/// A component that loses Open MPI's selection is closed, and the ranks then forget its variables,
/// also the one that made it lose.
bool steers_selection(const std::string& name, const LaunchSpec& side) {
  if (!name.starts_with("OMPI_MCA_pml_") &&
      !(name.starts_with("OMPI_MCA_") && name.ends_with("_priority"))) {
    return false;
  }
  const std::string variable = name.substr(std::string_view("OMPI_MCA_").size());
  const Properties paths = search_paths_of(side);
  const Outcome listing = run_to_end(
      {{"ompi_info", "--parsable", "--level", "9", "--param", split(variable, '_').front(), "all"},
       paths});
  return listing.output.contains(":param:" + variable + ":");
}

void look_up(const std::string& name, const Names& known, const std::string& doubt, Side& probed) {
  if (std::ranges::contains(known, name)) return;
  constexpr std::size_t max_slips = 3;
  const std::string meant = nearest(name, known, max_slips);
  probed.unknown_settings[name] = doubt + (meant.empty() ? "" : ". Did you mean " + meant + "?");
}

void check_for_transport(const std::string& name, const Transport& transport, Side& probed) {
  const Names& known = variables_of(transport, probed.launch);
  if (known.empty()) {
    probed.warnings.emplace_back(
        std::format("The spelling of {}* settings was not checked: {} did not run.",
                    transport.prefix, transport.tool));
  } else {
    look_up(name, known, std::format("{} {} does not list it", transport.tool, transport.flag),
            probed);
  }
  if (std::ranges::none_of(probed.library_paths, [&](const auto& library) {
        return library.first.starts_with(transport.library);
      })) {
    probed.warnings.push_back(warning(
        std::format("{} is set, but the ranks have not loaded {}.", name, transport.library)));
  }
}

/// Says whether the setting is not the same on all sides, and no side that has it knows it.
bool is_tested_in_vain(const std::string& name, const std::vector<Side>& sides) {
  bool differs = false;
  for (const Side& probed : sides) {
    const Properties& own = probed.launch.environment;
    const Properties& first = sides.front().launch.environment;
    if (own.contains(name) && !probed.unknown_settings.contains(name)) return false;
    differs =
        differs || !own.contains(name) || !first.contains(name) || own.at(name) != first.at(name);
  }
  return differs;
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
      warnings.push_back(warning(std::format(
          "{} is set here, but the launcher did not pass it to {}. --env would.", name, ranks)));
      continue;
    }
    const std::string cause =
        std::format("{} did not reach {} of {} as given", name, ranks, side.name);
    if (is_performance_setting(name)) {
      throw Error(ExitCode::failed, cause,
                  "See whether a wrapper changes it or, for {local_rank}, whether the launcher "
                  "tells each rank its own.");
    }
    warnings.push_back(warning(cause + "."));
  }
  return warnings;
}

bool has_mpi_settings(const LaunchSpec& side) {
  return std::ranges::any_of(own_settings(side), is_for_mpi);
}

void check_spelling(Side& probed, const std::vector<std::string>& mpi_tunables) {
  const Properties& software = probed.fingerprint.software;
  if (!software.contains("mpi")) return;
  const std::string& mpi = software.at("mpi");
  const Names known_to_mpi = variables_for(mpi_tunables);
  for (const std::string& name : own_settings(probed.launch)) {
    for (const Transport& transport : transports) {
      if (name.starts_with(transport.prefix)) check_for_transport(name, transport, probed);
    }
    if (!is_for_mpi(name)) continue;
    // Cray's own MPICH_* variables need not be control variables.
    if (known_to_mpi.empty() || (name.starts_with("MPICH_") && mpi.contains("CRAY"))) {
      probed.warnings.emplace_back(std::format("The spelling of {} could not be checked.", name));
    } else if (!std::ranges::contains(known_to_mpi, name) &&
               !steers_selection(name, probed.launch)) {
      look_up(name, known_to_mpi, "no part of " + mpi + " that is in use has it", probed);
    }
  }
}

Notes vet_settings(const std::vector<Side>& sides, bool trust_settings) {
  Notes warnings;
  for (const Side& probed : sides) {
    add_notes(warnings, probed.warnings);
    for (const auto& [name, doubt] : probed.unknown_settings) {
      const std::string cause = std::format("{} has no effect: {}", name, doubt);
      if (!trust_settings && is_tested_in_vain(name, sides)) {
        throw Error(ExitCode::usage, cause, "If the name is right, add --trust-settings.");
      }
      add_notes(warnings, {warning(cause + (cause.ends_with('?') ? "" : "."))});
    }
  }
  return warnings;
}

}  // namespace lockstep
