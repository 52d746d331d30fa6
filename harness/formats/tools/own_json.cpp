#include "formats/formats.hpp"
#include "store/answer_json.hpp"
#include "store/baseline_json.hpp"

namespace lockstep::readers {
namespace {

void add_facts(const Fingerprint& print, RunBuilder& builder) {
  for (const auto& [name, value] : print.software) builder.add_fact(name, value);
  for (const auto& [name, value] : print.hardware) builder.add_fact("hardware." + name, value);
  if (print.shape.nodes > 0) builder.add_fact("run_shape", describe(print.shape));
}

void add_cost(const Entry& entry, const Workload& workload, double cost, RunBuilder& builder) {
  const Unit unit = workload.unit.value_or(Unit{"time", "s"});
  if (Workload* first = builder.add(entry, unit, {unit.figure(cost)})) {
    first->revision = workload.revision;
    first->attributes = workload.attributes;
  }
}

/// Runs on other ranks, or of a revised workload, are no repeats.
std::string setting_of(const Shape& shape, int revision) {
  return "ranks:" + std::to_string(1LL * shape.nodes * shape.ranks_per_node) +
         "/threads:" + std::to_string(shape.threads) + "/revision:" + std::to_string(revision);
}

void add_run(const Run& run, RunBuilder& builder) {
  add_facts(run.fingerprint, builder);
  for (const CaseRun& each : run.cases) {
    const std::string setting = setting_of(run.fingerprint.shape, each.series.workload.revision);
    for (const double cost : each.repeats) {
      builder.begin_run(true);
      add_cost({1, each.name, setting}, each.series.workload, cost, builder);
    }
    if (each.series.status == Status::skipped || each.series.status == Status::failed) {
      builder.add_missing({1, each.name, setting}, each.series.status, each.series.reason);
    }
  }
}

}  // namespace

void read_own_json(const std::string& text, const std::string& format, RunBuilder& builder) {
  builder.saw_format("Lockstep");
  if (format == "lockstep-result") {
    add_run(std::get<Run>(answer_from_json(text, builder.file_name()).body), builder);
  } else if (format == "lockstep-baseline") {
    add_run(baseline_from_json(text, builder.file_name()).run, builder);
  } else {
    builder.refuse(1, "this is a " + format + " file, which does not hold the figures of one side",
                   "Give a baseline, or what lockstep run --json wrote.");
  }
}

}  // namespace lockstep::readers
