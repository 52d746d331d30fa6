#pragma once

#include <string>

#include "model/baseline.hpp"

namespace lockstep {

/// Format 2 added GPU kernels, 3 network adapters, 4 the figures of commands and files, and 5 the
/// side's identity.
inline constexpr int baseline_format_version = 5;

/// Gives one line for each case and kernel, so that accepting a change makes a short diff.
std::string baseline_to_json(const Baseline& baseline);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new.
Baseline baseline_from_json(const std::string& text, const std::string& file_name);

}  // namespace lockstep
