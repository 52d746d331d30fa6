#include "model/dates.hpp"

#include <re2/re2.h>

#include <array>
#include <chrono>
#include <ctime>
#include <format>
#include <ranges>

namespace lockstep {
namespace {

const RE2& time_in_digits() {
  static const RE2 pattern(
      R"((?:^|[^0-9A-Fa-f]|[A-Za-z]{2})((?:19|20)\d\d)[-_/.]?(0[1-9]|1[0-2])[-_/.]?(0[1-9]|[12]\d|3[01]))"
      R"((?:[-_T ]{1,2}([01]\d|2[0-3])[-_:.h]?([0-5]\d)(?:[-_:.m]?([0-5]\d)(?:\.\d+)?)?)"
      R"((?: ?([+-](?:0\d|1[0-4])):?([0134][05]))?)?(?:$|[^0-9a-fA-F]))");
  return pattern;
}

int number_or_zero(const std::string& digits) {
  return digits.empty() ? 0 : std::stoi(digits);
}

std::string time_in_words(std::string_view text) {
  static const RE2 pattern(
      R"(([A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d)(?: [A-Z+\-0-9]{2,5})? (\d{4})\b)");
  std::string day;
  std::string year;
  std::tm parts{};
  const bool is_time = RE2::PartialMatch({text.data(), text.size()}, pattern, &day, &year) &&
                       ::strptime((day + " " + year).c_str(), "%b %d %T %Y", &parts) != nullptr;
  return is_time ? format_time(::timegm(&parts)) : "";
}

}  // namespace

std::string find_time(std::string_view text) {
  std::tm parts{};
  std::string hour;
  std::string minute;
  std::string second;
  std::string hours_east;
  std::string minutes_east;
  if (!RE2::PartialMatch({text.data(), text.size()}, time_in_digits(), &parts.tm_year,
                         &parts.tm_mon, &parts.tm_mday, &hour, &minute, &second, &hours_east,
                         &minutes_east)) {
    return time_in_words(text);
  }
  parts.tm_year -= 1900;
  parts.tm_mon -= 1;
  parts.tm_hour = number_or_zero(hour) - number_or_zero(hours_east);
  parts.tm_min = number_or_zero(minute) -
                 number_or_zero(minutes_east) * (hours_east.starts_with('-') ? -1 : 1);
  parts.tm_sec = number_or_zero(second);
  return format_time(::timegm(&parts));
}

std::string without_times(std::string text) {
  std::array<re2::StringPiece, 9> groups;
  while (
      time_in_digits().Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
    const char* end = nullptr;
    for (const auto& group : groups | std::views::drop(1)) {
      if (!group.empty()) end = group.data() + group.size();
    }
    text.erase(static_cast<std::size_t>(groups[1].data() - text.data()),
               static_cast<std::size_t>(end - groups[1].data()));
  }
  return text;
}

std::string format_time(std::int64_t since_1970) {
  return std::format("{:%Y-%m-%dT%H:%M:%SZ}",
                     std::chrono::sys_seconds(std::chrono::seconds(since_1970)));
}

std::int64_t seconds_since_1970(const std::string& time) {
  std::tm parts{};
  return ::strptime(time.c_str(), "%Y-%m-%dT%T", &parts) == nullptr ? 0 : ::timegm(&parts);
}

std::string time_stamp() {
  return format_time(std::time(nullptr));
}

}  // namespace lockstep
