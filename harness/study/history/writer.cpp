#include "study/history/writer.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/build_actions.hpp"
#include "build/recipe.hpp"
#include "model/answer.hpp"
#include "model/dates.hpp"
#include "stats/compare.hpp"
#include "store/history_folder.hpp"
#include "study/history/study.hpp"

namespace lockstep {
namespace {

constexpr const char* bisect_build_folder = "build-bisect";

std::string build_command(const Recipe& recipe) {
  if (!recipe.command.empty() || recipe.empty()) return recipe.command;
  std::string command = "cmake -S " + shell_quote(recipe.source_dir) + " -B " + bisect_build_folder;
  for (const auto& [name, value] : recipe.cmake_options) {
    if (name == "CMAKE_GENERATOR" || is_withheld(value)) continue;
    command.append(" ").append(
        shell_quote(std::string("-D").append(name).append("=").append(value)));
  }
  return command + " && cmake --build " + bisect_build_folder + " --parallel $(nproc)";
}

std::string worker_in_bisect(const Recipe& recipe) {
  if (recipe.worker.empty()) return "WORKER";
  return recipe.command.empty() && !recipe.worker.starts_with("{checkout}")
             ? (fs::path(bisect_build_folder) / recipe.worker).string()
             : recipe.worker;
}

HistoryEntry entry_at(const ProjectTree& project, const fs::path& history) {
  HistoryEntry entry{time_stamp(), "", false, "", build_command(for_storing(project)), "", {}};
  if (project.repository) {
    entry.commit = project.repository->find_commit("HEAD").value_or("");
    entry.dirty = project.repository->is_dirty(history);
  }
  return entry;
}

}  // namespace

HistoryWriter::HistoryWriter(fs::path folder, const std::string& label, const LaunchSpec& side,
                             const BuildFlags& hints, const std::string& measuring_arguments)
    : folder_(std::move(folder)) {
  if (folder_.empty()) return;
  prepare_history(folder_);
  const ProjectTree project = project_of_program(side.worker, hints, ".");
  entry_ = entry_at(project, folder_);
  entry_.label = label;
  entry_.flags = flags_for(side, worker_in_bisect(project.recipe)) + measuring_arguments;
  entry_.dirty = entry_.dirty || (project.repository &&
                                  changed_since_built(actions_behind(side.worker), project.root));
}

void HistoryWriter::take_results(const Archive& archive, const Run& results) {
  if (folder_.empty()) return;
  const Run today = selected(results, archive.selection);
  if (std::ranges::any_of(today.cases, &CaseRun::is_measured))
    entry_ = entry_for_today(folder_, archive, today);
}

judge::Drifts HistoryWriter::drifts_of(const Fingerprint& print) const {
  if (folder_.empty()) return {};
  HistoryEntry today = entry_;
  today.run.fingerprint = print;
  return learn_drifts(folder_, today);
}

void HistoryWriter::add(const Run& run) const {
  if (folder_.empty() || std::ranges::none_of(run.cases, &CaseRun::is_measured)) return;
  HistoryEntry entry = entry_;
  if (entry.run.cases.empty()) entry.run = run;
  add_to_history(folder_, entry);
}

HistoryEntry entry_of_checkout(const fs::path& history) {
  return entry_at(project_of_program("", {}, "."), history);
}

Run new_run_of(const Comparison& comparison) {
  Run run{comparison.new_side.name, comparison.source, comparison.new_side.fingerprint};
  std::set<std::string> seen;  // Live rows come first, and a stored one is then of the old side.
  for (const Finding& row : comparison.cases) {
    if (row.basis == Basis::compiled || !seen.insert(row.name).second) continue;
    if (row.new_side.status != Status::measured || !row.new_seconds) continue;
    run.cases.push_back(case_of_repeats(row.name, row.new_side.workload, {*row.new_seconds}));
  }
  return run;
}

}  // namespace lockstep
