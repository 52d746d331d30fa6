#include "results/history_json.hpp"

#include <cmath>

#include "base/text.hpp"
#include "results/json_reader.hpp"
#include "results/result_json.hpp"

namespace lockstep {
namespace {

constexpr const char* past_run_format = "lockstep-run";

/// A history has a million of these, so they do without field names and paths.
PastFigure figure_in(const Json& row, const JsonReader& in) {
  const bool is_whole = row.is_array() && row.size() >= 6 && row[0].is_string() &&
                        row[1].is_number_integer() && row[2].is_number() && row[3].is_string() &&
                        row[4].is_number() && row[5].is_boolean();
  const auto is_sane = [](double value) { return value > 1e-100 && value < 1e100; };
  if (!is_whole || !is_sane(row[2]) || !is_sane(row[4])) {
    in.require(false, "a row of /figures is " + to_text(row, -1).substr(0, 100));
  }
  return {row[0], row[1], row[2], row[3], row[4], row[5]};
}

Json movement_row(const Movement& moved) {
  return {{"name", moved.name},
          {"verdict", moved.cost_ratio > 1 ? "slower" : "faster"},
          {"cost_ratio", moved.cost_ratio},
          {"from_run", moved.from},
          {"to_run", moved.to}};
}

Json change_point_to_json(const ChangePoint& point, const MachineHistory& machine) {
  const Movement& first = point.cases.front();
  Json json = {{"kind", point.is_drift ? "drift" : "step"},
               {"title", point.title},
               {"from", machine.runs.at(first.from).commit},
               {"to", machine.runs.at(first.to).commit},
               {"cases", Json::array()},
               {"differences", point.differences},
               {"bisect", point.bisect}};
  for (const Movement& moved : point.cases) json["cases"].push_back(movement_row(moved));
  return json;
}

Json machine_to_json(const MachineHistory& machine) {
  Json json = {{"name", machine.name},
               {"drift", or_null(machine.drift)},
               {"changes", Json::array()},
               {"runs", Json::array()},
               {"series", Json::array()}};
  for (const ChangePoint& each : machine.change_points)
    json["changes"].push_back(change_point_to_json(each, machine));
  for (const PastRun& run : machine.runs) {
    json["runs"].push_back({{"time", run.time}, {"commit", run.commit}, {"dirty", run.dirty}});
  }
  for (const Timeline& line : machine.timelines) {
    Json series = {{"name", line.name},
                   {"unit", line.unit},
                   {"figures", Json::array()},
                   {"levels", Json::array()}};
    for (const auto& figure : line.figures) series["figures"].push_back(or_null(figure));
    for (const auto& level : line.levels) series["levels"].push_back(or_null(level));
    json["series"].push_back(std::move(series));
  }
  return json;
}

}  // namespace

std::string past_run_to_json(const PastRun& run) {
  Json json = new_document(past_run_format, past_run_format_version);
  json.update({{"time", run.time},
               {"commit", run.commit},
               {"dirty", run.dirty},
               {"label", run.label},
               {"build", run.build},
               {"flags", run.flags},
               {"fingerprint", run.fingerprint}});
  std::vector<std::string> rows;
  rows.reserve(run.figures.size());
  for (const auto& [name, revision, cost, unit, scale, more_is_better] : run.figures) {
    rows.push_back("    " + to_text({name, revision, cost, unit, scale, more_is_better}, -1));
  }
  const std::string head = to_text(json);
  return head.substr(0, head.rfind('\n')) + ",\n  \"figures\": [\n" + join(rows, ",\n") +
         "\n  ]\n}\n";
}

PastRun past_run_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the run " + file_name, "Restore it, or delete it.");
  in.version(past_run_format, past_run_format_version);
  PastRun run{in.words("/time"),
              in.words("/commit"),
              in.get<bool>("/dirty"),
              in.words("/label"),
              in.fingerprint("/fingerprint"),
              in.words("/build"),
              in.words("/flags"),
              {}};
  // It goes into git commands.
  in.require(run.commit.find_first_not_of("0123456789abcdef") == std::string::npos,
             "/commit is not a commit hash");
  const Json& rows = in.at("/figures");
  in.require(rows.is_array(), "/figures has the wrong type");
  run.figures.reserve(rows.size());
  for (const Json& row : rows) run.figures.push_back(figure_in(row, in));
  return run;
}

std::string history_to_json(const History& history) {
  Json json = new_document("lockstep-history", result_format_version);
  json["verdict"] = to_string(overall_verdict(history));
  json["cases"] = Json::array();
  json["machines"] = Json::array();
  for (const MachineHistory& machine : history.machines) {
    json["machines"].push_back(machine_to_json(machine));
    for (const ChangePoint& point : machine.change_points) {
      for (const Movement& moved : point.cases) json["cases"].push_back(movement_row(moved));
    }
  }
  json["notes"] = history.notes;
  return to_text(json) + "\n";
}

}  // namespace lockstep
