#pragma once

#include <string>

#include "model/bisection.hpp"

namespace lockstep {

inline constexpr int bisect_state_format_version = 1;

std::string bisect_state_to_json(const BisectState& state);

/// Throws an Error that names `file_name` and the fault if the text is damaged or too new.
BisectState bisect_state_from_json(const std::string& text, const std::string& file_name);

}  // namespace lockstep
