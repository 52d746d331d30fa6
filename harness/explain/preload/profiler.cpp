// This library is preloaded into the launches that explain a change. It samples and counts while a
// case's clock runs.

#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "explain/preload/calls.hpp"
#include "explain/preload/sampler.hpp"
#include "side/preload/kernel_timer_report.hpp"
#include "worker/profiler.hpp"

namespace lockstep::profiler {
namespace {

using Command = worker::Profiler::Command;

const kokkos_tools::Tool* kokkos = nullptr;  ///< If Kokkos has loaded the kernel timer.
int turn = 0;  ///< This is the command that began it, or 0 between turns.
bool is_running = false;

[[gnu::tls_model("initial-exec")]] thread_local bool follows_benchmark_timer = false;
kokkos_tools::Total page_faults;
kokkos_tools::Total system_time;

bool counts() {
  return (turn & Command::with_counts) != 0;
}

void count(bool on) {
  count_calls(on);
  if (kokkos != nullptr) *kokkos->is_counting = on;
}

void add_usage(std::int64_t sign) {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  page_faults.count += sign * (usage.ru_minflt + usage.ru_majflt);
  system_time.nanoseconds +=
      sign * (usage.ru_stime.tv_sec * 1'000'000'000 + usage.ru_stime.tv_usec * 1000);
}

void run_clock(bool on) {
  if (turn == 0 || on == is_running) return;
  is_running = on;
  sampler::record(false);
  if (counts()) add_usage(on ? -1 : 1);
  count(on && counts());
  sampler::record(on);
}

void prepare() {
  kokkos = static_cast<const kokkos_tools::Tool*>(::dlsym(RTLD_DEFAULT, "lockstep_kokkos_tool"));
  if (kokkos != nullptr) kokkos->start_afresh();
  sampler::prepare(kokkos == nullptr ? nullptr : kokkos->label);
}

const char* report() {
  static std::string text;
  text = sampler::report() + report_calls() + kokkos_tools::line_for("faults/", page_faults) +
         kokkos_tools::line_for("system/", system_time) +
         (kokkos == nullptr ? "" : kokkos->report());
  return text.c_str();
}

/// It is set in a program that has no worker to give the commands.
const char* own_folder = nullptr;

[[gnu::constructor]] void look_for_folder() {
  own_folder = std::getenv(worker::Profiler::folder_variable);
  follows_benchmark_timer = own_folder != nullptr;
}

void leave_report() {
  follows_benchmark_timer = false;
  run_clock(false);
  sampler::disarm();
  std::ofstream(std::string(own_folder) + "/" + std::to_string(::getpid()) +
                worker::Profiler::extension)
      << report();
}

/// It is called before each start of the timer. The sampler waits for the second, as only then is
/// it known which threads work.
void begin_by_itself() {
  static int starts = 0;
  follows_benchmark_timer = false;  // The sampler reads that clock too.
  if (++starts == 1) {
    prepare();
    std::atexit(leave_report);
    turn = Command::begin_turn |
           (std::getenv(worker::Profiler::counts_variable) == nullptr ? 0 : Command::with_counts);
  } else if (starts == 2) {
    sampler::arm();
  }
  follows_benchmark_timer = true;
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

const char* lockstep_profiler(int command) {
  switch (command & 0xFF) {
    case Command::prepare:
      prepare();
      break;
    case Command::begin_turn:
      turn = command;
      sampler::arm();
      follows_benchmark_timer = (command & Command::by_benchmark_timer) != 0;
      break;
    case Command::end_turn:
      follows_benchmark_timer = false;
      run_clock(false);
      sampler::disarm();
      turn = 0;
      break;
    case Command::start_clock:
      run_clock(true);
      break;
    case Command::stop_counts:
      count(false);
      break;
    case Command::stop_clock:
      run_clock(false);
      break;
    case Command::report:
      return report();
    default:
      break;
  }
  return "";
}

/// Google Benchmark reads the CPU time whenever it starts or stops its timer, and at no other time.
/// That is how a plain loop is told from its set-up and its pauses.
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const bool is_timer = follows_benchmark_timer &&
                        (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID);
  const bool starts = is_timer && !is_running;
  if (starts && own_folder != nullptr) begin_by_itself();
  if (is_timer && !starts) run_clock(false);
  const int result = read_clock(clock, time);
  if (starts) run_clock(true);
  return result;
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(misc-use-internal-linkage,readability-inconsistent-declaration-parameter-name)

}  // namespace lockstep::profiler
