#include "measure/measure.hpp"

#include <optional>
#include <random>

#include "base/seed.hpp"
#include "side/layouts.hpp"
#include "side/selection.hpp"
#include "side/setting_names.hpp"
#include "stats/memory.hpp"
#include "stats/round_cost.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

Run run_of(const Measurement& measurement, std::size_t side, const Side& probed) {
  Run run{probed.side.title(), probed.side.is_command() ? Source::commands : Source::workers,
          probed.fingerprint,  {},
          measurement.notes,   probed.resources};
  std::vector<const SideSeries*> all;
  for (const CaseSeries& series : measurement.cases) {
    CaseRun& own = run.cases.emplace_back(CaseRun{series.name, series.sides[side]});
    own.schedule = series.schedule;
    all.push_back(&series.sides[side]);
    if (!own.is_measured()) continue;
    own.cost = stats::overall_cost(own.series.rounds, series.schedule.placements);
    own.repeats = {own.cost.typical};
  }
  run.hosts = probed.hosts;
  run.executable = probed.executable;
  run.peak_bytes = stats::typical_peaks(stats::peaks_of(all));
  run.last_words = probed.last_words;
  run.alternated = measurement.alternated;
  run.seconds = measurement.seconds;
  run.overhead = measurement.overhead;
  return run;
}

}  // namespace

std::vector<Run> measure(std::vector<Side> sides, const std::vector<std::string>& names,
                         const Experiment& experiment, const StopRule& stop) {
  Notes notes = vet_settings(sides, experiment.method.trust_settings);
  const Notes on_layouts = experiment.method.as_built ? Notes() : lay_out(sides);
  const auto host = reserve_host_for(HostUse::measuring);
  Measurement measurement = run_engine(sides, names, experiment, stop, next_seed());
  for (const Notes& more :
       {measurement.notes, note_on_minor_cases(sides, experiment.selection), on_layouts})
    add_notes(notes, more);
  measurement.notes = notes;

  std::vector<Run> runs;
  runs.reserve(sides.size());
  for (std::size_t side = 0; side < sides.size(); ++side)
    runs.push_back(run_of(measurement, side, sides[side]));
  return runs;
}

StopRule after_rounds(std::size_t rounds, const Budget& budget) {
  return {[rounds](const CaseSeries& series) {
            return rounds_of(series) < rounds ? std::optional(NextJob()) : std::nullopt;
          },
          budget};
}

}  // namespace lockstep
