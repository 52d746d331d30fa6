#include "results/result_json.hpp"

#include <fmt/core.h>

#include "results/findings_json.hpp"
#include "results/json_reader.hpp"

namespace lockstep {
namespace {

Json rate_or_null(const SideSeries& series, const std::optional<double>& seconds) {
  return seconds && is_in_seconds(series) ? Json(1 / *seconds) : Json();
}

/// Without the last bit, which the way through a cost may have changed.
Json figure_or_null(const std::string& name, const SideSeries& series,
                    const std::optional<double>& seconds) {
  const std::optional<double> figure = in_own_unit(name, series, seconds);
  return figure ? Json(std::strtod(fmt::format("{:.15g}", *figure).c_str(), nullptr)) : Json();
}

Json round_seconds(const SideSeries& series, double Cost::*part) {
  Json seconds = Json::array();
  for (const Cost& round : series.rounds) seconds.push_back(round.*part);
  return seconds;
}

Json to_json(const CaseResult& row) {
  std::optional<double> seconds;
  if (row.series.status == Status::measured) seconds = row.cost.mean;
  Json json = {{"name", row.name},
               {"status", to_string(row.series.status)},
               {"reason", row.series.reason},
               {"seconds", is_in_seconds(row.series) ? or_null(seconds) : Json()},
               {"per_second", rate_or_null(row.series, seconds)},
               {"figure", figure_or_null(row.name, row.series, seconds)},
               {"spread", spread_to_json(row.series)},
               {"phases", row.cost.phases},
               {"revision", row.series.workload.revision},
               {"attributes", row.series.workload.attributes},
               {"rounds", round_seconds(row.series, &Cost::mean)},
               {"throttled_turns", row.series.throttled_turns},
               {"kernel", or_null(row.kernel)}};
  if (row.series.workload.unit) json["gauge"] = *row.series.workload.unit;
  return json;
}

CaseResult read_case(const JsonReader& in, const std::string& path) {
  CaseResult row{in.words(path + "/name"), {}, {}};
  SideSeries& series = row.series;
  for (const Status status : {Status::measured, Status::skipped, Status::failed}) {
    if (in.words(path + "/status") == to_string(status)) series.status = status;
  }
  in.require(in.words(path + "/status") == to_string(series.status), path + "/status is unknown");
  series.reason = in.words(path + "/reason");
  series.workload = {in.get<int>(path + "/revision"), in.get<Properties>(path + "/attributes"),
                     in.unit(path + "/gauge")};
  if (series.status != Status::measured) return row;
  const std::optional<Unit>& unit = series.workload.unit;
  row.cost.mean =
      unit ? unit->cost(in.get<double>(path + "/figure")) : in.get<double>(path + "/seconds");
  return row;
}

Json to_json(const Ranking& ranking, const Result& result) {
  Json cases = Json::array();
  for (const RankedCase& entry : ranking.ranked) {
    cases.push_back({{"name", result.cases.at(entry.row).name},
                     {"cost_ratio", entry.cost_ratio},
                     {"tied_for_best", entry.tied_for_best}});
  }
  return {{"workload", ranking.workload}, {"cases", cases}};
}

/// Its metric is the spills if they changed, and the registers otherwise.
Json kernel_row(const CaseVerdict& row) {
  const bool spills = row.old_kernel && row.new_kernel &&
                      row.old_kernel->spill_store_bytes != row.new_kernel->spill_store_bytes;
  const auto figure = [&](const std::optional<KernelResources>& kernel) {
    if (!kernel) return Json();
    return Json(spills ? kernel->spill_store_bytes : kernel->registers);
  };
  return {{"name", row.name},
          {"verdict", to_string(row.verdict)},
          {"metric", spills ? "spill_store_bytes" : "registers"},
          {"unit", spills ? "B" : "registers"},
          {"old", figure(row.old_kernel)},
          {"new", figure(row.new_kernel)},
          {"cost_ratio", nullptr},
          {"interval", nullptr},
          {"basis", to_string(row.basis)},
          {"gates", row.gates},
          {"reason", row.reason},
          {"arch", (row.new_kernel ? row.new_kernel : row.old_kernel).value().arch},
          {"old_kernel", or_null(row.old_kernel)},
          {"new_kernel", or_null(row.new_kernel)}};
}

Json to_json(const CaseVerdict& row) {
  if (row.basis == Basis::compiled) return kernel_row(row);
  const bool has_interval = row.ratio && row.ratio->low && row.ratio->high;
  const SideSeries& shown = shown_side(row);
  const std::optional<Unit>& unit = shown.workload.unit;
  const Json old_figure = figure_or_null(row.name, shown, row.old_seconds);
  const Json new_figure = figure_or_null(row.name, shown, row.new_seconds);
  return {{"name", row.name},
          {"verdict", to_string(row.verdict)},
          {"metric", unit ? unit->metric : "time"},
          {"unit", unit ? unit->name : "s"},
          {"old", unit ? old_figure : or_null(row.old_seconds)},
          {"new", unit ? new_figure : or_null(row.new_seconds)},
          {"gauge", or_null(unit)},
          {"cost_ratio", row.ratio ? Json(row.ratio->estimate) : Json()},
          {"interval", has_interval ? Json::array({*row.ratio->low, *row.ratio->high}) : Json()},
          {"basis", to_string(row.basis)},
          {"gates", row.gates},
          {"threshold", row.threshold},
          {"reason", row.reason},
          {"remarks", row.remarks},
          {"likely_slower", is_likely_slower(row)},
          {"as_built_ratio", or_null(row.as_built_ratio)},
          {"stretch", row.stretch ? Json{{"seconds", row.stretch->seconds},
                                         {"iterations", row.stretch->iterations},
                                         {"launches", row.stretch->launches}}
                                  : Json()},
          {"seconds_to_settle", or_null(row.seconds_to_settle)},
          {"old_per_second", rate_or_null(shown, row.old_seconds)},
          {"new_per_second", rate_or_null(shown, row.new_seconds)},
          {"old_figure", old_figure},
          {"new_figure", new_figure},
          {"old_spread", spread_to_json(row.old_side)},
          {"new_spread", spread_to_json(row.new_side)},
          {"old_phases", row.old_phases},
          {"new_phases", row.new_phases},
          {"old_attributes", row.old_side.workload.attributes},
          {"new_attributes", row.new_side.workload.attributes},
          {"old_rounds", round_seconds(row.old_side, &Cost::typical)},
          {"new_rounds", round_seconds(row.new_side, &Cost::typical)},
          {"throttled_turns", row.new_side.throttled_turns}};
}

template <class Row>
Json rows_of(const std::vector<Row>& rows) {
  Json json = Json::array();
  for (const Row& row : rows) json.push_back(to_json(row));
  return json;
}

Json all_rows(const Comparison& comparison) {
  Json rows = rows_of(comparison.cases);
  for (const Json& row : finding_rows(comparison)) rows.push_back(row);
  return rows;
}

Json to_json(const Overhead& overhead) {
  return {{"turns", overhead.turns},
          {"messages", overhead.messages},
          {"bytes", overhead.bytes},
          {"cpu_seconds", overhead.cpu_seconds},
          {"launch_seconds", overhead.launch_seconds},
          {"timed_seconds", overhead.timed_seconds}};
}

}  // namespace

Json verdict_row(const CaseVerdict& row) {
  return to_json(row);
}

std::string result_to_json(const Result& result) {
  Json json = new_document("lockstep-result", result_format_version);
  json["cases"] = rows_of(result.cases);
  json["rankings"] = Json::array();
  for (const Ranking& ranking : result.rankings)
    json["rankings"].push_back(to_json(ranking, result));
  json["kernels"] = result.kernels;
  json["hosts"] = result.hosts;
  json["memory"] = result.peak_bytes;
  json["adapters"] = Json::array();
  for (const AdapterTraffic& port : result.traffic)
    json["adapters"].push_back(adapter_to_json(port));
  json["overhead"] = to_json(result.overhead);
  json["notes"] = result.notes;
  json["fingerprint"] = result.fingerprint;
  return to_text(json) + "\n";
}

Result result_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the result " + file_name, "Make it again with lockstep run --json.");
  in.version("lockstep-result", result_format_version);
  Result result{in.fingerprint("/fingerprint"), {}, {}};
  for (const std::string& path : in.elements("/cases")) result.cases.push_back(read_case(in, path));
  return result;
}

std::string comparison_to_json(const Comparison& comparison) {
  Json json = new_document("lockstep-verdict", result_format_version);
  json["verdict"] = to_string(overall_verdict(comparison));
  json["likely_slower"] = is_likely_slower(comparison);
  json["cases"] = all_rows(comparison);
  json.update(findings_to_json(comparison));
  json["differences"] = differences(comparison.old_fingerprint, comparison.new_fingerprint);
  json["system_changes"] = comparison.system_changes;
  json["stored_role"] = comparison.stored_role;
  json["notes"] = comparison.notes;
  json["source"] = to_string(comparison.source);
  json["timed"] = comparison.timed;
  json["alternated"] = comparison.alternated;
  json["seconds"] = comparison.seconds;
  json["budget"] = comparison.budget;
  json["overhead"] = to_json(comparison.overhead);
  json["sides"] = {{"old",
                    {{"name", comparison.old_name},
                     {"fingerprint", comparison.old_fingerprint},
                     {"hosts", comparison.old_hosts}}},
                   {"new",
                    {{"name", comparison.new_name},
                     {"fingerprint", comparison.new_fingerprint},
                     {"hosts", comparison.new_hosts}}}};
  return to_text(json) + "\n";
}

std::string matrix_to_json(const Matrix& matrix) {
  Json json = new_document("lockstep-matrix", result_format_version);
  const std::optional<Verdict> verdict = overall_verdict(matrix);
  json["verdict"] = verdict ? Json(to_string(*verdict)) : Json();
  json["likely_slower"] = is_likely_slower(matrix);
  json["reference"] = or_null(matrix.reference);
  json["cells"] = Json::array();
  json["cases"] = Json::array();
  for (const Cell& cell : matrix.cells) {
    const std::size_t index = json["cells"].size();
    const auto& comparison = cell.comparison;
    json["cells"].push_back(
        {{"name", cell.setup.name},
         {"axes", cell.setup.axes},
         {"status", to_string(cell.status)},
         {"reason", cell.reason},
         {"log", cell.log},
         {"verdict", comparison ? Json(to_string(overall_verdict(*comparison))) : Json()},
         {"notes", comparison ? Json(comparison->notes) : Json::array()},
         {"fingerprint", cell.status == Cell::Status::measured ? Json(cell.fingerprint) : Json()}});
    if (!comparison) continue;
    json["cells"].back().update(findings_to_json(*comparison));
    for (const Json& row : all_rows(*comparison)) {
      json["cases"].push_back(row);
      json["cases"].back()["cell"] = index;
    }
  }
  json["reference_cases"] = rows_of(matrix.reference_result.cases);
  json["advice"] = advice_to_json(matrix);
  json["notes"] = matrix.notes;
  json["builds"] = matrix.builds;
  json["seconds"] = matrix.seconds;
  return to_text(json) + "\n";
}

std::string checkup_to_json(const Checkup& checkup) {
  Json json = new_document("lockstep-doctor", result_format_version);
  json.update({{"budget", checkup.budget},
               {"seconds", checkup.seconds},
               {"cases", Json::array()},
               {"findings", Json::array()},
               {"notes", checkup.notes},
               {"fingerprint", checkup.fingerprint}});
  for (const auto& [name, trouble, rounds, noise, detectable, threshold] : checkup.cases) {
    json["cases"].push_back({{"name", name},
                             {"reason", trouble},
                             {"rounds", rounds},
                             {"noise", trouble.empty() && rounds > 1 ? Json(noise) : Json()},
                             {"detectable", or_null(detectable)},
                             {"threshold", threshold}});
  }
  for (const auto& [kind, symptom, remedy] : checkup.diagnoses) {
    json["findings"].push_back({{"kind", kind}, {"symptom", symptom}, {"remedy", remedy}});
  }
  return to_text(json) + "\n";
}

std::string summary_to_json(const std::string& summary) {
  Json json = new_document("lockstep-summary", result_format_version);
  json["summary"] = summary;
  return to_text(json) + "\n";
}

std::string resources_to_json(const Resources& resources) {
  Json json = new_document("lockstep-resources", result_format_version);
  json["kernels"] = resources.kernels;
  json["toolchain"] = resources.toolchain;
  json["notes"] = resources.notes;
  return to_text(json) + "\n";
}

std::string case_list_to_json(const std::vector<std::string>& names,
                              const std::map<std::string, double>& costs) {
  Json json = new_document("lockstep-list", result_format_version);
  json["cases"] = Json::array();
  for (const std::string& name : names) {
    json["cases"].push_back({{"name", name}});
    if (costs.contains(name)) json["cases"].back()["seconds_for_a_verdict"] = costs.at(name);
  }
  return to_text(json) + "\n";
}

std::string with_headline(const std::string& json, const Headline& headline,
                          const Provenance& provenance) {
  Json whole = Json::parse(json);
  if (!headline.what.empty()) {
    whole["headline"] = {
        {"what", headline.what}, {"details", headline.details}, {"causes", headline.causes}};
  }
  whole["made"] = {{"version", provenance.version},
                   {"time", provenance.time},
                   {"commit", provenance.commit},
                   {"command", provenance.command}};
  return to_text(whole) + "\n";
}

std::string error_to_json(const Error& error) {
  Json json = new_document("lockstep-error", result_format_version);
  json["verdict"] =
      to_string(error.code() == ExitCode::absent ? Verdict::skipped : Verdict::failed);
  json["cases"] = Json::array();
  json["error"] = error.full_text();
  return to_text(json) + "\n";
}

}  // namespace lockstep
