#pragma once

#include <string>
#include <vector>

#include "model/rules.hpp"

/// Values as users type them on a command line. `flag` names the source in errors.
namespace lockstep {

/// "2%" is 0.02.
double parse_percentage(const std::string& flag, const std::string& text);

/// Reads "500ms", "60s", "2m", "1h" or "30d", in seconds. A bare number is seconds.
double parse_duration(const std::string& flag, const std::string& text);

/// Reads "10%", or an amount such as "64MiB" or "1GB".
MemoryLimit parse_memory_limit(const std::string& flag, const std::string& text);

/// Splits at blanks, as a shell would: quotes and backslashes group. Nothing is expanded.
std::vector<std::string> parse_words(const std::string& flag, const std::string& text);

/// Gives the value with that many significant digits, or with all its whole ones.
std::string with_digits(double value, int digits);

/// Gives four significant digits: "152.0", "48210", "1.250M".
std::string format_rate(double per_second);

/// "21.4 MB"; a MB is a million bytes.
std::string format_bytes(double bytes);

/// Gives "3", "0.05", or a size or a time if `unit` is "B" or "s".
std::string format_count(double count, const std::string& unit);

/// Gives a text such as "1.71 ms".
std::string format_duration(double seconds);

}  // namespace lockstep
