// Stands between a program and its heap and MPI, to count its calls.

#include "explain/preload/calls.hpp"

#include <dlfcn.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string_view>
#include <tuple>

#include "side/preload/kernel_timer_report.hpp"

namespace lockstep::profiler {
namespace {

std::atomic<bool> counting = false;
[[gnu::tls_model("initial-exec")]] thread_local Call call_of_thread;

/// Each thread has its own stripe, as an atomic addition would cost as much as a small allocation.
class Counter {
 public:
  constexpr explicit Counter(const char* name) : name_(name) {}

  const char* name() const { return name_; }

  void add(std::uint64_t bytes) {
    static std::atomic<unsigned> threads = 0;
    [[gnu::tls_model("initial-exec")]] thread_local unsigned number = 0;
    if (number == 0) number = ++threads;
    Stripe& stripe = stripes_[number % stripes_.size()];
    stripe.calls.store(stripe.calls.load(relaxed) + 1, relaxed);
    stripe.bytes.store(stripe.bytes.load(relaxed) + bytes, relaxed);
    if (!is_listed_.load(relaxed) && !is_listed_.exchange(true)) next_ = first.exchange(this);
  }

  static std::string report() {
    std::string lines;
    for (const Counter* counter = first; counter != nullptr; counter = counter->next_) {
      kokkos_tools::Total total;
      for (const Stripe& stripe : counter->stripes_) {
        total.count += static_cast<std::int64_t>(stripe.calls);
        total.bytes += static_cast<std::int64_t>(stripe.bytes);
      }
      lines += kokkos_tools::line_for(counter->name_, total);
    }
    return lines;
  }

 private:
  struct alignas(64) Stripe {
    std::atomic<std::uint64_t> calls = 0;
    std::atomic<std::uint64_t> bytes = 0;
  };

  static constexpr auto relaxed = std::memory_order_relaxed;
  static inline std::atomic<Counter*> first = nullptr;

  std::array<Stripe, 32> stripes_{};
  const char* name_;
  std::atomic<bool> is_listed_ = false;
  Counter* next_ = nullptr;
};

/// Marks the thread as being in a call. Those that it makes in turn are part of it.
class InCall {
 public:
  InCall(const char* name, const void* caller) : is_outermost_(call_of_thread.name == nullptr) {
    if (is_outermost_) call_of_thread = {name, caller};
  }
  InCall(const InCall&) = delete;
  InCall& operator=(const InCall&) = delete;
  ~InCall() {
    if (is_outermost_) call_of_thread.name = nullptr;
  }

  bool counts() const { return is_outermost_ && counting.load(std::memory_order_relaxed); }

 private:
  bool is_outermost_;
};

/// Gives the function that this library hides. The result is null while it is being looked up, for
/// which dlsym may itself ask for memory.
template <class Function>
Function* next(std::atomic<Function*>& known, const char* name) {
  [[gnu::tls_model("initial-exec")]] thread_local bool is_looking = false;
  if (known.load(std::memory_order_relaxed) == nullptr && !is_looking) {
    is_looking = true;
    known = reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
    is_looking = false;
  }
  return known.load(std::memory_order_relaxed);
}

constinit Counter heap("heap/");

template <class Result, class... Arguments>
Result allocate(std::atomic<Result (*)(Arguments...)>& known, const char* name, std::size_t bytes,
                Arguments... arguments) {
  const InCall call(heap.name(), nullptr);
  if (call.counts()) heap.add(bytes);
  const auto function = next(known, name);
  return function == nullptr ? Result() : function(arguments...);
}

/// MPI's handles are integers in one library and pointers in another. As arguments both take a
/// word, so one wrapper serves any library, with room for the longest list.
using Word = std::uintptr_t;
using Words = std::array<Word, 12>;
using MpiFunction = int(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

/// `count_at` is the place of a count that its datatype follows; 0 if it has none that is always
/// valid.
int call_mpi(std::atomic<MpiFunction*>& known, Counter& counter, const void* caller,
             std::size_t count_at, const Words& words) {
  const InCall call(counter.name(), caller);
  if (call.counts()) {
    static std::atomic<int (*)(Word, int*)> type_size;
    const int count = count_at == 0 ? 0 : static_cast<int>(words[count_at]);
    int size = 0;
    if (count > 0) next(type_size, "PMPI_Type_size")(words[count_at + 1], &size);
    counter.add(static_cast<std::uint64_t>(count) * static_cast<std::uint64_t>(size));
  }
  return std::apply(next(known, counter.name() + std::string_view("mpi/").size()), words);
}

}  // namespace

Call current_call() {
  return call_of_thread;
}

void count_calls(bool on) {
  counting.store(on, std::memory_order_relaxed);
}

std::string report_calls() {
  return Counter::report();
}

int read_clock(clockid_t clock, timespec* time) {
  static std::atomic<int (*)(clockid_t, timespec*)> known;
  return next(known, "clock_gettime")(clock, time);
}

// NOLINTBEGIN(misc-use-internal-linkage,readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t bytes) noexcept {
  static std::atomic<void* (*)(std::size_t)> known;
  return allocate(known, "malloc", bytes, bytes);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  static std::atomic<void* (*)(std::size_t, std::size_t)> known;
  return allocate(known, "calloc", count * size, count, size);
}

void* realloc(void* memory, std::size_t bytes) noexcept {
  static std::atomic<void* (*)(void*, std::size_t)> known;
  return allocate(known, "realloc", bytes, memory, bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  static std::atomic<void* (*)(std::size_t, std::size_t)> known;
  return allocate(known, "aligned_alloc", bytes, alignment, bytes);
}

int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
  static std::atomic<int (*)(void**, std::size_t, std::size_t)> known;
  return allocate(known, "posix_memalign", bytes, memory, alignment, bytes);
}

void free(void* memory) noexcept {
  static std::atomic<void (*)(void*)> known;
  const InCall call(heap.name(), nullptr);
  if (const auto function = next(known, "free")) function(memory);
}

#define LOCKSTEP_COUNT(function, count_at)                                                     \
  int function(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, \
               Word k, Word l) {                                                               \
    static std::atomic<MpiFunction*> known;                                                    \
    static constinit Counter counter("mpi/" #function);                                        \
    return call_mpi(known, counter, __builtin_return_address(0), count_at,                     \
                    {a, b, c, d, e, f, g, h, i, j, k, l});                                     \
  }

LOCKSTEP_COUNT(MPI_Send, 1)
LOCKSTEP_COUNT(MPI_Ssend, 1)
LOCKSTEP_COUNT(MPI_Isend, 1)
LOCKSTEP_COUNT(MPI_Issend, 1)
LOCKSTEP_COUNT(MPI_Recv, 1)
LOCKSTEP_COUNT(MPI_Irecv, 1)
LOCKSTEP_COUNT(MPI_Sendrecv, 1)
LOCKSTEP_COUNT(MPI_Bcast, 1)
LOCKSTEP_COUNT(MPI_Ibcast, 1)
LOCKSTEP_COUNT(MPI_Put, 1)
LOCKSTEP_COUNT(MPI_Get, 1)
LOCKSTEP_COUNT(MPI_Accumulate, 1)
LOCKSTEP_COUNT(MPI_Reduce, 2)
LOCKSTEP_COUNT(MPI_Ireduce, 2)
LOCKSTEP_COUNT(MPI_Allreduce, 2)
LOCKSTEP_COUNT(MPI_Iallreduce, 2)
LOCKSTEP_COUNT(MPI_Scan, 2)
LOCKSTEP_COUNT(MPI_Exscan, 2)
LOCKSTEP_COUNT(MPI_Allgather, 4)
LOCKSTEP_COUNT(MPI_Alltoall, 4)
LOCKSTEP_COUNT(MPI_Ialltoall, 4)
LOCKSTEP_COUNT(MPI_Neighbor_alltoall, 4)
LOCKSTEP_COUNT(MPI_Allgatherv, 0)
LOCKSTEP_COUNT(MPI_Alltoallv, 0)
LOCKSTEP_COUNT(MPI_Neighbor_alltoallv, 0)
LOCKSTEP_COUNT(MPI_Gather, 0)
LOCKSTEP_COUNT(MPI_Gatherv, 0)
LOCKSTEP_COUNT(MPI_Scatter, 0)
LOCKSTEP_COUNT(MPI_Scatterv, 0)
LOCKSTEP_COUNT(MPI_Reduce_scatter, 0)
LOCKSTEP_COUNT(MPI_Barrier, 0)
LOCKSTEP_COUNT(MPI_Start, 0)
LOCKSTEP_COUNT(MPI_Startall, 0)
LOCKSTEP_COUNT(MPI_Wait, 0)
LOCKSTEP_COUNT(MPI_Waitall, 0)
LOCKSTEP_COUNT(MPI_Waitany, 0)
LOCKSTEP_COUNT(MPI_Waitsome, 0)
LOCKSTEP_COUNT(MPI_Test, 0)
LOCKSTEP_COUNT(MPI_Testall, 0)
LOCKSTEP_COUNT(MPI_Probe, 0)
LOCKSTEP_COUNT(MPI_Iprobe, 0)
LOCKSTEP_COUNT(MPI_Win_fence, 0)
LOCKSTEP_COUNT(MPI_Win_flush, 0)
LOCKSTEP_COUNT(MPI_Win_lock, 0)
LOCKSTEP_COUNT(MPI_Win_unlock, 0)

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(misc-use-internal-linkage,readability-inconsistent-declaration-parameter-name)

}  // namespace lockstep::profiler
