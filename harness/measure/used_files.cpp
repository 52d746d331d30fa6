#include "measure/used_files.hpp"

#include "base/process/progress.hpp"
#include "base/process/time_slices.hpp"
#include "measure/launch.hpp"

namespace lockstep {
namespace {

/// A failure is left for the measurement to report.
void set_up_cases(const Side& side, const ProbedSide& probed, const Selection& selection) {
  const auto is_selected = selection.matcher();
  for (auto next = probed.cases.begin(); next != probed.cases.end();) {
    const auto first = next;
    try {
      Launch launch(side, probed.listen_address, side.options.timeout);
      launch.await_ranks();
      while (next != probed.cases.end()) {
        const protocol::CaseEntry& entry = *next++;
        if (!is_selected(entry.name) || (entry.large && !selection.large)) continue;
        if (launch.open({{}, entry.name}).kind == protocol::Reply::Kind::ready) launch.close();
      }
      launch.dismiss();
      launch.await_end();
    } catch (const SideFailure& failure) {
      if (failure.hung() || next == first) return;
    }
  }
}

}  // namespace

UsedFiles files_used_by(const ProbedSide& probed, const Selection& selection) {
  show_status("seeing which files " + probed.side.name + " uses");
  const FileTrace trace;
  Side side = probed.side;
  side.rank_environment = trace.settings(side.environment);
  if (!side.is_command()) {
    set_up_cases(side, probed, selection);
  } else {
    run_timed(command_for(side), side.options.command_timeout);
  }
  return trace.files();
}

}  // namespace lockstep
