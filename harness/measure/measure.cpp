#include "measure/measure.hpp"

#include <optional>
#include <random>

#include "base/seed.hpp"
#include "side/kinds.hpp"
#include "side/layouts.hpp"
#include "side/selection.hpp"
#include "side/settings.hpp"
#include "stats/ranks.hpp"
#include "stats/round_cost.hpp"
#include "store/locks.hpp"

namespace lockstep {
namespace {

Workplan workplan_for(const std::vector<Side>& sides, const std::vector<std::string>& names,
                      const Method& method) {
  Workplan plan{sides.size(), {}, method.alternate, !method.run_order.empty()};
  for (const std::string& name : names) {
    Workplan::Case& each = plan.cases.emplace_back(Workplan::Case{name, {}});
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (sides[side].has_case(name)) each.sides.insert(side);
    }
  }
  return plan;
}

Run run_of(const Measurement& measurement, std::size_t side, const Side& probed) {
  Run run = run_without_cases(probed);
  run.notes = measurement.notes;
  std::vector<const SideSeries*> all;
  for (const CaseSeries& series : measurement.cases) {
    CaseRun& own = run.cases.emplace_back(CaseRun{series.name, series.sides[side]});
    own.schedule = series.schedule;
    all.push_back(&series.sides[side]);
    if (!own.is_measured()) continue;
    own.cost = stats::overall_cost(own.series.rounds, series.schedule.placements);
    own.repeats = {own.cost.typical};
  }

  run.peak_bytes = stats::typical_peaks(stats::peaks_of(all));
  run.last_words = probed.last_words;
  run.alternated = measurement.alternated;
  run.seconds = measurement.seconds;
  run.overhead = measurement.overhead;
  return run;
}

}  // namespace

Run run_without_cases(const Side& side) {
  Run run{side.description, side.kind->source, side.fingerprint, {}, {}, side.resources};
  run.hosts = side.hosts;
  run.executable = side.executable;
  return run;
}

std::vector<Run> measure(const std::vector<Side>& sides, const std::vector<std::string>& names,
                         const Experiment& experiment, const StopRule& stop) {
  Notes notes = vet_settings(sides, experiment.method.trust_settings);
  const Notes on_layouts = experiment.method.as_built ? Notes() : notes_on_placement(sides);
  const auto host = reserve_host_for(HostUse::measuring);
  const std::unique_ptr<Driver> driver = driver_for({sides, names.size(), experiment, next_seed()});
  const auto stopwatch = [start = Clock::now()] { return Seconds(Clock::now() - start).count(); };
  Measurement measurement = run_engine(workplan_for(sides, names, experiment.method), stop, *driver,
                                       stopwatch, next_seed());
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
