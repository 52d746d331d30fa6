#pragma once

#include <string>

#include "results/history.hpp"

namespace lockstep {

inline constexpr int past_run_format_version = 1;

/// One line for each case.
std::string past_run_to_json(const PastRun& run);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new.
PastRun past_run_from_json(const std::string& text, const std::string& file_name);

/// What `lockstep history --json` writes.
std::string history_to_json(const History& history);

}  // namespace lockstep
