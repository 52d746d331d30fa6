#include "results/readers/own_json.hpp"

#include "results/baseline_json.hpp"
#include "results/result_json.hpp"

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

void add_result(const Result& result, RunBuilder& builder) {
  add_facts(result.fingerprint, builder);
  builder.begin_run();
  for (const CaseResult& row : result.cases) {
    const std::string setting = setting_of(result.fingerprint.shape, row.series.workload.revision);
    if (row.series.status == Status::measured) {
      add_cost({1, row.name, setting}, row.series.workload, row.cost.mean, builder);
    } else if (row.series.status != Status::absent) {
      builder.add_lack({1, row.name, setting}, row.series.status, row.series.reason);
    }
  }
}

void add_baseline(const Baseline& baseline, RunBuilder& builder) {
  add_facts(baseline.fingerprint, builder);
  for (const StoredCase& stored : baseline.cases) {
    const std::string setting = setting_of(baseline.fingerprint.shape, stored.revision);
    for (const double rate : stored.per_second) {
      builder.begin_run();
      add_cost({1, stored.name, setting}, {stored.revision, {}, stored.unit}, 1 / rate, builder);
    }
  }
}

}  // namespace

void read_own_json(const std::string& text, const std::string& format, RunBuilder& builder) {
  builder.saw_format("Lockstep");
  if (format == "lockstep-result") {
    add_result(result_from_json(text, builder.file_name()), builder);
  } else if (format == "lockstep-baseline") {
    add_baseline(baseline_from_json(text, builder.file_name()), builder);
  } else {
    builder.refuse(1, "this is a " + format + " file, which does not hold the figures of one side",
                   "Give a baseline, or what lockstep run --json wrote.");
  }
}

}  // namespace lockstep::readers
