// A Kokkos Tools library that adds up the time of each labelled kernel and region. Kokkos fences
// before it calls these hooks, so the host's clock is right for a GPU too.

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "measure/preload/kernel_timer_report.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Totals = std::map<std::string, std::chrono::nanoseconds, std::less<>>;

struct Timing {
  std::chrono::nanoseconds* total;
  Clock::time_point start;
};

struct Timer {
  std::mutex mutex;
  Totals kernels;
  Totals regions;
  std::map<std::uint64_t, Timing> open_kernels;
  std::uint64_t launches = 0;
  std::FILE* report = nullptr;
};

/// Never destroyed, as a program may finalize Kokkos while it exits.
Timer& timer() {
  static auto* const instance = new Timer;
  return *instance;
}

std::vector<Timing>& open_regions() {
  thread_local auto* const stack = new std::vector<Timing>;
  return *stack;
}

std::chrono::nanoseconds& total_of(Totals& totals, std::string_view label) {
  const auto known = totals.find(label);
  return known == totals.end() ? totals[std::string(label)] : known->second;
}

void begin_kernel(const char* label, std::uint64_t* id) {
  const std::scoped_lock lock(timer().mutex);
  *id = timer().launches++;
  Timing& timing = timer().open_kernels[*id];
  timing = {&total_of(timer().kernels, label), Clock::now()};
}

void end_kernel(std::uint64_t id) {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(timer().mutex);
  if (const auto open = timer().open_kernels.extract(id)) {
    *open.mapped().total += now - open.mapped().start;
  }
}

void write_totals(const char* kind, const Totals& totals) {
  for (const auto& [label, total] : totals) {
    std::string line = std::to_string(total.count()) + " " + kind + "/" + label;
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' '; }, ' ');
    std::fprintf(timer().report, "%s\n", line.c_str());
  }
}

}  // namespace

extern "C" {

void kokkosp_init_library(int /*position*/, std::uint64_t /*version*/, std::uint32_t /*devices*/,
                          void* /*device_facts*/) {
  const char* folder = std::getenv(lockstep::kokkos_tools::folder_variable);
  timer().report = stderr;
  if (folder == nullptr) return;
  std::string path = std::string(folder) + "/XXXXXX";
  timer().report = ::fdopen(::mkstemp(path.data()), "w");
  if (timer().report != nullptr) return;
  // Or the ranks that do report would be taken for all.
  std::perror(("lockstep: cannot write the kernels' times to " + std::string(folder)).c_str());
  std::_Exit(1);
}

void kokkosp_finalize_library() {
  write_totals("kernel", timer().kernels);
  write_totals("region", timer().regions);
  std::fprintf(timer().report, "%s\n", lockstep::kokkos_tools::last_line);
  std::fflush(timer().report);
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/, std::uint64_t* id) {
  begin_kernel(label, id);
}

void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t /*device*/, std::uint64_t* id) {
  begin_kernel(label, id);
}

void kokkosp_begin_parallel_scan(const char* label, std::uint32_t /*device*/, std::uint64_t* id) {
  begin_kernel(label, id);
}

void kokkosp_end_parallel_for(std::uint64_t id) {
  end_kernel(id);
}

void kokkosp_end_parallel_reduce(std::uint64_t id) {
  end_kernel(id);
}

void kokkosp_end_parallel_scan(std::uint64_t id) {
  end_kernel(id);
}

void kokkosp_push_profile_region(const char* label) {
  const std::scoped_lock lock(timer().mutex);
  open_regions().push_back({&total_of(timer().regions, label), Clock::now()});
}

void kokkosp_pop_profile_region() {
  const Clock::time_point now = Clock::now();
  const std::scoped_lock lock(timer().mutex);
  if (open_regions().empty()) return;
  *open_regions().back().total += now - open_regions().back().start;
  open_regions().pop_back();
}

}  // extern "C"
