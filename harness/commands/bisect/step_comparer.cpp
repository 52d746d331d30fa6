#include "commands/bisect/step_comparer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.hpp"
#include "commands/running.hpp"
#include "judge/sequential.hpp"

namespace lockstep {
namespace {

std::string digest_of(const Properties& facts) {
  std::string text;
  for (const auto& [name, value] : facts) text += fmt::format("{}={}\n", name, value);
  return digest(text);
}

class StepComparer : public search::RevisionComparer {
 public:
  StepComparer(const BisectState& state, double drift, bool faster, const Settings& settings)
      : state_(state), error_(drift * std::numbers::sqrt2), faster_(faster), settings_(settings) {}

  std::optional<std::string> prepare(const std::string& /*id*/) override { return ""; }

  double resolution() const override { return 3 * error_; }

  Reading answer(const Question& question) override {
    // The figures that led to a suspect cannot also confirm it.
    const std::size_t number = question.purpose == Question::Purpose::confirmation ? 1 : 0;
    if (!state_.visits.empty() && state_.visits.back().id == question.from) {
      visit_to(question.to, number);  // An install in between makes the visits more separate.
    }
    const Visit& from = visit_to(question.from, number);
    const Visit& to = visit_to(question.to, number);
    std::vector<std::string> names = question.cases;
    if (names.empty()) {
      for (const auto& time : from.seconds) names.push_back(time.first);
    }

    Reading reading;
    for (const std::string& name : names) {
      reading.changes.push_back(
          change_of(name, from, to, question.sharing() * static_cast<int>(names.size())));
    }
    std::ranges::stable_sort(reading.changes, {},
                             [](const CaseChange& change) { return -change.size; });
    return reading;
  }

 private:
  const Visit& visit_to(const std::string& id, std::size_t number) const {
    for (const Visit& visit : state_.visits) {
      if (visit.id == id && number-- == 0) return visit;
    }
    throw NeedsInstall{id};
  }

  CaseChange change_of(const std::string& name, const Visit& from, const Visit& to,
                       int tests) const {
    constexpr double as_good_as_normal = 1e6;
    CaseChange change{name, Verdict::failed};
    if (!from.seconds.contains(name) || !to.seconds.contains(name)) {
      change.reason = "it did not run in " + (from.seconds.contains(name) ? to.id : from.id);
      return change;
    }
    const double threshold = settings_.threshold_for(name);
    change.threshold = std::log1p(threshold);
    change.size = std::log(to.seconds.at(name) / from.seconds.at(name)) * (faster_ ? -1 : 1);
    const stats::Judgement judgement =
        stats::judge({change.size, error_, as_good_as_normal}, {threshold, tests}, 1);
    change.verdict = judgement.verdict;
    change.low = std::log(judgement.ratio.low.value());
    change.high = std::log(judgement.ratio.high.value());
    return change;
  }

  const BisectState& state_;
  double error_;
  bool faster_;
  const Settings& settings_;
};

}  // namespace

void visit(const std::string& id, const SearchSpace& space, const Settings& settings,
           BisectState& state, std::vector<std::string>& notes) {
  const std::string remedy = "If it cannot be mended, leave it out with --skip " + shell_quote(id);
  const auto [build, side] = space.prepare(id);
  if (build.state != Build::State::built) throw Error(ExitCode::failed, id + " " + build.trouble);
  Result result;
  try {
    result = run_beside_itself(probe_kept(side, build.worker, settings), settings);
  } catch (const Error& error) {
    throw Error(error.code(), error.full_text(), remedy);
  }

  Visit made{
      id, digest_of(result.fingerprint.hardware), digest_of(result.fingerprint.software), {}};
  for (const CaseResult& row : result.cases) {
    if (row.series.status == Status::measured) made.seconds[row.name] = row.cost.typical;
  }
  if (made.seconds.empty()) {
    throw Error(ExitCode::failed,
                "no case ran in " + id + ": " + result.cases.front().series.reason, remedy);
  }
  for (const Visit& earlier : state.visits) {
    if (earlier.hardware != made.hardware) {
      throw Error(ExitCode::usage, "this is other hardware than " + earlier.id + " was measured on",
                  "Stored figures hold for one machine. Go back to that, or add --restart.");
    }
    if ((earlier.id == id) == (earlier.software == made.software)) continue;
    notes.push_back(fmt::format(
        "Warning: the driver, libraries and settings are {} when {} was measured. Is {} really "
        "installed? If not, install it and give the same command again.",
        earlier.id == id ? "not as they were" : "the same as", earlier.id, id));
    break;
  }
  // Unless it was asked for, a second run in a row corrects the first, and is no second visit.
  if (!state.visits.empty() && state.visits.back().id == id && state.wanted != std::vector{id}) {
    state.visits.pop_back();
  }
  state.visits.push_back(std::move(made));
}

std::unique_ptr<search::RevisionComparer> make_step_comparer(const BisectState& state, double drift,
                                                             bool faster,
                                                             const Settings& settings) {
  return std::make_unique<StepComparer>(state, drift, faster, settings);
}

}  // namespace lockstep
