#pragma once

#include <string>

#include "results/readers/run_builder.hpp"

namespace lockstep::readers {

/// A result or a baseline that Lockstep wrote. `format` is its field of that name.
void read_own_json(const std::string& text, const std::string& format, RunBuilder& builder);

}  // namespace lockstep::readers
