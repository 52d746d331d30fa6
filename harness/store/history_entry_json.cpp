#include "store/history_entry_json.hpp"

#include <cmath>

#include "base/text.hpp"
#include "model/curve.hpp"
#include "store/json_fields.hpp"
#include "store/json_reader.hpp"

namespace lockstep {
namespace {

constexpr const char* history_entry_format = "lockstep-run";

/// A history has a million of these, so they do without field names and paths.
CaseRun figure_in(const Json& row, const JsonReader& in) {
  const bool is_whole = row.is_array() && row.size() >= 6 && row[0].is_string() &&
                        row[1].is_number_integer() && row[2].is_number() && row[3].is_string() &&
                        row[4].is_number() && row[5].is_boolean();
  const auto is_sane = [](double value) { return value > 1e-100 && value < 1e100; };
  if (!is_whole || !is_sane(row[2]) || !is_sane(row[4])) {
    in.require(false, "a row of /figures is " + to_text(row, -1).substr(0, 100));
  }
  const double threshold = row.size() > 6 && row[6].is_number() ? row[6].get<double>() : 0;
  return case_of_repeats(row[0], {row[1], {}, Unit{"", row[3], row[5], row[4]}, threshold},
                         {row[2].get<double>()});
}

Json figure_row(const CaseRun& measured) {
  const Workload& workload = measured.series.workload;
  const Unit unit = shown_unit(measured.name, workload);
  Json row = {measured.name, workload.revision, measured.cost.typical,
              unit.name,     unit.scale,        unit.more_is_better};
  if (workload.threshold > 0) row.push_back(workload.threshold);
  return row;
}

}  // namespace

void map_fields(JsonMapping& io, ResultFile& file) {
  io("path", file.path);
  io("host", file.host);
  io("suite", file.suite);
  io("subject", file.subject);
  io("id", file.id);
  io("added", file.added);
  io("fault", file.fault);
}

std::string history_entry_to_json(const HistoryEntry& entry) {
  Json json = new_document(history_entry_format, history_entry_format_version);
  json.update({{"time", entry.time},
               {"commit", entry.commit},
               {"dirty", entry.dirty},
               {"label", entry.label},
               {"build", entry.build},
               {"flags", entry.flags},
               {"fingerprint", to_json(entry.run.fingerprint)}});
  if (entry.file) json["file"] = to_json(*entry.file);
  std::vector<std::string> rows;
  for (const CaseRun& each : entry.run.cases) {
    if (each.is_measured()) rows.push_back("    " + to_text(figure_row(each), -1));
  }
  const std::string head = to_text(json);
  return head.substr(0, head.rfind('\n')) + ",\n  \"figures\": [\n" + join(rows, ",\n") +
         "\n  ]\n}\n";
}

HistoryEntry history_entry_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the run " + file_name, "Restore it, or delete it.");
  in.version(history_entry_format, history_entry_format_version);
  HistoryEntry entry{in.words("/time"),  in.words("/commit"), in.get<bool>("/dirty"),
                     in.words("/label"),

                     in.words("/build"), in.words("/flags"),  {}};
  entry.run.fingerprint = in.get<Fingerprint>("/fingerprint");
  if (in.has("/file")) entry.file = in.get<ResultFile>("/file");
  // It goes into git commands.
  in.require(entry.commit.find_first_not_of("0123456789abcdef") == std::string::npos,
             "/commit is not a commit hash");
  const Json& rows = in.at("/figures");
  in.require(rows.is_array(), "/figures has the wrong type");
  entry.run.cases.reserve(rows.size());
  for (const Json& row : rows) entry.run.cases.push_back(figure_in(row, in));
  return entry;
}

}  // namespace lockstep
