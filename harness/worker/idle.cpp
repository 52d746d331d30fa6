#include "worker/idle.hpp"

#include <dlfcn.h>

#include <condition_variable>
#include <exception>
#include <mutex>

namespace lockstep::worker {
namespace {

template <class Function>
Function* find_function(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

/// Whichever OpenMP runtime the worker has loaded. GNU's, LLVM's and Intel's all export these, so
/// this library needs no OpenMP of its own.
struct OpenMp {
  using Parallel = void(void (*body)(void*), void* data, unsigned threads, unsigned flags);
  Parallel* parallel = find_function<Parallel>("GOMP_parallel");
  int (*thread_number)() = find_function<int()>("omp_get_thread_num");
  int (*max_threads)() = find_function<int()>("omp_get_max_threads");
};

const OpenMp& openmp() {
  static const OpenMp runtime;
  return runtime;
}

class ParkedThreads {
 public:
  ParkedThreads(const std::function<void()>& wait, int first_cpu)
      : wait_(wait), first_cpu_(first_cpu) {}

  void enter(int thread) {
    const Pin pin(first_cpu_ + thread);
    if (thread == 0) {
      wait_then_wake();
    } else {
      std::unique_lock lock(mutex_);
      alarm_.wait(lock, [this] { return awake_; });
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void wait_then_wake() {
    try {
      wait_();
    } catch (...) {  // No exception may leave a parallel region.
      error_ = std::current_exception();
    }
    {
      const std::scoped_lock lock(mutex_);
      awake_ = true;
    }
    alarm_.notify_all();
  }

  const std::function<void()>& wait_;
  int first_cpu_;
  std::mutex mutex_;
  std::condition_variable alarm_;
  bool awake_ = false;
  std::exception_ptr error_;
};

}  // namespace

int team_size() {
  return openmp().parallel == nullptr ? 1 : openmp().max_threads();
}

void on_each_thread(std::function<void(int)> body) {
  if (team_size() == 1) {
    body(0);
    return;
  }
  const auto enter = [](void* shared) {
    (*static_cast<std::function<void(int)>*>(shared))(openmp().thread_number());
  };
  openmp().parallel(enter, &body, 0, 0);
}

Pin::Pin(int index) {
  if (::sched_getaffinity(0, sizeof allowed_, &allowed_) != 0 || CPU_COUNT(&allowed_) < 2) return;
  int to_pass = index % CPU_COUNT(&allowed_);
  int cpu = 0;
  while (!CPU_ISSET(cpu, &allowed_) || to_pass-- > 0) ++cpu;
  cpu_set_t one{};
  CPU_SET(cpu, &one);
  pinned_ = ::sched_setaffinity(0, sizeof one, &one) == 0;
}

Pin::~Pin() {
  if (pinned_) ::sched_setaffinity(0, sizeof allowed_, &allowed_);
}

void idle_during(const std::function<void()>& wait, int first_cpu) {
  ParkedThreads parked(wait, first_cpu);
  on_each_thread([&](int thread) { parked.enter(thread); });
  parked.rethrow();
}

}  // namespace lockstep::worker
