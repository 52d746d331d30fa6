// Figures that the user's regular expression finds.

#include <regex>

#include "readers/formats.hpp"
#include "readers/lines.hpp"
#include "readers/units.hpp"
#include "support/error.hpp"

namespace lockstep::readers {
namespace {

/// std::regex takes stack for each character.
constexpr std::size_t longest_line = 2000;

std::regex pattern_of(const std::string& typed) {
  std::regex pattern;
  try {
    pattern = typed;
  } catch (const std::regex_error& error) {
    throw Error(ExitCode::usage,
                "--regex '" + typed + "' is not a regular expression: " + error.what());
  }
  if (pattern.mark_count() == 1 || pattern.mark_count() == 2) return pattern;
  throw Error(ExitCode::usage,
              "--regex needs one group, for the number, or two: a name and then it",
              "For example: --regex 'took ([0-9.]+) s'. Write any other group as (?:...).");
}

Gauge hinted_gauge(const FigureHints& hints) {
  if (const auto gauge = gauge_for(hints.unit, hints)) return *gauge;
  throw Error(
      ExitCode::usage, "it is not clear whether more or less of the figure is better",
      "Give a time or a rate as --unit, such as ms or steps/s, or add --better more or less.");
}

}  // namespace

void read_matches(std::string_view log, const FigureHints& hints, Tally& tally) {
  const std::regex pattern = pattern_of(hints.regex);
  const Gauge gauge = hinted_gauge(hints);
  std::size_t count = 0;
  for (std::size_t number = 1; !log.empty(); ++number) {
    const std::string_view line = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(line.size() + 1, log.size()));
    const std::string seen(line.substr(0, longest_line));
    for (std::sregex_iterator match(seen.begin(), seen.end(), pattern), none; match != none;
         ++match) {
      const std::ssub_match& group = (*match)[pattern.mark_count()];
      if (line.size() > longest_line && group.second == seen.end()) break;  // It may go on.
      const std::string digits = group.str();
      const std::optional<Printed> figure = to_number(trimmed(digits));
      if (!figure)
        tally.refuse(number, "--regex finds " + excerpt(digits) + ", which is no number");
      tally.saw_format("matches");
      const std::string name = pattern.mark_count() == 2 ? std::string(trimmed(match->str(1)))
                                                         : "match:" + std::to_string(++count);
      tally.add({number, name}, gauge, {figure->value});
    }
  }
}

}  // namespace lockstep::readers
