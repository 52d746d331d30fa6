#pragma once

#include <string>
#include <vector>

#include "model/rules.hpp"

/// Values as users type them on a command line. `flag` names the source in errors.
namespace lockstep {

/// "2%" is 0.02.
double parse_percentage(const std::string& flag, const std::string& text);

/// "500ms", "60s", "2m", "1h" or "30d", in seconds. A bare number is seconds.
double parse_duration(const std::string& flag, const std::string& text);

/// "10%", or an amount such as "64MiB" or "1GB".
MemoryLimit parse_memory_limit(const std::string& flag, const std::string& text);

/// Splits at blanks, as a shell would: quotes and backslashes group. Nothing is expanded.
std::vector<std::string> parse_words(const std::string& flag, const std::string& text);

}  // namespace lockstep
