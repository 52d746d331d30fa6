#pragma once

#include <string>

#include "readers/tally.hpp"

namespace lockstep::readers {

/// A result or a baseline that Lockstep wrote. `format` is its field of that name.
void read_own_json(const std::string& text, const std::string& format, Tally& tally);

}  // namespace lockstep::readers
