#include "results/bisect_json.hpp"

#include "results/json_reader.hpp"
#include "results/result_json.hpp"

namespace lockstep {
namespace {

constexpr const char* state_format = "lockstep-bisect-state";

Json case_row(const CaseChange& change, const Bisection& bisection) {
  Json row = {{"name", change.name},
              {"verdict", to_string(plain_verdict(change.verdict, bisection))},
              {"cost_ratio", nullptr},
              {"interval", nullptr},
              {"reason", change.reason}};
  if (!bisection.timed || !change.is_measured()) return row;
  row["cost_ratio"] = cost_ratio(change.size, bisection);
  row["interval"] = or_null(cost_interval(change, bisection));
  return row;
}

Json case_rows(const std::vector<CaseChange>& changes, const Bisection& bisection) {
  Json rows = Json::array();
  for (const CaseChange& change : changes) rows.push_back(case_row(change, bisection));
  return rows;
}

Json finding_row(const Finding& finding, const Bisection& bisection) {
  Json commits = Json::array();
  Json details = Json::array();
  for (const Suspect& suspect : finding.suspects) {
    commits.push_back(suspect.id);
    details.push_back({{"commit", suspect.id},
                       {"subject", suspect.subject},
                       {"author", suspect.author},
                       {"undone", suspect.undone},
                       {"trouble", suspect.trouble}});
  }
  Json kernels = Json::array();
  for (const CaseVerdict& kernel : finding.kernels) {
    if (kernel.old_kernel != kernel.new_kernel) kernels.push_back(verdict_row(kernel));
  }
  const Json cases = case_rows(finding.changes, bisection);
  return {{"commits", commits},
          {"cost_ratio", cases.front().at("cost_ratio")},
          {"interval", cases.front().at("interval")},
          {"from", finding.from},
          {"to", finding.to},
          {"merge", finding.merge.empty() ? Json() : Json(finding.merge)},
          {"details", details},
          {"cases", cases},
          {"kernels", kernels}};
}

const char* list_for(Finding::Kind kind) {
  if (kind == Finding::Kind::step) return "culprits";
  return kind == Finding::Kind::creep ? "creeps" : "unsettled";
}

Json stored(const CaseChange& change) {
  return {{"name", change.name},     {"verdict", to_string(change.verdict)},
          {"size", change.size},     {"low", change.low},
          {"high", change.high},     {"threshold", change.threshold},
          {"reason", change.reason}, {"failed_at", change.failed_at}};
}

Verdict read_verdict(const JsonReader& in, const std::string& path) {
  auto verdict = Verdict::failed;
  while (to_string(verdict) != in.words(path)) {
    in.require(verdict != Verdict::skipped, path + " is no verdict");
    verdict = static_cast<Verdict>(static_cast<int>(verdict) + 1);
  }
  return verdict;
}

Reading read_reading(const JsonReader& in, const std::string& path) {
  Reading reading{{}, in.get<double>(path + "/budget"), in.get<bool>(path + "/open")};
  for (const std::string& change : in.elements(path + "/shifts")) {
    const auto number = [&](const char* field) { return in.get<double>(change + field); };
    reading.changes.push_back({in.words(change + "/name"), read_verdict(in, change + "/verdict"),
                               number("/size"), number("/low"), number("/high"),
                               number("/threshold"), in.words(change + "/reason"),
                               in.words(change + "/failed_at")});
  }
  in.require(!reading.changes.empty(), path + " has no shifts");
  return reading;
}

}  // namespace

std::string bisection_to_json(const Bisection& bisection) {
  Json json = new_document("lockstep-bisect", result_format_version);
  json["verdict"] = to_string(plain_verdict(bisection.verdict, bisection));
  for (const char* list : {"culprits", "creeps", "unsettled"}) json[list] = Json::array();
  for (const Finding& finding : bisection.findings) {
    json[list_for(finding.kind)].push_back(finding_row(finding, bisection));
  }
  json["path"] = Json::array();
  for (const auto& [question, change, from, to] : bisection.path) {
    json["path"].push_back(case_row(change, bisection));
    json["path"].back().update({{"purpose", to_string(question.purpose)},
                                {"from", question.from},
                                {"to", question.to},
                                {"from_place", or_null(from)},
                                {"to_place", or_null(to)}});
  }
  json["good"] = bisection.good.id;
  json["bad"] = bisection.bad.id;
  json["cases"] = case_rows(bisection.ends, bisection);
  json["to_build"] = bisection.wanted;
  json["to_install"] = bisection.to_install.empty() ? Json() : Json(bisection.to_install);
  json["builds"] = bisection.builds;
  json["comparisons"] = bisection.comparisons;
  json["timed"] = bisection.timed;
  json["state"] = bisection.state_file;
  json["notes"] = bisection.notes;
  return to_text(json) + "\n";
}

std::string bisect_state_to_json(const BisectState& state) {
  Json json = new_document(state_format, bisect_state_format_version);
  json["identity"] = state.identity;
  json["finished"] = state.finished;
  json["troubles"] = state.troubles;
  json["middles"] = state.middles;
  json["wanted"] = state.wanted;
  json["readings"] = Json::array();
  for (const auto& [question, reading] : state.readings) {
    Json changes = Json::array();
    for (const CaseChange& change : reading.changes) changes.push_back(stored(change));
    json["readings"].push_back({{"question", question},
                                {"budget", reading.budget},
                                {"open", reading.open},
                                {"shifts", changes}});
  }
  json["visits"] = Json::array();
  for (const Visit& visit : state.visits) {
    json["visits"].push_back({{"id", visit.id},
                              {"hardware", visit.hardware},
                              {"software", visit.software},
                              {"seconds", visit.seconds}});
  }
  return to_text(json) + "\n";
}

BisectState bisect_state_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the bisect state " + file_name, "Delete it to start again.");
  in.version(state_format, bisect_state_format_version);
  BisectState state;
  state.identity = in.words("/identity");
  state.finished = in.get<bool>("/finished");
  state.troubles = in.get<Properties>("/troubles");
  state.middles = in.get<Properties>("/middles");
  state.wanted = in.get<std::vector<std::string>>("/wanted");
  for (const std::string& path : in.elements("/readings")) {
    state.readings[in.words(path + "/question")] = read_reading(in, path);
  }
  for (const std::string& path : in.elements("/visits")) {
    state.visits.push_back({in.words(path + "/id"), in.words(path + "/hardware"),
                            in.words(path + "/software"),
                            in.get<std::map<std::string, double>>(path + "/seconds")});
    for (const auto& time : state.visits.back().seconds) {
      in.require(time.second > 0, path + "/seconds must hold positive numbers");
    }
  }
  return state;
}

}  // namespace lockstep
