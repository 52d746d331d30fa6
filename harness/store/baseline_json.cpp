#include "store/baseline_json.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "stats/compare.hpp"
#include "store/json_fields.hpp"
#include "store/json_reader.hpp"

namespace lockstep {
namespace {

constexpr const char* baseline_format = "lockstep-baseline";

bool is_hexadecimal(const std::string& text) {
  return text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::vector<CaseRun> read_cases(const JsonReader& in) {
  std::vector<CaseRun> cases;
  std::set<std::string> names;
  for (const std::string& path : in.elements("/cases")) {
    const std::optional<Unit> unit =
        in.has(path + "/gauge") ? std::optional(in.get<Unit>(path + "/gauge")) : std::nullopt;
    const std::string name = in.words(path + "/name");
    const char* field = unit ? "figures" : "per_second";
    auto costs = in.get<std::vector<double>>(path + "/" + field);
    for (double& figure : costs) figure = unit ? unit->cost(figure) : 1 / figure;
    const auto is_usable = [](double cost) {
      return cost > 0 && std::isnormal(cost) && std::isnormal(1 / cost);
    };
    in.require(!costs.empty() && std::ranges::all_of(costs, is_usable),
               std::format("{} of {} must hold positive numbers", field, name));
    in.require(names.insert(name).second, name + " is listed twice");
    cases.push_back(case_of_repeats(name, {in.get<int>(path + "/revision"), {}, unit}, costs));
    if (unit) cases.back().rounding_error = std::abs(in.get<double>(path + "/blur"));
  }
  return cases;
}

/// Gives a list in which no two have the same key.
template <class Row, class Key>
std::vector<Row> read_distinct(const JsonReader& in, const std::string& path, const Key& key_of) {
  auto rows = in.get<std::vector<Row>>(path);
  std::set<std::string> keys;
  for (const Row& row : rows)
    in.require(keys.insert(key_of(row)).second, row.name + " is listed twice");
  return rows;
}

/// Fills in the field `name`, which was left null, with one row a line.
template <class Row, class Line>
std::string with_rows(const std::string& text, const std::string& name,
                      const std::vector<Row>& rows, const Line& line_of) {
  std::vector<std::string> lines(rows.size());
  std::ranges::transform(rows, lines.begin(), line_of);
  const std::string field = "\n  \"" + name + "\": ";
  return replace_all(text, field + "null",
                     field + (rows.empty() ? "[]" : "[\n" + join(lines, ",\n") + "\n  ]"));
}

std::string kernel_line(const KernelResources& kernel) {
  learn_public_name(kernel.name);
  return "    " + to_text(to_json(kernel), -1);
}

std::string adapter_line(const AdapterTraffic& port) {
  return "    " + to_text(to_json(port), -1);
}

std::string case_line(const CaseRun& stored) {
  learn_public_name(stored.name);
  const Workload& workload = stored.series.workload;
  std::vector<std::string> rates;
  rates.reserve(stored.repeats.size());
  for (const double cost : stored.repeats) {
    rates.push_back(workload.unit ? std::format("{:.10g}", workload.unit->figure(cost))
                                  : std::format("{:.6g}", 1 / cost));
  }
  if (workload.unit) {
    return std::format(
        R"(    {{"name": {}, "revision": {}, "figures": [{}], "blur": {:.2g}, "gauge": {}}})",
        to_text(stored.name), workload.revision, join(rates, ", "), stored.rounding_error,
        to_text(to_json(*workload.unit), -1));
  }
  return std::format(R"(    {{"name": {}, "revision": {}, "per_second": [{}]}})",
                     to_text(stored.name), workload.revision, join(rates, ", "));
}

}  // namespace

std::string baseline_to_json(const Baseline& baseline) {
  Json json = new_document(baseline_format, baseline_format_version);
  json["label"] = baseline.label;
  json["reason"] = baseline.reason;
  json["recorded"] = baseline.recorded;
  json["source"] = {{"commit", baseline.commit}, {"dirty", baseline.dirty}};
  json["cases"] = nullptr;
  json["kernels"] = nullptr;
  json["adapters"] = nullptr;
  json["worker"] = {{"name", baseline.worker_name}, {"id", baseline.worker_id}};
  json["build"] = {{"command", baseline.recipe.command},
                   {"worker", baseline.recipe.worker},
                   {"source_dir", baseline.recipe.source_dir},
                   {"cmake_options", baseline.recipe.cmake_options}};
  json["identity"] = nullptr;
  if (const auto& identity = baseline.identity) {
    json["identity"] = {{"settings", identity->settings},
                        {"dependencies", identity->dependencies},
                        {"files", identity->files}};
  }
  json["fingerprint"] = to_json(baseline.run.fingerprint);

  std::string text = with_rows(to_text(json), "cases", baseline.run.cases, case_line);
  text = with_rows(text, "adapters", baseline.run.traffic, adapter_line);
  return with_rows(text, "kernels", baseline.run.resources.kernels, kernel_line) + "\n";
}

Baseline baseline_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the baseline " + file_name,
                      "Restore it from git, or delete it and run lockstep record.");
  const int version = in.version(baseline_format, baseline_format_version);

  Baseline baseline;
  baseline.run.name = file_name;
  baseline.label = in.words("/label");
  baseline.reason = in.words("/reason");
  baseline.recorded = in.get<std::vector<std::string>>("/recorded");
  baseline.commit = in.words("/source/commit");
  baseline.dirty = in.get<bool>("/source/dirty");
  baseline.worker_name = in.words("/worker/name");
  baseline.worker_id = in.words("/worker/id");
  baseline.recipe = {in.words("/build/command"), in.words("/build/worker"),
                     in.words("/build/source_dir"), in.get<Properties>("/build/cmake_options")};
  baseline.run.fingerprint = in.get<Fingerprint>("/fingerprint");
  baseline.run.cases = read_cases(in);
  if (version >= 2)
    baseline.run.resources.kernels = read_distinct<KernelResources>(
        in, "/kernels", [](const auto& each) { return each.arch + each.name; });
  if (version >= 3)
    baseline.run.traffic =
        read_distinct<AdapterTraffic>(in, "/adapters", [](const auto& each) { return each.name; });
  if (version >= 5 && !in.is_null("/identity")) {
    baseline.identity = {in.get<Properties>("/identity/settings"),
                         in.get<Properties>("/identity/dependencies"),
                         in.get<Properties>("/identity/files")};
  }

  in.require(!baseline.run.cases.empty() || !baseline.run.resources.kernels.empty(),
             "it has no cases");
  in.require(!baseline.recorded.empty(), "/recorded is empty");
  // These go into paths and git commands.
  in.require(is_hexadecimal(baseline.commit), "/source/commit is not a commit hash");
  in.require(is_hexadecimal(baseline.worker_id), "/worker/id is not hexadecimal");
  in.require(!baseline.worker_name.contains('/'), "/worker/name is not a file name");
  return baseline;
}

}  // namespace lockstep
