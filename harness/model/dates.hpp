#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lockstep {

/// The first date in a text or a path, as "2026-08-07T10:56:03Z"; empty if there is none. It must
/// be year, month and day in digits, or as `date` prints it. Without an offset it is taken for UTC.
std::string find_time(std::string_view text);

std::string without_times(std::string text);

std::string format_time(std::int64_t since_1970);

/// Of a time as these functions give it; 0 for any other text.
std::int64_t seconds_since_1970(const std::string& time);

/// Now, in UTC, as Lockstep's files write it.
std::string time_stamp();

}  // namespace lockstep
