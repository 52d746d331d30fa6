#include "store/history_folder.hpp"

#include <unistd.h>

#include <cmath>
#include <random>

#include "base/error.hpp"
#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "model/curve.hpp"
#include "stats/compare.hpp"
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

void prepare_history(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && ::access(folder.c_str(), W_OK) == 0) return;
  throw Error(ExitCode::usage, "cannot write to the history " + folder.string(),
              "Name a folder that you can write to.");
}

fs::path add_to_history(const fs::path& folder, const HistoryEntry& run) {
  prepare_history(folder);
  const std::string json = history_entry_to_json(run);
  // Jobs on several hosts may end in the same second, with the same process number.
  const std::string name = replace_all(run.time, ":", "") + "-" +
                           digest(json + std::to_string(std::random_device()())) +
                           (run.file ? "+" + run.file->id : "");
  fs::path file = folder / (name + ".json");
  write_file_atomically(file, json);
  return file;
}

std::set<std::string> imported_ids(const fs::path& folder) {
  std::set<std::string> ids;
  for (const fs::path& file : folder_entries(folder)) {
    const std::string name = file.stem();
    if (const std::size_t plus = name.find('+'); plus < name.size() && file.extension() == ".json")
      ids.insert(name.substr(plus + 1));
  }
  return ids;
}

Notes read_history(const fs::path& folder, const std::function<void(HistoryEntry)>& take) {
  constexpr std::size_t largest_run_mebibytes = 64;
  constexpr std::size_t max_named = 5;
  Notes notes;
  std::size_t left_out = 0;
  for (const fs::path& file : folder_entries(folder)) {
    if (file.extension() != ".json" || file.filename().string().starts_with('.')) continue;
    try {
      take(history_entry_from_json(read_plain_text(file, largest_run_mebibytes), file));
    } catch (const Error& error) {
      if (++left_out <= max_named)
        notes.push_back(warning(error.what() + std::string(". It was left out.")));
    }
  }
  if (left_out > max_named)
    notes.push_back(warning("so were " + counted(left_out - max_named, "more file") + "."));
  return notes;
}

}  // namespace lockstep
