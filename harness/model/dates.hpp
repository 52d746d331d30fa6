#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lockstep {

/// Gives the first date in a text or a path, as "2026-08-07T10:56:03Z", or nothing if there is
/// none. It must be year, month and day in digits, or as `date` prints it. Without an offset, a
/// time is taken for UTC.
std::string find_time(std::string_view text);

std::string without_times(std::string text);

std::string format_time(std::int64_t since_1970);

/// Takes a time as these functions give it, and gives 0 for any other text.
std::int64_t seconds_since_1970(const std::string& time);

/// Gives the time now, in UTC, as Lockstep's files write it.
std::string time_stamp();

}  // namespace lockstep
