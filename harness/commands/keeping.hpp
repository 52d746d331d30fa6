#pragma once

#include "commands/options.hpp"
#include "commands/past_runs.hpp"
#include "results/history_folder.hpp"

namespace lockstep::cli {

/// Adds a run to the history, if --history names one.
class HistoryWriter {
 public:
  /// `side` is null for result files. Throws now if the run could not be added later.
  HistoryWriter(const Options& options, const Side* side) : folder_(options.history) {
    if (folder_.empty()) return;
    prepare_history(folder_);
    run_ = begin_run(side, options.hints, options.label, folder_);
    if (side != nullptr) run_.flags += measuring_arguments(options);
  }

  template <class Measured>
  void keep(const Measured& measured) {
    if (folder_.empty()) return;
    add_figures(run_, measured);
    if (!run_.figures.empty()) add_to_history(folder_, run_);
  }

 private:
  fs::path folder_;
  PastRun run_;
};

}  // namespace lockstep::cli
