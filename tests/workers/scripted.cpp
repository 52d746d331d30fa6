// A worker whose times and faults are set by its environment, so that tests get sure verdicts.
//
//   CASES     the names of the cases; "alpha beta" by default
//   COST      multiplies the time of those that do not start with beta
//   NOISE     sd of a bias drawn anew for each launch
//   FAULT     what goes wrong, and when; see below
//   REVISION  adds the case "stepped", with this revision
//   OWN_THRESHOLD, OWN_TURN   what "stepped" declares
//   HOARDER   the case that takes 200 MB
//   ODD_CASE  adds a case of this name, blanks and all
//   FAMILY    adds "sized", which has a Complexity

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <lockstep/measure.hpp>
#include <random>
#include <sstream>

namespace {

std::string setting(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : value;
}

[[noreturn]] void crash() {
  std::cerr << "last words\n";
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

[[noreturn]] void hang() {
  std::signal(SIGTERM, SIG_IGN);
  std::ofstream("hanging").put('\n');
  while (true) ::pause();
}

void misbehave(const std::string& moment) {
  const std::string fault = setting("FAULT");
  if (fault == "crash-" + moment) crash();
  if (fault == "hang-" + moment) hang();
  if (fault == "crash-once-" + moment && std::filesystem::create_directory("crashed")) crash();
  if (fault == "exclusive-" + moment) {  // Like a GPU that admits one process.
    static const int device = ::open("device", O_CREAT | O_RDWR, 0600);
    if (::flock(device, LOCK_EX | LOCK_NB) != 0) crash();
  }
}

double launch_bias() {
  std::random_device random;
  return std::exp(std::stod(setting("NOISE", "0")) * std::normal_distribution()(random));
}

void scripted(benchmark::State& state, const std::string& name) {
  static const double bias = launch_bias();
  static int calls = 0;
  static std::string hoard;
  if (name == setting("HOARDER")) hoard.resize(200 << 20, 'x');
  double seconds = 0.01 * bias;
  // NOLINTNEXTLINE(modernize-use-starts-ends-with): some tests compile this as C++17.
  if (name.rfind("beta", 0) != 0) {
    misbehave(++calls < 3 ? "set-up" : "turn");
    seconds *= std::stod(setting("COST", "1"));
    if (setting("FAULT") == "wrong") state.SkipWithError("2 + 2 came out as 5");
  }
  for ([[maybe_unused]] auto _ : state) {
  }
  state.SetIterationTime(seconds * static_cast<double>(state.iterations()));
}

void stepped(benchmark::State& state) {
  if (setting("FAULT") == "skip") throw lockstep::Skip("no flux capacitor here");
  lockstep::MeasureOptions options;
  options.revision = std::stoi(setting("REVISION"));
  options.threshold = std::stod(setting("OWN_THRESHOLD", "0"));
  options.turn_seconds = std::stod(setting("OWN_TURN", "0"));
  lockstep::measure(
      state, [] { ::usleep(100); }, options);
}

void sized(benchmark::State& state) {
  lockstep::measure(state, [] { ::usleep(100); });
}

[[maybe_unused]] const bool registered = [] {
  misbehave("start");
  std::atexit([] { misbehave("exit"); });
  std::istringstream names(setting("CASES", "alpha beta"));
  for (std::string name; names >> name;) {
    // NOLINTNEXTLINE(readability-redundant-string-cstr): Google Benchmark 1.7 needs it.
    benchmark::RegisterBenchmark(name.c_str(), scripted, name)->UseManualTime();
  }
  if (!setting("REVISION").empty()) lockstep::add_case("stepped", stepped);
  if (const std::string name = setting("ODD_CASE"); !name.empty()) {
    // NOLINTNEXTLINE(readability-redundant-string-cstr): Google Benchmark 1.7 needs it.
    benchmark::RegisterBenchmark(name.c_str(), scripted, name)->UseManualTime();
  }
  if (!setting("FAMILY").empty())
    benchmark::RegisterBenchmark("sized", sized)->Arg(1)->Arg(2)->Complexity();
  return true;
}();

}  // namespace
