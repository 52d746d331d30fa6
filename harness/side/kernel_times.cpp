#include "side/kernel_times.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "side/preload/kernel_timer_report.hpp"

namespace lockstep {
namespace {

/// Kokkos calls a kernel without a label by its mangled type, and then its tag's.
std::string readable_label(const std::string& label) {
  constexpr std::size_t shortest_type = 4;  // "f" is a fine label, and would be "float".
  std::vector<std::string> parts = split(label, '/');
  for (std::string& part : parts) {
    if (part.size() < shortest_type || part.find_first_of("NZ123456789") != 0) return label;
    const std::unique_ptr<char, void (*)(void*)> type(
        abi::__cxa_demangle(part.c_str(), nullptr, nullptr, nullptr), std::free);
    if (!type) return label;
    part = type.get();
  }
  return join(parts, "/");
}

}  // namespace

Environment kernel_timer_settings(const fs::path& folder) {
  const std::string library = helper_library("liblockstep-kernel-timer.so");
  // Kokkos 3.6 knows only the second. Later ones refuse the two if they differ.
  Environment settings = {{"KOKKOS_TOOLS_LIBS", library}, {"KOKKOS_PROFILE_LIBRARY", library}};
  if (!folder.empty()) settings[kokkos_tools::folder_variable] = fs::absolute(folder);
  return settings;
}

std::string readable_name(const std::string& name) {
  const std::size_t label = name.find('/') + 1;
  return name.substr(0, label) + readable_label(name.substr(label));
}

void add_tally(Tallies& tallies, const std::string& line) {
  std::istringstream fields(line);
  Tally read;
  std::string name;
  if (!(fields >> read.seconds >> read.count >> read.bytes >> std::ws) ||
      !std::getline(fields, name))
    return;
  Tally& tally = tallies[readable_name(name)];
  tally = {tally.seconds + 1e-9 * read.seconds, tally.count + read.count, tally.bytes + read.bytes};
}

std::vector<Tallies> read_tallies(const fs::path& folder) {
  const std::vector<fs::path> reports = folder_entries(folder);
  if (reports.empty()) {
    throw Error(
        ExitCode::failed, "the Kokkos Tools library was not loaded",
        "The program must start a Kokkos that has Kokkos_ENABLE_LIBDL. On other hosts, give "
        "--launcher, and keep Lockstep and its cache on a shared file system.");
  }
  std::vector<Tallies> processes;
  for (const fs::path& report : reports) {
    std::vector<std::string> lines = split(read_file(report).value_or(""), '\n');
    if (lines.empty() || lines.back() != kokkos_tools::last_line) {
      throw Error(ExitCode::failed, "a process ended without its kernels' times",
                  "They are written by Kokkos::finalize, so the program must call that.");
    }
    lines.pop_back();
    Tallies& tallies = processes.emplace_back();
    for (const std::string& line : lines) add_tally(tallies, line);
  }
  return processes;
}

std::map<std::string, double> read_kernel_times(const fs::path& folder) {
  std::map<std::string, double> times;
  for (const Tallies& process : read_tallies(folder)) {
    for (const auto& [name, tally] : process) {
      if (name.starts_with("kernel/") || name.starts_with("region/"))
        times[name] = std::max(times[name], tally.seconds);
    }
  }
  if (times.empty()) throw Error(ExitCode::failed, "Kokkos was started, but ran no kernel");
  return times;
}

}  // namespace lockstep
