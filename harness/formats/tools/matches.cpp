// This file reads figures that the user's regular expression finds.

#include <re2/re2.h>

#include <array>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

std::shared_ptr<const RE2> pattern_of(const std::string& typed) {
  std::shared_ptr<const RE2> pattern = compile_pattern("--regex", typed);
  const int groups = pattern->NumberOfCapturingGroups();
  if (groups == 1 || groups == 2) return pattern;
  throw Error(ExitCode::usage,
              "--regex needs one group, for the number, or two: a name and then it",
              "For example: --regex 'took ([0-9.]+) s'. Write any other group as (?:...).");
}

Unit hinted_unit(const FigureHints& hints) {
  if (const auto unit = unit_for(hints.unit, hints)) return *unit;
  throw Error(
      ExitCode::usage, "it is not clear whether more or less of the figure is better",
      "Give a time or a rate as --unit, such as ms or steps/s, or add --better more or less.");
}

}  // namespace

void read_matches(std::string_view log, const FigureHints& hints, RunBuilder& builder) {
  const std::shared_ptr<const RE2> pattern = pattern_of(hints.regex);
  const int groups = pattern->NumberOfCapturingGroups();
  const Unit unit = hinted_unit(hints);
  std::size_t count = 0;
  for (std::size_t number = 1; !log.empty(); ++number) {
    const std::string_view line = log.substr(0, log.find('\n'));
    log.remove_prefix(std::min(line.size() + 1, log.size()));
    std::array<re2::StringPiece, 3> match;
    for (std::size_t at = 0;
         at <= line.size() && pattern->Match({line.data(), line.size()}, at, line.size(),
                                             RE2::UNANCHORED, match.data(), groups + 1);) {
      at = static_cast<std::size_t>(match[0].data() - line.data()) +
           std::max<std::size_t>(1, match[0].size());
      const std::string digits(match.at(static_cast<std::size_t>(groups)));
      const std::optional<Printed> figure = to_number(trimmed(digits));
      if (!figure)
        builder.refuse(number, "--regex finds " + excerpt(digits) + ", which is no number");
      builder.saw_format("matches");
      const std::string name = groups == 2 ? std::string(trimmed(std::string(match[1])))
                                           : "match:" + std::to_string(++count);
      builder.add({number, name}, unit, {figure->value});
    }
  }
}

}  // namespace lockstep::readers
