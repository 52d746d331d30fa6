#include "study/bisect/search.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <iostream>
#include <random>
#include <set>

#include "base/text.hpp"
#include "stats/sequential.hpp"
#include "store/bisect_state.hpp"

namespace lockstep::search {
namespace {

using ::testing::ElementsAre;

/// Commits 0 to 256 with seeded noise in place of a clock, under the real stopping rules.
class Simulation : public RevisionComparer {
 public:
  std::map<std::string, std::map<int, double>> steps;  ///< By case, then by commit.
  std::set<int> broken;
  std::set<int> built;
  double noise = 0.01;
  std::size_t max_rounds = 113;

  explicit Simulation(unsigned seed) : random_(seed) {}

  std::optional<std::string> prepare(const std::string& id) override {
    built.insert(std::stoi(id));
    return broken.contains(std::stoi(id)) ? "did not build" : "";
  }

  QueryResult answer(const Query& query) override {
    QueryResult reading;
    for (const auto& [name, own] : steps) {
      if (!query.cases.empty() && std::ranges::count(query.cases, name) == 0) continue;
      double truth = 0;
      for (const auto& [commit, ratio] : own) {
        if (commit > std::stoi(query.from) && commit <= std::stoi(query.to))
          truth += std::log(ratio);
      }
      reading.changes.push_back(sample(name, truth, query));
    }
    return reading;
  }

  Bisection bisect() {
    SearchRoutes paths{{RevisionList()}};
    for (int i = 0; i <= 256; ++i)
      paths.routes[0].push_back({std::to_string(i), std::to_string(i)});
    BisectState state;
    ComparisonCache cache(
        *this, state, [] {}, 60);
    Bisection bisection;
    find_culprits(paths, cache, bisection);
    return bisection;
  }

 private:
  CaseChange sample(const std::string& name, double truth, const Query& query) {
    std::student_t_distribution heavy_tails(3.0);
    const stats::TestPlan rule{0.02, query.sharing() * static_cast<int>(steps.size())};
    std::vector<double> rounds;
    do {
      rounds.push_back(truth + noise * heavy_tails(random_));
    } while (rounds.size() < max_rounds &&
             !(query.purpose == Query::Purpose::half
                   ? stats::is_placed(rounds, std::expm1(query.boundary), 1)
                   : stats::is_settled(rounds, rule)));
    const auto [verdict, ratio] = stats::judge(rounds, rule);
    return {name,
            verdict,
            std::log(ratio.estimate),
            std::log(ratio.low.value()),
            std::log(ratio.high.value()),
            std::log1p(rule.threshold)};
  }

  std::mt19937 random_;
};

/// "FROM-TO" of each finding of a kind, sorted.
std::set<std::string> found(const Bisection& bisection, Culprit::Kind kind = Culprit::Kind::jump) {
  std::set<std::string> ranges;
  for (const Culprit& finding : bisection.findings) {
    if (finding.kind == kind) ranges.insert(finding.from + "-" + finding.to);
  }
  return ranges;
}

std::string step_at(int commit) {
  return std::to_string(commit - 1) + "-" + std::to_string(commit);
}

TEST(Search, FindsAStepWhereverItIs) {
  for (int guilty = 1; guilty <= 256; ++guilty) {
    Simulation history(guilty);
    history.steps["a"][guilty] = 1.05;
    EXPECT_THAT(found(history.bisect()), ElementsAre(step_at(guilty)));
    EXPECT_LE(history.built.size(), 12);
  }
}

TEST(Search, TooMuchNoiseLeavesItOpenAndKeepsThePromise) {
  int right = 0;
  int wrong = 0;
  int open = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    Simulation history(seed);
    history.steps["a"][100] = 1.05;
    history.noise = 0.05;
    history.max_rounds = 40;
    const Bisection bisection = history.bisect();
    const bool named = found(bisection) == std::set{step_at(100)} &&
                       found(bisection, Culprit::Kind::creep).empty();
    if (bisection.verdict == Verdict::undecided) {
      ++open;
    } else {
      ++(named ? right : wrong);
    }
  }
  std::cout << right << " right, " << open << " open, " << wrong << " wrong\n";
  EXPECT_LE(wrong, 10);
  EXPECT_GT(right, 100);
  EXPECT_GT(open, 100);
}

TEST(Search, StepsOverALongBrokenRunInAFewBuilds) {
  Simulation history(1);
  history.steps["a"][30] = 1.1;
  for (int commit = 90; commit < 170; ++commit) history.broken.insert(commit);
  EXPECT_THAT(found(history.bisect()), ElementsAre(step_at(30)));
  EXPECT_LE(history.built.size(), 16);

  history.steps["a"] = {{100, 1.1}};
  EXPECT_THAT(found(history.bisect()), ElementsAre("89-170"));
}

TEST(Search, EachCaseGetsItsOwnCulprits) {
  Simulation history(2);
  history.steps = {{"a", {{10, 1.3}, {11, 1.1}}}, {"b", {{10, 1.1}, {200, 1.2}}}, {"c", {}}};
  EXPECT_THAT(found(history.bisect()), ElementsAre(step_at(11), step_at(200), step_at(10)));
}

TEST(Search, ACulpritIsShownByTheCaseThatItCostsMost) {
  Simulation history(1);
  history.steps["a"] = {{30, 3}, {200, 1.2}};
  history.steps["b"][200] = 2.5;
  std::vector<std::string> leads;
  const Bisection bisection = history.bisect();
  leads.reserve(bisection.findings.size());
  for (const Culprit& finding : bisection.findings)
    leads.push_back(finding.to + " " + finding.changes.front().name);
  EXPECT_THAT(leads, ElementsAre("30 a", "200 b"));
}

TEST(Search, TellsACreepFromTheStepBesideIt) {
  Simulation history(3);
  history.noise = 0.002;
  for (int commit = 129; commit <= 192; ++commit) history.steps["a"][commit] = 1.0015;
  history.steps["a"][40] = 1.1;
  const Bisection bisection = history.bisect();
  EXPECT_THAT(found(bisection), ElementsAre(step_at(40)));
  EXPECT_THAT(found(bisection, Culprit::Kind::creep), ElementsAre("128-192"));
}

// That file is as a release wrote it, and is never edited.
TEST(BisectState, Format1OpensWhole) {
  const std::string text = read_file(SOURCE_DIR "/tests/unit/bisect_state_format_1.json").value();
  const BisectState state = bisect_state_from_json(text, "old");
  EXPECT_EQ(state.solo_runs.size(), 4);
  EXPECT_EQ(state.problems.at("v2"), "was skipped");
  EXPECT_EQ(bisect_state_to_json(state), text);
  EXPECT_THROW(bisect_state_from_json(replace_all(text, "version\": 1", "version\": 2"), "new"),
               Error);
}

}  // namespace
}  // namespace lockstep::search
