#include "study/bisect/solo_run_comparer.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "base/text.hpp"
#include "measure/alone.hpp"
#include "stats/compare.hpp"
#include "study/bisect/live_comparer.hpp"

namespace lockstep {
namespace {

Properties digest_of(const Properties& facts) {
  std::string text;
  for (const auto& [name, value] : facts) text += std::format("{}={}\n", name, value);
  return {{"digest", digest(text)}};
}

class SoloRunComparer : public search::RevisionComparer {
 public:
  SoloRunComparer(const BisectState& state, const BisectRequest& request)
      : state_(state), error_(request.drift * std::numbers::sqrt2), request_(request) {}

  std::optional<std::string> prepare(const std::string& /*id*/) override { return ""; }

  double resolution() const override { return 3 * error_; }

  QueryResult answer(const Query& query) override {
    // The figures that led to a suspect cannot also confirm it.
    const std::size_t number = query.purpose == Query::Purpose::confirmation ? 1 : 0;
    if (!state_.solo_runs.empty() && state_.solo_runs.back().id == query.from) {
      solo_run_of(query.to, number);  // An install in between makes the visits more separate.
    }
    const SoloRun& from = solo_run_of(query.from, number);
    const SoloRun& to = solo_run_of(query.to, number);
    const std::vector<std::string> names =
        query.cases.empty() ? from.run.case_names() : query.cases;
    const judge::Pairing pairing{judge::Pairing::Kind::separate_runs,
                                 query.sharing() * static_cast<int>(names.size()),
                                 {},
                                 error_};
    const Comparison comparison =
        judge::compare((request_.faster ? to : from).run, (request_.faster ? from : to).run,
                       pairing, request_.experiment.rules);

    QueryResult reading;
    for (const std::string& name : names) {
      const Finding* row = find_row(comparison, name, Basis::stored);
      if (row != nullptr && row->ratio) {
        reading.changes.push_back(change_of(*row, "", ""));
      } else {
        reading.changes.push_back({name, Verdict::failed});
        reading.changes.back().reason =
            "it did not run in " + (from.run.find(name) == nullptr ? from.id : to.id);
      }
    }
    std::ranges::stable_sort(reading.changes, {},
                             [](const CaseChange& change) { return -change.size; });
    return reading;
  }

 private:
  const SoloRun& solo_run_of(const std::string& id, std::size_t number) const {
    for (const SoloRun& visit : state_.solo_runs) {
      if (visit.id == id && number-- == 0) return visit;
    }
    throw NeedsInstall{id};
  }

  const BisectState& state_;
  double error_;
  const BisectRequest& request_;
};

}  // namespace

void visit(const std::string& id, const SearchSpace& space, const BisectRequest& request,
           BisectState& state, Notes& notes) {
  const std::string remedy = "If it cannot be mended, leave it out with --skip " + shell_quote(id);
  const SideSpec spec = space.spec_of(id);
  const Build build = build_of(spec);
  if (build.state != Build::State::built) throw Error(ExitCode::failed, id + " " + build.problem);
  Run run;
  try {
    run = run_beside_itself(resolve(spec), request.experiment);
  } catch (const Error& error) {
    throw Error(error.code(), error.full_text(), remedy);
  }

  SoloRun made{id, {}};
  const Fingerprint& print = made.run.fingerprint = {
      digest_of(run.fingerprint.hardware), {}, digest_of(run.fingerprint.software)};
  for (const CaseRun& each : run.cases) {
    if (each.is_measured()) made.run.cases.push_back(case_of_repeats(each.name, {}, each.repeats));
  }
  if (made.run.cases.empty()) {
    throw Error(ExitCode::failed, "no case ran in " + id + ": " + run.cases.front().series.reason,
                remedy);
  }
  for (const SoloRun& earlier : state.solo_runs) {
    if (earlier.run.fingerprint.hardware != print.hardware) {
      throw Error(ExitCode::usage, "this is other hardware than " + earlier.id + " was measured on",
                  "Stored figures hold for one machine. Go back to that, or add --restart.");
    }
    if ((earlier.id == id) == (earlier.run.fingerprint.software == print.software)) continue;
    notes.push_back(warning(
        std::format("the driver, libraries and settings are {} when {} was measured. Is {} really "
                    "installed? If not, install it and give the same command again.",
                    earlier.id == id ? "not as they were" : "the same as", earlier.id, id)));
    break;
  }
  // Unless it was asked for, a second run in a row corrects the first, and is no second visit.
  if (!state.solo_runs.empty() && state.solo_runs.back().id == id &&
      state.wanted != std::vector{id}) {
    state.solo_runs.pop_back();
  }
  state.solo_runs.push_back(std::move(made));
}

std::unique_ptr<search::RevisionComparer> make_solo_run_comparer(const BisectState& state,
                                                                 const BisectRequest& request) {
  return std::make_unique<SoloRunComparer>(state, request);
}

}  // namespace lockstep
