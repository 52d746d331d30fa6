#include "readers/own_json.hpp"

#include "formats/baseline_json.hpp"
#include "formats/result_json.hpp"

namespace lockstep::readers {
namespace {

void add_facts(const Fingerprint& print, Tally& tally) {
  for (const auto& [name, value] : print.software) tally.add_fact(name, value);
  for (const auto& [name, value] : print.hardware) tally.add_fact("hardware." + name, value);
  if (print.shape.nodes > 0) tally.add_fact("run_shape", describe(print.shape));
}

void add_cost(const Entry& entry, const Workload& workload, double cost, Tally& tally) {
  const Gauge gauge = workload.gauge.value_or(Gauge{"time", "s"});
  if (Workload* first = tally.add(entry, gauge, {gauge.figure(cost)})) {
    first->revision = workload.revision;
    first->attributes = workload.attributes;
  }
}

/// Runs on other ranks, or of a revised workload, are no repeats.
std::string setting_of(const Shape& shape, int revision) {
  return "ranks:" + std::to_string(1LL * shape.nodes * shape.ranks_per_node) +
         "/threads:" + std::to_string(shape.threads) + "/revision:" + std::to_string(revision);
}

void add_result(const Result& result, Tally& tally) {
  add_facts(result.fingerprint, tally);
  tally.begin_run();
  for (const CaseResult& row : result.cases) {
    const std::string setting = setting_of(result.fingerprint.shape, row.series.workload.revision);
    if (row.series.status == Status::measured) {
      add_cost({1, row.name, setting}, row.series.workload, row.cost.mean, tally);
    } else if (row.series.status != Status::absent) {
      tally.add_lack({1, row.name, setting}, row.series.status, row.series.reason);
    }
  }
}

void add_baseline(const Baseline& baseline, Tally& tally) {
  add_facts(baseline.fingerprint, tally);
  for (const StoredCase& stored : baseline.cases) {
    const std::string setting = setting_of(baseline.fingerprint.shape, stored.revision);
    for (const double rate : stored.per_second) {
      tally.begin_run();
      add_cost({1, stored.name, setting}, {stored.revision, {}, stored.gauge}, 1 / rate, tally);
    }
  }
}

}  // namespace

void read_own_json(const std::string& text, const std::string& format, Tally& tally) {
  tally.saw_format("Lockstep");
  if (format == "lockstep-result") {
    add_result(result_from_json(text, tally.file_name()), tally);
  } else if (format == "lockstep-baseline") {
    add_baseline(baseline_from_json(text, tally.file_name()), tally);
  } else {
    tally.refuse(1, "this is a " + format + " file, which does not hold the figures of one side",
                 "Give a baseline, or what lockstep run --json wrote.");
  }
}

}  // namespace lockstep::readers
