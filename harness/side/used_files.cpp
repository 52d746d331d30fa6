#include "side/used_files.hpp"

#include <algorithm>
#include <array>

#include "base/process/environment.hpp"
#include "base/process/progress.hpp"
#include "base/process/time_slices.hpp"
#include "base/text.hpp"
#include "side/programs/launch.hpp"
#include "side/workers/launch.hpp"

namespace lockstep {
namespace {

/// GPU drivers keep the kernels that they have compiled. Those are no input of the program.
bool is_in_a_drivers_cache(const fs::path& file, const LaunchSpec& side) {
  constexpr std::array variables = {"SYCL_CACHE_DIR", "NEO_CACHE_DIR", "CUDA_CACHE_PATH",
                                    "AMD_COMGR_CACHE_DIR"};
  constexpr std::array usual_folders = {"/libsycl_cache/", "/neo_compiler_cache/",
                                        "/.nv/ComputeCache/", "/.cache/comgr"};
  const auto names_its_folder = [&](const char* variable) {
    const std::string folder = EnvironmentChange{side.environment, side.unset, {}}.value(variable);
    // One that is also where the program runs would hide its inputs.
    return !folder.empty() && is_inside(file, fs::weakly_canonical(folder)) &&
           !is_inside(fs::current_path(), fs::weakly_canonical(folder));
  };
  return std::ranges::any_of(variables, names_its_folder) ||
         std::ranges::any_of(usual_folders, [&](const char* folder) {
           return file.string().find(folder) != std::string::npos;
         });
}

/// A failure is left for the measurement to report.
void set_up_cases(const LaunchSpec& side, const Side& probed, const Selection& selection,
                  Clock::time_point deadline) {
  const auto is_selected = selection.matcher();
  for (auto next = probed.cases.begin(); next != probed.cases.end();) {
    const auto first = next;
    try {
      Launch launch(side, probed.listen_address, side.options.timeout);
      launch.await_ranks();
      while (next != probed.cases.end()) {
        const protocol::CaseEntry& entry = *next++;
        if (Clock::now() > deadline) return;
        if (!is_selected(entry.name) || (entry.large && !selection.takes_large(entry.name)))
          continue;
        if (launch.open({{}, entry.name}).kind == protocol::Reply::Kind::ready) launch.close();
      }
      launch.quit();
      launch.await_end();
    } catch (const SideFailure& failure) {
      if (failure.hung() || next == first) return;
    }
  }
}

void run_cases_once(const LaunchSpec& side, const Side& probed, const Selection& selection) {
  const auto is_selected = selection.matcher();
  for (const protocol::CaseEntry& entry : probed.cases) {
    if (!is_selected(entry.name)) continue;
    const LaunchSpec once = with_benchmark_flags(
        side, {{"FILTER", pattern_for(entry.name)}, {"MIN_TIME", "0"}, {"REPETITIONS", "1"}});
    if (!run_timed(command_for(once), side.options.timeout).process->ending()) return;
  }
}

}  // namespace

UsedFiles files_used_by(const Side& probed, const Selection& selection,
                        Clock::time_point deadline) {
  show_status("seeing which files " + probed.side.name + " uses");
  const FileTrace trace;
  LaunchSpec side = probed.side;
  side.rank_environment = trace.settings(side.environment);
  if (!probed.is_linked) {
    run_cases_once(side, probed, selection);
  } else if (!side.is_command()) {
    set_up_cases(side, probed, selection, deadline);
  } else {
    run_timed(command_for(side), side.options.command_timeout);
  }
  UsedFiles used = trace.files();
  std::erase_if(used.read, [&](const fs::path& file) { return is_in_a_drivers_cache(file, side); });
  return used;
}

}  // namespace lockstep
