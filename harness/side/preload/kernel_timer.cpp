// This is a Kokkos Tools library that counts and times kernels, regions, deep copies and fences.
// Kokkos fences before it calls a kernel's hooks, so the host's clock is right for a GPU too.

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "side/preload/kernel_timer_report.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using lockstep::kokkos_tools::Total;

struct Entry {
  std::string name;
  Total total{};
};

using Entries = std::map<std::string, Entry, std::less<>>;  ///< They go by label.

struct Timing {
  Entry* entry;  ///< It is null if its time is part of another's.
  Clock::time_point start;
  std::int64_t in_kernels = 0;
};

struct Timer {
  std::mutex mutex;
  Entries kernels;
  Entries regions;
  Entry copies{"copy/"};
  Entry fences{"fence/"};
  Entry allocations{"allocation/"};
  std::FILE* report = nullptr;
};

std::atomic<bool> is_counting = true;
std::atomic<const char*> running_label = nullptr;

/// It is never destroyed, as a program may finalize Kokkos while it exits.
Timer& timer() {
  static auto* const instance = new Timer;
  return *instance;
}

struct ThreadState {
  std::vector<Timing> regions;
  std::vector<Timing> events;
  std::string last_fence;
  std::uint32_t last_fence_device = 0;
};

ThreadState& this_thread() {
  thread_local auto* const state = new ThreadState;
  return *state;
}

Entry& entry_of(Entries& entries, const char* kind, std::string_view label) {
  const std::scoped_lock lock(timer().mutex);
  const auto known = entries.find(label);
  if (known != entries.end()) return known->second;
  return entries[std::string(label)] = {kind + std::string(label)};
}

void add(Entry& entry, const Total& more) {
  if (!is_counting) return;
  const std::scoped_lock lock(timer().mutex);
  entry.total.nanoseconds += more.nanoseconds;
  entry.total.count += more.count;
  entry.total.bytes += more.bytes;
}

std::int64_t nanoseconds_since(Clock::time_point start) {
  return std::chrono::nanoseconds(Clock::now() - start).count();
}

void begin_event(Entry* entry) {
  std::vector<Timing>& events = this_thread().events;
  if (events.empty() && entry != nullptr) running_label = entry->name.c_str();
  events.push_back({entry, Clock::now()});
}

/// A copy's time leaves out the kernels that it launches, which have their own.
void end_event() {
  std::vector<Timing>& events = this_thread().events;
  if (events.empty()) return;
  const Timing timing = events.back();
  const std::int64_t nanoseconds = nanoseconds_since(timing.start);
  events.pop_back();
  if (events.empty()) running_label = nullptr;
  if (timing.entry == nullptr) return;
  add(*timing.entry, {nanoseconds - timing.in_kernels});
  if (!events.empty() && events.back().entry == &timer().copies)
    events.back().in_kernels += nanoseconds;
}

void begin_kernel(const char* label) {
  Entry& entry = entry_of(timer().kernels, "kernel/", label);
  add(entry, {0, 1});
  begin_event(&entry);
}

/// Kokkos::fence() is reported once for each back end, and counts once.
bool repeats_last_fence(std::string_view name, std::uint32_t device) {
  ThreadState& own = this_thread();
  if (own.last_fence == name && own.last_fence_device != device) return true;
  own.last_fence = name;
  own.last_fence_device = device;
  return false;
}

template <class SoloRun>
void for_each_entry(const SoloRun& visit) {
  const std::scoped_lock lock(timer().mutex);
  for (Entries* entries : {&timer().kernels, &timer().regions}) {
    for (auto& entry : *entries) visit(entry.second);
  }
  for (Entry* entry : {&timer().copies, &timer().fences, &timer().allocations}) visit(*entry);
}

void start_afresh() {
  is_counting = false;
  for_each_entry([](Entry& entry) { entry.total = {}; });
}

std::string report() {
  std::string lines;
  for_each_entry([&](const Entry& entry) {
    if (entry.total.count > 0) lines += line_for(entry.name, entry.total);
  });
  return lines;
}

/// This is Kokkos's handle of a memory space.
struct Space {
  std::array<char, 64> name;
};

}  // namespace

extern "C" {

extern const lockstep::kokkos_tools::Tool lockstep_kokkos_tool = {&is_counting, &running_label,
                                                                  start_afresh, report};

void kokkosp_init_library(int /*position*/, std::uint64_t /*version*/, std::uint32_t /*devices*/,
                          void* /*device_facts*/) {
  const char* folder = std::getenv(lockstep::kokkos_tools::folder_variable);
  if (folder == nullptr) return;
  std::string path = std::string(folder) + "/XXXXXX";
  timer().report = ::fdopen(::mkstemp(path.data()), "w");
  if (timer().report != nullptr) return;
  // Otherwise the ranks that do report would be taken for all.
  std::perror(("lockstep: cannot write the kernels' times to " + std::string(folder)).c_str());
  std::_Exit(1);
}

void kokkosp_finalize_library() {
  if (timer().report == nullptr) return;
  std::fputs((report() + lockstep::kokkos_tools::last_line + "\n").c_str(), timer().report);
  std::fflush(timer().report);
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/,
                                std::uint64_t* /*id*/) {
  begin_kernel(label);
}

void kokkosp_end_parallel_for(std::uint64_t /*id*/) {
  end_event();
}

void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t /*device*/,
                                   std::uint64_t* /*id*/) {
  begin_kernel(label);
}

void kokkosp_end_parallel_reduce(std::uint64_t /*id*/) {
  end_event();
}

void kokkosp_begin_parallel_scan(const char* label, std::uint32_t /*device*/,
                                 std::uint64_t* /*id*/) {
  begin_kernel(label);
}

void kokkosp_end_parallel_scan(std::uint64_t /*id*/) {
  end_event();
}

void kokkosp_begin_deep_copy(Space /*to*/, const char* /*to_label*/, const void* /*to_data*/,
                             Space /*from*/, const char* /*from_label*/, const void* /*from_data*/,
                             std::uint64_t bytes) {
  add(timer().copies, {0, 1, static_cast<std::int64_t>(bytes)});
  begin_event(&timer().copies);
}

void kokkosp_end_deep_copy() {
  end_event();
}

/// Those within a kernel or a copy are part of it, and some are only there because a tool is.
void kokkosp_begin_fence(const char* name, std::uint32_t device, std::uint64_t* /*id*/) {
  const bool is_own =
      this_thread().events.empty() && !std::string_view(name).starts_with("Kokkos::Tools::");
  if (is_own && !repeats_last_fence(name, device)) add(timer().fences, {0, 1});
  begin_event(is_own ? &timer().fences : nullptr);
}

void kokkosp_end_fence(std::uint64_t /*id*/) {
  end_event();
}

void kokkosp_allocate_data(Space /*space*/, const char* /*label*/, const void* /*data*/,
                           std::uint64_t bytes) {
  add(timer().allocations, {0, 1, static_cast<std::int64_t>(bytes)});
}

void kokkosp_push_profile_region(const char* label) {
  this_thread().regions.push_back({&entry_of(timer().regions, "region/", label), Clock::now()});
}

void kokkosp_pop_profile_region() {
  std::vector<Timing>& regions = this_thread().regions;
  if (regions.empty()) return;
  add(*regions.back().entry, {nanoseconds_since(regions.back().start), 1});
  regions.pop_back();
}

}  // extern "C"
