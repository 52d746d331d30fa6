#pragma once

#include <dlfcn.h>

#include <string>

namespace lockstep::worker {

/// This is the worker's end of explain/preload/profiler.cpp, which the harness preloads into the
/// launches that it profiles.
class Profiler {
 public:
  /// These numbers are a part of the protocol, since the worker and the profiler are built apart.
  enum Command : int {
    prepare = 0,  ///< The case is set up.
    begin_turn = 1,
    end_turn = 2,
    start_clock = 3,
    stop_counts = 4,  ///< What follows only waits for the device.
    stop_clock = 5,
    report = 6,

    // These flags go with begin_turn.
    with_counts = 0x100,        ///< The number of its steps will be known.
    by_benchmark_timer = 0x200  ///< Google Benchmark starts and stops the clock.
  };

  /// In a program that is not linked to Lockstep, the profiler follows Google Benchmark's timer by
  /// itself, and leaves its report in this folder.
  static constexpr const char* folder_variable = "LOCKSTEP_PROFILE_FOLDER";
  static constexpr const char* counts_variable = "LOCKSTEP_PROFILE_COUNTS";
  static constexpr const char* extension = ".profile";

  using Function = const char*(int command);

  /// Does nothing if there is no profiler.
  void tell(int command) const {
    if (function_ != nullptr) function_(command);
  }

  std::string take_report() const { return function_ == nullptr ? "" : function_(report); }

 private:
  Function* function_ = reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, "lockstep_profiler"));
};

}  // namespace lockstep::worker
