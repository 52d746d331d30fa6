#include "explain/preload/sampler.hpp"

#include <dlfcn.h>
#include <link.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <map>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "base/signal_context.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "base/thread_timer.hpp"
#include "explain/preload/calls.hpp"

namespace lockstep::profiler::sampler {
namespace {

constexpr std::size_t most_threads = 8;
constexpr std::size_t max_samples = 1U << 16U;
constexpr int deepest_stack = 32;

struct Module {
  std::uintptr_t begin;
  std::uintptr_t end;
  /// Says whether this is the C or C++ library. Only its entry points mean anything to a user.
  bool is_runtime;
  bool may_hold_unwinders_lock;
};

struct Stack {
  std::uintptr_t leaf = 0;
  std::uintptr_t parent = 0;
  std::uintptr_t entry = 0;  ///< This is the last frame in the leaf's library, or in the runtime.
  std::uintptr_t outer = 0;  ///< This says what called that.
  std::uintptr_t call = 0;   ///< Each of these two points to a name.
  std::uintptr_t label = 0;
  int thread = 0;

  auto operator<=>(const Stack&) const = default;
};

struct Thread {
  ThreadTimer timer;
  std::int64_t cpu_time = 0;  ///< It is as of its last sample.
};

/// It varies, so that no step keeps time with it. Processes that start together draw the same.
std::int64_t draw_period() {
  std::mt19937_64 random(static_cast<std::uint64_t>(std::time(nullptr)));
  return std::uniform_int_distribution(170'000, 230'000)(random);
}

struct State {
  std::vector<Module> modules;
  std::map<int, std::int64_t> cpu_times;  ///< By thread id, when the case was set up.
  std::vector<Thread> threads;
  std::vector<std::pair<Stack, std::int64_t>> samples{max_samples};
  std::atomic<std::size_t> taken = 0;
  const std::atomic<const char*>* label = nullptr;
  std::int64_t period = draw_period();
};

State* state = nullptr;  ///< It is never destroyed, as a signal may come late.
std::atomic<bool> recording = false;

std::int64_t nanoseconds_of(clockid_t clock) {
  timespec time{};
  read_clock(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::map<int, std::int64_t> cpu_times_of_threads() {
  std::map<int, std::int64_t> times;
  for (const fs::path& task : folder_entries("/proc/self/task")) {
    const int id = std::stoi(task.filename());
    times[id] =
        nanoseconds_of(~id * 8 + 6);  // The clock's number is as pthread_getcpuclockid makes it.
  }
  return times;
}

int add_module(dl_phdr_info* loaded, std::size_t /*size*/, void* /*unused*/) {
  const std::string name = fs::path(loaded->dlpi_name).filename();
  const bool is_runtime =
      std::ranges::any_of(std::array{"libc.", "libm.", "libmvec.", "libpthread", "libstdc++",
                                     "libc++", "libgcc", "ld-", "linux-vdso", "liblockstep-"},
                          [&](const char* start) { return name.starts_with(start); });
  // Before glibc 2.35, which has _dl_find_object, the unwinder takes the loader's lock.
  const bool may_hold_lock =
      ::dlsym(RTLD_DEFAULT, "_dl_find_object") == nullptr &&
      std::ranges::any_of(std::array{"libpthread", "libgcc", "ld-"},
                          [&](const char* start) { return name.starts_with(start); });
  for (const ElfW(Phdr) & segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
    const std::uintptr_t begin = loaded->dlpi_addr + segment.p_vaddr;
    state->modules.push_back({begin, begin + segment.p_memsz, is_runtime, may_hold_lock});
  }
  return 0;
}

const Module* module_of(std::uintptr_t address) {
  for (const Module& module : state->modules) {
    if (address >= module.begin && address < module.end) return &module;
  }
  return nullptr;
}

struct Walk {
  Stack stack;
  const Module* home = nullptr;
  int depth = 0;
};

_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* argument) {
  auto& [stack, home, depth] = *static_cast<Walk*>(argument);
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
  if (stack.leaf == 0) {
    if (was_interrupted == 0) return _URC_NO_REASON;  // The thread is still in the handler.
    stack.leaf = stack.entry = address;
    home = module_of(address);
    return _URC_NO_REASON;
  }
  if (++depth == 1) stack.parent = address - 1;
  const Module* module = module_of(address);
  const bool is_within = module != nullptr && home != nullptr &&
                         module != &state->modules.front() &&
                         (home->is_runtime ? module->is_runtime : module == home);
  (is_within ? stack.entry : stack.outer) = address - 1;
  return is_within && depth < deepest_stack ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void take_sample(int /*signal*/, siginfo_t* signal, void* context) {
  if (!recording || signal->si_code != SI_TIMER) return;
  const int error = errno;
  Walk walk;
  const Call call = current_call();
  const std::uintptr_t address = interrupted_address(*static_cast<ucontext_t*>(context));
  const Module* module = module_of(address);
  if (call.name != nullptr && call.caller != nullptr) {
    walk.stack.outer = reinterpret_cast<std::uintptr_t>(call.caller) - 1;
  } else if (module != nullptr && module->may_hold_unwinders_lock) {
    walk.stack.leaf = walk.stack.entry = address;
  } else {
    _Unwind_Backtrace(visit_frame, &walk);
  }
  walk.stack.thread = signal->si_value.sival_int;
  walk.stack.call = reinterpret_cast<std::uintptr_t>(call.name);
  if (state->label != nullptr)
    walk.stack.label = reinterpret_cast<std::uintptr_t>(state->label->load());

  // Ticks that were missed in a long system call count. Those missed for want of a CPU do not.
  Thread& thread = state->threads[static_cast<std::size_t>(walk.stack.thread)];
  const std::int64_t now = nanoseconds_of(CLOCK_THREAD_CPUTIME_ID);
  const std::int64_t ticks = std::clamp<std::int64_t>(
      (now - std::exchange(thread.cpu_time, now)) / state->period, 1, 1 + signal->si_overrun);
  if (const std::size_t index = state->taken++; index < max_samples)
    state->samples[index] = {walk.stack, ticks * state->period};
  errno = error;
}

void pick_threads() {
  const int own = this_thread_id();
  std::map<int, std::int64_t> worked = cpu_times_of_threads();
  for (auto& [id, time] : worked) time -= state->cpu_times[id];
  std::vector<int> ids = {own};
  for (const auto& [id, time] : worked) {
    if (id != own && time > worked[own] / 10 && ids.size() < most_threads) ids.push_back(id);
  }
  for (const int id : ids) {
    ThreadTimer timer(CLOCK_MONOTONIC, SIGPROF, id, static_cast<int>(state->threads.size()));
    if (timer.exists()) state->threads.push_back({std::move(timer)});
  }
}

/// The C library picks a variant of these for the CPU, and a stripped one has no name for it.
std::string name_of_variant(std::uintptr_t address) {
  const void* start = _Unwind_FindEnclosingFunction(
      reinterpret_cast<void*>(address + 1));  // NOLINT(performance-no-int-to-ptr)
  for (const char* name : {"memcpy", "memset", "memcmp", "strlen", "sin", "cos", "tan", "atan",
                           "expf", "logf", "powf", "sinf", "cosf"}) {
    if (start != nullptr && ::dlsym(RTLD_DEFAULT, name) == start) return name;
  }
  return "";
}

/// Names the frames of a stack.
class Namer {
 public:
  std::string line_for(const Stack& stack, std::int64_t nanoseconds) {
    const Module* own = module_of(reinterpret_cast<std::uintptr_t>(&take_sample));
    const bool is_own =
        module_of(stack.leaf) == own || (stack.call == 0 && module_of(stack.entry) == own);
    CodePlace place = symbols_.place_of(stack.leaf);
    std::uintptr_t caller = stack.parent;
    const Module* home = module_of(stack.leaf);
    const bool is_runtime = home != nullptr && home->is_runtime;
    if (place.symbol.empty() && !is_runtime && module_of(stack.parent) == home) {
      place = symbols_.place_of(stack.parent);  // It may be a stub for a call into a library.
      caller = stack.outer == stack.parent ? 0 : stack.outer;
    }
    if (place.symbol.empty() || is_runtime) {
      place = symbols_.place_of(stack.entry);
      caller = stack.outer;
      if (place.symbol.empty()) place.symbol = name_of_variant(stack.entry);
    }
    const CodePlace above = symbols_.place_of(caller);
    return join({"sample", std::to_string(stack.thread), std::to_string(nanoseconds),
                 std::to_string(place.offset), text(place.library), text(place.symbol),
                 text(above.library), text(above.symbol),
                 is_own ? text("profiler/") : text_at(stack.call), text_at(stack.label)},
                "\t") +
           "\n";
  }

 private:
  /// No field is empty.
  static std::string text(std::string words) {
    std::ranges::replace_if(
        words, [](unsigned char c) { return c < ' '; }, ' ');
    return ":" + words;
  }

  static std::string text_at(std::uintptr_t address) {
    return text(address == 0
                    ? ""
                    : reinterpret_cast<const char*>(address));  // NOLINT(performance-no-int-to-ptr)
  }

  OwnSymbols symbols_;
};

}  // namespace

void prepare(const std::atomic<const char*>* label) {
  state = new State;
  state->label = label;
  ::dl_iterate_phdr(add_module, nullptr);
  state->cpu_times = cpu_times_of_threads();
  Walk first;  // The unwinder sets itself up, which it must not do in a signal handler.
  _Unwind_Backtrace(visit_frame, &first);
  handle_timer_signal(SIGPROF, take_sample);
}

void arm() {
  if (state->threads.empty()) pick_threads();
  // A node's ranks and threads all stop at once. Otherwise each would also wait for the others'
  // samples, and more so on the side that is better balanced.
  const std::int64_t first = (nanoseconds_of(CLOCK_MONOTONIC) / state->period + 1) * state->period;
  const itimerspec ticks{{0, state->period}, {first / 1'000'000'000, first % 1'000'000'000}};
  for (const Thread& thread : state->threads) thread.timer.set(ticks, TIMER_ABSTIME);
}

void disarm() {
  for (const Thread& thread : state->threads) thread.timer.set({});
}

void record(bool on) {
  recording.store(on, std::memory_order_relaxed);
}

std::string report() {
  std::map<Stack, std::int64_t> totals;
  for (const auto& [stack, nanoseconds] :
       std::span(state->samples).first(std::min<std::size_t>(state->taken, max_samples)))
    totals[stack] += nanoseconds;
  Namer namer;
  std::string lines;
  for (const auto& [stack, nanoseconds] : totals) lines += namer.line_for(stack, nanoseconds);
  return lines;
}

}  // namespace lockstep::profiler::sampler
