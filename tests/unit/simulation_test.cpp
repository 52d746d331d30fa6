// Tests the promise on false alarms, by running the sequential test on seeded noise.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <print>
#include <random>

#include "stats/round_cost.hpp"
#include "stats/sequential.hpp"

namespace lockstep::stats {
namespace {

using Random = std::mt19937_64;

/// One round's log ratio for unchanged code.
using Noise = std::function<double(Random&, int round)>;

double normal(Random& random) {
  return std::normal_distribution()(random);
}

/// A side is only ever slowed, mostly a little.
double skewed(Random& random, int /*round*/) {
  const double one_side = std::exp(normal(random));
  return 0.008 * (one_side - std::exp(normal(random)));
}

double heavy_tailed(Random& random, int /*round*/) {
  return 0.008 * std::student_t_distribution(1.5)(random);
}

/// The machine slows down steadily, so the side that goes second loses; and it grows noisier.
double drifting(Random& random, int round) {
  const double second = random() % 2 == 0 ? 0.01 : -0.01;
  return second + 0.004 * (1 + 0.2 * round) * normal(random);
}

/// So wide that no case is settled early, and the threshold protects nothing.
double overwhelming(Random& random, int /*round*/) {
  return 0.3 * normal(random);
}

Judgement run_case(const Noise& noise, Random& random, double slowdown, int cases, int budget) {
  const TestPlan rule{0.02, cases};
  std::vector<double> ratios;
  do {
    ratios.push_back(std::log1p(slowdown) + noise(random, static_cast<int>(ratios.size())));
  } while (!is_settled(ratios, rule) && std::ssize(ratios) < budget);
  return judge(ratios, rule);
}

double false_alarms(const Noise& noise, int cases, int suites) {
  Random random(cases);
  int alarms = 0;
  for (int suite = 0; suite < suites; ++suite) {
    bool alarm = false;
    for (int i = 0; i < cases; ++i) {
      alarm = run_case(noise, random, 0, cases, 33).verdict == Verdict::slower || alarm;
    }
    alarms += alarm ? 1 : 0;
  }
  std::println("{:3} cases: {} false alarms in {} suites", cases, alarms, suites);
  return 1.0 * alarms / suites;
}

void expect_promise_kept(const Noise& noise) {
  EXPECT_LE(false_alarms(noise, 1, 5000), 0.01);
  EXPECT_LE(false_alarms(noise, 20, 1000), 0.01);
  EXPECT_LE(false_alarms(noise, 500, 200), 0.01);
}

void expect_three_percent_found(const Noise& noise) {
  constexpr int runs = 1000;
  Random random(3);
  int found = 0;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    const Judgement judgement = run_case(noise, random, 0.03, 20, 56);
    found += judgement.verdict == Verdict::slower ? 1 : 0;
    covered += *judgement.ratio.low <= 1.03 && 1.03 <= *judgement.ratio.high ? 1 : 0;
  }
  std::println("3% found in {} of {} runs; the interval held it in {}", found, runs, covered);
  EXPECT_GE(found, 0.95 * runs);
  EXPECT_GE(covered, 0.95 * runs);
}

TEST(Promise, HoldsUnderSkewedNoise) {
  expect_promise_kept(skewed);
  expect_three_percent_found(skewed);
}

TEST(Promise, HoldsUnderHeavyTails) {
  expect_promise_kept(heavy_tailed);
  expect_three_percent_found(heavy_tailed);
}

TEST(Promise, HoldsUnderDrift) {
  expect_promise_kept(drifting);
}

TEST(Promise, HoldsUnderOverwhelmingNoise) {
  expect_promise_kept(overwhelming);
}

/// From lines of "round,turn,a_microseconds,b_microseconds".
std::vector<double> recorded_log_ratios(const std::string& path) {
  std::map<int, std::array<Turns, 2>> rounds;
  std::ifstream file(path);
  std::string heading;
  std::getline(file, heading);
  int round = 0;
  int turn = 0;
  std::array<double, 2> times{};
  for (char comma = 0; file >> round >> comma >> turn >> comma >> times[0] >> comma >> times[1];) {
    for (const int side : {0, 1}) rounds[round][side].push_back({{"step", {1, times[side], {}}}});
  }
  std::vector<double> ratios;
  ratios.reserve(rounds.size());
  for (const auto& [number, sides] : rounds) {
    ratios.push_back(
        std::log(round_cost(sides[0], sides[1]).typical / round_cost(sides[0], sides[0]).typical));
  }
  return ratios;
}

TEST(Promise, HoldsOnRecordedNoise) {
  if (std::string_view(NOISE_SAMPLES).empty()) GTEST_SKIP() << "LOCKSTEP_NOISE_SAMPLES is not set";
  for (const char* name : {"/idle.csv", "/busy.csv"}) {
    const std::vector<double> ratios = recorded_log_ratios(std::string(NOISE_SAMPLES) + name);
    ASSERT_GE(ratios.size(), 20);
    const Noise noise = [&](Random& random, int) { return ratios[random() % ratios.size()]; };
    expect_promise_kept(noise);
    expect_three_percent_found(noise);
  }
}

}  // namespace
}  // namespace lockstep::stats
