#pragma once

#include <string>

/// Progress, on standard error.
namespace lockstep {

/// A line that stays.
void announce(const std::string& line);

/// A line that the next one overtakes. A terminal has it rewritten, and a log gets one now and
/// then.
void show_status(const std::string& line);

/// Before anything else is printed.
void clear_status();

}  // namespace lockstep
