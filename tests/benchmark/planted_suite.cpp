// A Google Benchmark suite whose true slowdown is known. An iteration is 200 equal pieces of work,
// and a plant adds more of the same.
//
//   CASES       how many there are; they take four kinds of work in turn
//   PLANTS      the percent of extra work in each case from the first, in steps of 0.5
//   ITERATIONS  fixes their number, for a tool that times whole programs
//   MEASURE     if set, the cases use lockstep::measure

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <lockstep/measure.hpp>
#include <numeric>
#include <random>
#include <sstream>
#include <vector>

namespace {

constexpr int pieces = 200;

std::string setting(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : value;
}

void arithmetic() {
  static double x = 0.3;
  for (int i = 0; i < 100; ++i) x = 3.9 * x * (1 - x);
  benchmark::DoNotOptimize(x);
}

/// Through 4 MB, which only the last, shared cache holds.
void stream() {
  constexpr std::size_t window = 1024;
  static std::vector<double> source(256 * window, 1);
  static std::vector<double> target(256 * window, 1);
  static std::size_t begin = 0;
  begin = (begin + window) % source.size();
  for (std::size_t i = begin; i < begin + window; ++i) target[i] = 0.5 * target[i] + source[i];
  benchmark::ClobberMemory();
}

/// Around one random cycle in 128 KB.
void chase() {
  static const std::vector<std::uint32_t> next = [] {
    std::vector<std::uint32_t> order(32768);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    std::vector<std::uint32_t> links(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) links[order[i]] = order[(i + 1) % order.size()];
    return links;
  }();
  static std::uint32_t at = 0;
  for (int i = 0; i < 100; ++i) at = next[at];
  benchmark::DoNotOptimize(at);
}

/// Branches that cannot be predicted.
void sort() {
  static std::minstd_rand random(1);
  std::array<std::uint32_t, 20> keys{};
  for (std::uint32_t& key : keys) key = static_cast<std::uint32_t>(random());
  std::ranges::sort(keys);
  benchmark::DoNotOptimize(keys);
}

void run(benchmark::State& state, void (*piece)(), long count) {
  static const bool measures = !setting("MEASURE").empty();
  const auto step = [&] {
    for (long i = 0; i < count; ++i) piece();
  };
  piece();  // Makes its data.
  if (measures) {
    lockstep::measure(state, step);
  } else {
    for ([[maybe_unused]] auto _ : state) step();
  }
}

[[maybe_unused]] const bool registered = [] {
  const std::array<std::pair<const char*, void (*)()>, 4> kinds = {
      {{"arithmetic", arithmetic}, {"stream", stream}, {"chase", chase}, {"sort", sort}}};
  std::istringstream plants(setting("PLANTS"));
  for (int index = 0; index < std::stoi(setting("CASES", "20")); ++index) {
    double percent = 0;
    plants >> percent;
    const auto& [kind, piece] = kinds[index % kinds.size()];
    const std::string name = "case:" + std::to_string(index) + "/" + kind;
    auto* added = benchmark::RegisterBenchmark(name.c_str(), run, piece,
                                               std::lround(pieces * (1 + percent / 100)));
    if (!setting("ITERATIONS").empty()) added->Iterations(std::stoi(setting("ITERATIONS")));
  }
  return true;
}();

}  // namespace
