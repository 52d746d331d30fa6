#include "side/programs/probe.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/elf.hpp"
#include "base/error.hpp"
#include "base/process/environment.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "gpu/read.hpp"
#include "side/programs/command_probe.hpp"
#include "side/programs/launch.hpp"
#include "worker/machine/hardware.hpp"

namespace lockstep {
namespace {

constexpr std::string_view no_match = "Failed to match any benchmarks";

/// Nothing if the program fails.
std::optional<std::vector<std::string>> lines_of_listing(const LaunchSpec& side,
                                                         const std::string& filter) {
  const TimedProcess run = run_timed(
      command_for(with_benchmark_flags(side, {{"LIST_TESTS", "true"}, {"FILTER", filter}})),
      side.options.timeout);
  if (!run.process->ending()) return std::nullopt;
  return split(run.process->output(std::int64_t{max_output_mebibytes} << 20), '\n');
}

/// Times and process numbers differ from launch to launch.
std::string without_digits(std::string line) {
  std::erase_if(line, [](unsigned char c) { return std::isdigit(c) != 0; });
  return line;
}

/// What the program prints even when it lists nothing is no name.
std::vector<protocol::CaseEntry> cases_in(const std::vector<std::string>& listing,
                                          const std::vector<std::string>& chatter,
                                          std::size_t copies) {
  std::multiset<std::string> expected;
  for (const std::string& line : chatter) expected.insert(without_digits(line));
  std::vector<protocol::CaseEntry> cases;
  std::map<std::string, std::size_t> times;
  for (const std::string& line : listing) {
    if (expected.extract(without_digits(line)).empty() && ++times[line] == 1)
      cases.push_back({line});
  }
  for (protocol::CaseEntry& entry : cases) entry.ambiguous = times[entry.name] > copies;
  return cases;
}

/// Such as "GCC: (Debian 12.2.0-14) 12.2.0". The C library's start-up code brings GCC's name along.
std::string compiler_of(const fs::path& program) {
  const std::vector<std::string> all =
      split(read_elf_section(program, ".comment").value_or(""), '\0');
  const auto other = std::ranges::find_if(all, [](const std::string& each) {
    return !each.starts_with("GCC:") && !each.starts_with("Linker:") && !each.starts_with("mold");
  });
  if (other != all.end()) return *other;
  return all.empty() || !all.back().starts_with("GCC:")
             ? ""
             : "GNU " + split(all.back().substr(all.back().find(')') + 1), ' ').at(0);
}

}  // namespace

std::optional<Side> probe_unlinked(const LaunchSpec& side) {
  const auto chatter = lines_of_listing(side, "^$");
  const auto is_answer = [](const std::string& line) {
    return line.find(no_match) != std::string::npos;
  };
  const auto copies =
      chatter ? static_cast<std::size_t>(std::ranges::count_if(*chatter, is_answer)) : 0;
  const auto listing = copies == 0 ? std::nullopt : lines_of_listing(side, ".");
  if (!chatter || !listing) return std::nullopt;
  if (copies > 1 && side.launcher.empty() && is_elf(side.worker)) {
    throw Error(ExitCode::failed,
                side.name +
                    " calls RunSpecifiedBenchmarks more than once, and only the last call "
                    "would be measured",
                "Register every benchmark, with its parameters as Args, before one call.");
  }

  Properties software = software_seen_from_outside(side);
  software.erase("command");
  Side probed{side,
              "",
              {probe_hardware(), Shape::of_unlinked(), software},
              cases_in(*listing, *chatter, copies),
              fs::canonical(side.worker),
              {}};
  probed.is_linked = false;

  const std::string given =
      EnvironmentChange{side.environment, side.unset, {}}.value("BENCHMARK_MIN_TIME");
  const double min_time = given.ends_with('x') ? 0 : std::strtod(given.c_str(), nullptr);
  if (min_time > 0) probed.min_time = min_time;
  if (!is_elf(probed.executable)) return probed;

  probed.library_paths = own_libraries(probed.executable, settings_of(side));
  for (const auto& [name, path] : probed.library_paths) {
    probed.fingerprint.software["library." + name] =
        name + " " + digest(with_runpath(read_file(path).value_or(""))).substr(0, 8);
  }
  if (const std::string compiler = compiler_of(probed.executable); !compiler.empty())
    probed.fingerprint.software["compiler"] = compiler;
  probed.resources = resources::read_if_any(probed.executable, probed.library_paths);
  probed.fingerprint.software.merge(Properties(probed.resources.toolchain));
  return probed;
}

}  // namespace lockstep
