#pragma once

#include "commands/recording.hpp"
#include "results/comparison.hpp"

/// `record` and `check` for result files. Nothing is known of the machine that made them, so their
/// baselines go by format and label alone.
namespace lockstep {

Recording record_files(const Reported& reported, const RecordRequest& request,
                       const BaselineFolder& baselines, const Settings& settings);

Comparison check_files(const Reported& reported, const BaselineFolder& baselines,
                       const std::string& record_command, const Settings& settings);

}  // namespace lockstep
