// This file maps the answers of bisect and history.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "store/json_fields.hpp"

namespace lockstep {
namespace {

std::string map_text_or_null(JsonMapping& io, const char* name, const std::string& text) {
  return io.exchange(name, text.empty() ? std::nullopt : std::optional(text)).value_or("");
}

/// Maps it as users know it, with `slower` always slower. So a bisection that is read is never
/// `faster`.
void map_change(JsonMapping& io, CaseChange& change, const Bisection& bisection) {
  io("name", change.name);
  const Verdict verdict = io.exchange("verdict", plain_verdict(change.verdict, bisection));
  std::optional<CostRatio> ratio =
      io.is_reading() ? std::nullopt : cost_ratio_of(change, bisection);
  map_ratio(io, ratio);
  io("reason", change.reason);
  io("from_seconds", change.from_seconds);
  if (!io.is_reading()) return;
  change.verdict = verdict;
  if (ratio) change.size = std::log(ratio->estimate);
  if (!ratio || !ratio->low || !ratio->high) return;
  change.low = std::log(*ratio->low);
  change.high = std::log(*ratio->high);
}

void map_changes(JsonMapping& io, std::vector<CaseChange>& changes, const Bisection& bisection) {
  io.list("cases", changes,
          [&](JsonMapping& each, CaseChange& change) { map_change(each, change, bisection); });
}

void map_finding(JsonMapping& io, Culprit& finding, const Bisection& bisection) {
  io.derived("commits", [&] {
    std::vector<std::string> ids(finding.suspects.size());
    std::ranges::transform(finding.suspects, ids.begin(), &Suspect::id);
    return ids;
  });
  if (!io.is_reading()) {
    std::optional<CostRatio> ratio = cost_ratio_of(finding.changes.front(), bisection);
    map_ratio(io, ratio);
  }
  io("from", finding.from);
  io("to", finding.to);
  finding.merge = map_text_or_null(io, "merge", finding.merge);
  io("least_step", finding.min_jump);
  if (io.exchange("needs_builds", finding.kind == Culprit::Kind::unbuilt))
    finding.kind = Culprit::Kind::unbuilt;
  io.list("details", finding.suspects, [](JsonMapping& each, Suspect& suspect) {
    each("commit", suspect.id);
    each("subject", suspect.subject);
    each("author", suspect.author);
    each("files", suspect.files);
    each("undone", suspect.undone);
    each("trouble", suspect.problem);
  });
  map_changes(io, finding.changes, bisection);
  std::erase_if(finding.kernels,
                [](const Finding& row) { return row.old_kernel == row.new_kernel; });
  io("kernels", finding.kernels);
  io.map(finding.explanation);
  io("old_executable", finding.old_executable);
  io("new_executable", finding.new_executable);
}

void map_findings(JsonMapping& io, const char* name, Culprit::Kind kind, Bisection& bisection) {
  std::vector<Culprit> own;
  std::ranges::copy_if(bisection.findings, std::back_inserter(own), [&](const Culprit& each) {
    return !io.is_reading() && std::min(each.kind, Culprit::Kind::unconfirmed) == kind;
  });
  io.list(name, own, [&](JsonMapping& each, Culprit& finding) {
    if (io.is_reading()) finding.kind = kind;
    map_finding(each, finding, bisection);
    if (io.is_reading()) bisection.findings.push_back(finding);
  });
}

void map_movement(JsonMapping& io, Movement& moved) {
  io("name", moved.name);
  io.derived("verdict", [&] { return verdict_of(moved); });
  io("cost_ratio", moved.cost_ratio);
  io.require(moved.cost_ratio > 0, "has no cost ratio");
  io("from_run", moved.from);
  io("to_run", moved.to);
  io("lasts", moved.lasts);
  io("new", moved.is_new);
}

void map_machine(JsonMapping& io, MachineHistory& machine) {
  io("name", machine.name);
  io("suite", machine.suite);
  io("drift", machine.drift);
  io.list("changes", machine.change_points, [&](JsonMapping& each, ChangePoint& point) {
    point.is_drift =
        each.exchange<std::string>("kind", point.is_drift ? "drift" : "step") == "drift";
    each("title", point.title);
    each.derived("from", [&] { return machine.runs.at(point.cases.front().from).commit; });
    each.derived("to", [&] { return machine.runs.at(point.cases.front().to).commit; });
    each.list("cases", point.cases, map_movement);
    each("differences", point.differences);
    each("bisect", point.bisect);
    each("subject", point.subject);
  });
  io.list("stopped", machine.stopped, [](JsonMapping& each, Stopped& stopped) {
    each("cases", stopped.cases);
    stopped.last_result = map_text_or_null(each, "last_result", stopped.last_result);
    each("missed", stopped.missed);
    each("reason", stopped.reason);
    each("new", stopped.is_new);
  });
  io.list("runs", machine.runs, [](JsonMapping& each, HistoryEntry& entry) {
    each("time", entry.time);
    each("commit", entry.commit);
    each("dirty", entry.dirty);
  });
  io.list("series", machine.timelines, [](JsonMapping& each, Timeline& line) {
    each("name", line.name);
    each("unit", line.unit);
    each("figures", line.figures);
    each("levels", line.levels);
  });
  io("case_count", machine.cases);
}

}  // namespace

void map_fields(JsonMapping& io, Bisection& bisection) {
  io("timed", bisection.timed);
  io("searched", bisection.noun);
  map_findings(io, "culprits", Culprit::Kind::jump, bisection);
  map_findings(io, "creeps", Culprit::Kind::creep, bisection);
  map_findings(io, "unsettled", Culprit::Kind::unconfirmed, bisection);
  io.list("path", bisection.path, [&](JsonMapping& each, SearchMove& step) {
    map_change(each, step.change, bisection);
    each("purpose", step.query.purpose);
    each("from", step.query.from);
    each("to", step.query.to);
    each("from_place", step.from);
    each("to_place", step.to);
  });
  io("good", bisection.good.id);
  io("good_subject", bisection.good.subject);
  io("good_name", bisection.good.typed);
  io("bad", bisection.bad.id);
  io("bad_name", bisection.bad.typed);
  io("fingerprint", bisection.fingerprint);
  io("bad_subject", bisection.bad.subject);
  map_changes(io, bisection.ends, bisection);
  io("to_build", bisection.wanted);
  bisection.to_install = map_text_or_null(io, "to_install", bisection.to_install);
  io("builds", bisection.builds);
  io("comparisons", bisection.comparisons);
  io("state", bisection.state_file);
  io("notes", bisection.notes);
  if (io.is_reading()) io("verdict", bisection.verdict);
}

void map_fields(JsonMapping& io, History& history) {
  std::vector<Movement> moves = movements_in(history);
  if (!io.is_reading()) io.list("cases", moves, map_movement);
  io.list("machines", history.machines, map_machine);
  io("gate", history.is_gate);
  io("notes", history.notes);
}

}  // namespace lockstep
