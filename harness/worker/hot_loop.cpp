#include "worker/hot_loop.hpp"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <set>
#include <span>

#include "base/signal_context.hpp"
#include "worker/cpu_meter.hpp"

namespace lockstep::worker {
namespace {

struct ThreadState {
  std::uintptr_t address = 0;
  std::array<std::uintptr_t, 32> registers{};
};

// The signal handler writes them.
std::array<ThreadState, 16> sampled_states;
std::atomic<std::size_t> states_sampled = 0;

constexpr itimerspec sampling_period{{0, 300'000}, {0, 300'000}};
constexpr int from_wall_clock = 1;

void sample_state(int /*signal*/, siginfo_t* origin, void* interrupted) {
  // A late signal shows only where the thread had lost its CPU.
  if (origin->si_value.sival_int == from_wall_clock && origin->si_overrun > 0) return;
  if (states_sampled == sampled_states.size()) return;
  const ucontext_t& context = *static_cast<ucontext_t*>(interrupted);
  ThreadState& state = sampled_states[states_sampled];
  state.address = interrupted_address(context);
  std::ranges::copy(registers_of(context), state.registers.begin());
  ++states_sampled;
}

/// Gives the samples of the small loop that has the most, by address, unless those are too few.
std::vector<ThreadState> states_in_hot_loop() {
  constexpr std::ptrdiff_t fewest = 4;
  std::vector<ThreadState> all(sampled_states.begin(), sampled_states.begin() + states_sampled);
  std::ranges::sort(all, {}, &ThreadState::address);
  std::vector<ThreadState> most;
  for (auto first = all.begin(); first != all.end(); ++first) {
    const auto end =
        std::ranges::lower_bound(all, first->address + bytes_a_set, {}, &ThreadState::address);
    if (end - first >= std::max(fewest, std::ssize(most))) most.assign(first, end);
  }
  return most;
}

/// A register that is the same in most samples holds the start or the end of an array.
std::vector<std::uint64_t> heap_pointers_in(const std::vector<ThreadState>& states) {
  constexpr std::uintptr_t reach = 64 << 20;
  const auto end_of_heap = reinterpret_cast<std::uintptr_t>(::sbrk(0));
  std::set<std::uint64_t> pointers;
  for (const ThreadState& state : states) {
    for (std::size_t i = 0; i < state.registers.size(); ++i) {
      const std::uintptr_t value = state.registers[i];
      const auto has_it = [&](const ThreadState& each) {
        return (each.registers[i] - value) % bytes_a_page == 0;
      };
      if (value > end_of_heap - std::min(reach, end_of_heap / 2) && value < end_of_heap + reach &&
          2 * std::ranges::count_if(states, has_it) > std::ssize(states))
        pointers.insert(value);
    }
  }
  return {pointers.begin(), pointers.end()};
}

int copy_code(dl_phdr_info* module, std::size_t /*size*/, void* result) {
  HotLoop& loop = *static_cast<HotLoop*>(result);
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    const auto holds = [&](std::uintptr_t address) {
      return address - (module->dlpi_addr + segment.p_vaddr) < segment.p_memsz;
    };
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_R) == 0 || !holds(loop.address))
      continue;
    for (auto at = loop.address - HotLoop::radius; at < loop.address + HotLoop::radius; ++at) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      loop.code.push_back(holds(at) ? *reinterpret_cast<const std::uint8_t*>(at) : 0);
    }
    return 1;
  }
  return 0;
}

}  // namespace

HotLoopSampler::HotLoopSampler()
    : cpu_timer_(CLOCK_THREAD_CPUTIME_ID, SIGVTALRM, this_thread_id()),
      wall_timer_(CLOCK_MONOTONIC, SIGVTALRM, this_thread_id(), from_wall_clock),
      cpu_seconds_at_start_(seconds_on(CLOCK_THREAD_CPUTIME_ID)) {
  states_sampled = 0;
  handle_timer_signal(SIGVTALRM, sample_state);
  cpu_timer_.set(sampling_period);
}

void HotLoopSampler::begin_turn() {
  constexpr double longest_tick = 0.01;
  const double worked = seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_seconds_at_start_;
  sleeps_before_turn_ = sleeps_of_this_thread();
  if (!has_slept_ && worked > longest_tick * static_cast<double>(states_sampled + 1) &&
      needs_more())
    wall_timer_.set(sampling_period);
}

void HotLoopSampler::end_turn() {
  wall_timer_.set({});
  has_slept_ = sleeps_of_this_thread() > sleeps_before_turn_;
}

bool HotLoopSampler::needs_more() const {
  return cpu_timer_.exists() && states_sampled < sampled_states.size() &&
         states_in_hot_loop().empty();
}

HotLoop HotLoopSampler::hot_loop() {
  const std::vector<ThreadState> states = states_in_hot_loop();
  if (states.empty()) return {};
  HotLoop loop{states[states.size() / 2].address, {}, heap_pointers_in(states)};
  ::dl_iterate_phdr(copy_code, &loop);
  return loop;
}

}  // namespace lockstep::worker
