#include "model/quantities.hpp"

#include <cctype>
#include <cstdlib>
#include <format>
#include <map>
#include <optional>

#include <cmath>
#include "base/error.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

/// Reads a positive number followed by one of `units`, and gives it in the base unit.
std::optional<double> parse_quantity(const std::string& text,
                                     const std::map<std::string, double>& units) {
  constexpr double absurd = 1e8;
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const auto unit = units.find(trim(end));
  if (unit == units.end()) return std::nullopt;
  const double value = number * unit->second;
  return value > 0 && value < absurd ? std::optional(value) : std::nullopt;
}

}  // namespace

double parse_percentage(const std::string& flag, const std::string& text) {
  if (const auto fraction = parse_quantity(text, {{"%", 0.01}})) return *fraction;
  throw Error(ExitCode::usage, std::format("{} '{}' is not a positive percentage", flag, text),
              "Write it with its sign, such as 2% or 0.5%.");
}

double parse_duration(const std::string& flag, const std::string& text) {
  const auto seconds = parse_quantity(
      text, {{"ms", 1e-3}, {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}});
  if (seconds) return *seconds;
  throw Error(ExitCode::usage, std::format("{} '{}' is not a positive duration", flag, text),
              "Write it such as 90s, 5m or 1h.");
}

MemoryLimit parse_memory_limit(const std::string& flag, const std::string& text) {
  if (const auto fraction = parse_quantity(text, {{"%", 0.01}})) return {*fraction, 0};
  const auto megabytes = parse_quantity(text, {{"kB", 1e-3},
                                               {"MB", 1},
                                               {"GB", 1e3},
                                               {"KiB", 0x1p10 / 1e6},
                                               {"MiB", 0x1p20 / 1e6},
                                               {"GiB", 0x1p30 / 1e6}});
  if (megabytes) return {0, 1e6 * *megabytes};
  throw Error(ExitCode::usage,
              std::format("{} '{}' is not a positive amount of memory", flag, text),
              "Write it such as 10%, 64MiB or 1GB.");
}

std::vector<std::string> parse_words(const std::string& flag, const std::string& text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quote == 0 && std::isspace(static_cast<unsigned char>(text[i])) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (text[i] == '\\' && quote != '\'' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == 0 && (text[i] == '\'' || text[i] == '"')) {
      quote = text[i];
    } else if (text[i] == quote) {
      quote = 0;
    } else {
      words.back() += text[i];
    }
  }
  if (quote != 0) {
    throw Error(ExitCode::usage, std::format("{} has an unclosed {}: {}", flag, quote, text),
                "Close the quote, or put a backslash before it.");
  }
  return words;
}

std::string with_digits(double value, int digits) {
  // With room for the last bit, or 100 would read as 100.00 or 100.0 by the way it was computed.
  const int whole_digits = value > 0 && std::isfinite(value)
                               ? static_cast<int>(std::floor(std::log10(value) + 1e-12)) + 1
                               : 1;
  return std::format("{:.{}f}", value, std::max(0, digits - whole_digits));
}

std::string format_rate(double per_second) {
  if (per_second >= 1e9) return with_digits(per_second / 1e9, 4) + "G";
  if (per_second >= 1e6) return with_digits(per_second / 1e6, 4) + "M";
  return with_digits(per_second, 4);
}

std::string format_bytes(double bytes) {
  if (bytes >= 1e9) return with_digits(bytes / 1e9, 3) + " GB";
  if (bytes >= 1e6) return with_digits(bytes / 1e6, 3) + " MB";
  return bytes >= 1e3 ? with_digits(bytes / 1e3, 3) + " kB" : std::format("{:.0f} B", bytes);
}

std::string format_count(double count, const std::string& unit) {
  if (count == 0) return "0";
  if (!unit.empty()) return unit == "B" ? format_bytes(count) : format_duration(count);
  return count >= 100 ? std::format("{:.0f}", count) : std::format("{:.3g}", count);
}

std::string format_duration(double seconds) {
  if (seconds >= 1) return with_digits(seconds, 3) + " s";
  if (seconds >= 1e-3) return with_digits(seconds * 1e3, 3) + " ms";
  if (seconds >= 1e-6) return with_digits(seconds * 1e6, 3) + " us";
  return with_digits(seconds * 1e9, 3) + " ns";
}

}  // namespace lockstep
