#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "base/process/interrupt.hpp"
#include "judge/trimmed.hpp"
#include "results/comparison.hpp"
#include "results/reported.hpp"

namespace lockstep {

/// What is measured of a command. `automatic` is its output if that is in a known format, and
/// otherwise wall time.
enum class Figure { automatic, wall, output, kernels };

/// By case: the sd of its runs, as the error of an estimate.
using Drifts = std::map<std::string, stats::Estimate>;

/// What the user may say about a measurement.
struct Settings {
  std::string filter;          ///< A regular expression; empty selects all.
  std::set<std::string> also;  ///< Cases that are selected whatever the filter and their size.
  bool large = false;
  std::optional<double> threshold;
  Rules rules;
  Seconds budget{60};
  bool budget_may_grow = true;  ///< The user named none.
  bool as_built = false;        ///< Move neither code nor data.
  Seconds timeout{60};
  Seconds command_timeout{600};
  Figure figure = Figure::automatic;
  FigureHints figure_hints;
  bool time_slice = false;
  std::optional<double> noise;  ///< Between two runs in files.
  bool alternate = false;       ///< Whole launches in turn, instead of lock step.
  bool cold_cache = false;
  bool keep_throttled = false;
  bool resources_only = false;
  bool may_build = true;
  bool trust_settings = false;  ///< Measure even those that no library knows.
  bool survey_network = true;
  std::string management_network;  ///< A regular expression for its adapters; empty to guess.
  ResourceLimits limits;
  std::optional<MemoryLimit> memory_limit;
  std::string listen;  ///< Empty for loopback, or every address once ranks prove remote.

  /// What a history knows of a machine.
  std::function<Drifts(const Fingerprint&)> drifts = [](const Fingerprint&) { return Drifts(); };

  /// Told what is going on. A `lasting` line matters later; any other is overtaken by the next.
  std::function<void(const std::string& line, bool lasting)> progress = [](const std::string&,
                                                                           bool) {};

  double threshold_for(const std::string& case_name) const {
    for (const Rule& rule : rules.thresholds) {
      if (rule.matches(case_name)) return rule.amount.value();
    }
    return threshold.value_or(default_threshold(case_name));
  }
};

}  // namespace lockstep
