#include "report/causes.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "report/figures.hpp"

namespace lockstep::report {
namespace {

std::string signed_duration(double seconds) {
  return seconds == 0 ? "0" : (seconds < 0 ? "-" : "+") + format_duration(std::abs(seconds));
}

std::string interval_of(const AddedTime& added) {
  return added.low && added.high
             ? signed_duration(*added.low) + " to " + signed_duration(*added.high)
             : "";
}

std::string place_of(const Cause& cause) {
  return (cause.is_label ? "the kernel " : "") + cause.name;
}

/// Bars from a line at no change, all on one scale.
class AddedTimeScale {
 public:
  void include(double seconds) {
    low_ = std::min(low_, seconds);
    high_ = std::max(high_, seconds);
  }

  TableCell bar(double seconds, bool is_established) const {
    TableCell cell;
    if (high_ == low_) return cell;
    const auto place = [&](double value) { return (value - low_) / (high_ - low_); };
    const char* style = seconds > 0 ? "slower" : "faster";
    cell.tracks = {{{place(0), place(0), "zero"},
                    {place(std::min(seconds, 0.0)), place(std::max(seconds, 0.0)),
                     is_established ? style : "old"}}};
    return cell;
  }

 private:
  double low_ = 0;
  double high_ = 0;
};

Table causes_table(const std::vector<Cause>& causes, const Profile& profile) {
  Table table{"`>>>=", {"cause", "time a " + profile.per, "95% interval", "share", ""}, "cause"};
  if (causes.empty() || profile.change == 0) return table;
  AddedTimeScale scale;
  scale.include(profile.unexplained);
  for (const Cause& cause : causes) scale.include(cause.added.seconds);
  const auto share = [](double part) { return std::format("{}%", std::lround(100 * part)); };
  for (const Cause& cause : causes) {
    table.add({place_of(cause), signed_duration(cause.added.seconds), interval_of(cause.added),
               share(cause.cost_share), scale.bar(cause.added.seconds, true)},
              Detail::summary);
    table.add_remark(cause.detail);
  }
  table.add({"unexplained", signed_duration(profile.unexplained), "",
             share(profile.unexplained / profile.change), scale.bar(profile.unexplained, false)},
            Detail::summary);
  return table;
}

Table counts_table(const Profile& profile) {
  Table table{"<>>", {"in a " + profile.per, "old", "new"}, "count"};
  for (const CountRow& row : profile.counts) {
    table.add({row.name, format_count(row.before, row.unit), format_count(row.after, row.unit)},
              row.changed ? Detail::summary : Detail::folded);
  }
  return table;
}

/// A terminal shows the rows that have a tenth of the change, unless that is only the cause once
/// more.
Table time_table(const std::vector<TimeRow>& rows, const char* noun, const Profile& profile) {
  Table table{"`>>>=", {noun, "old", "time a " + profile.per, "95% interval", ""}, noun};
  AddedTimeScale scale;
  for (const TimeRow& row : rows) scale.include(row.added.seconds);
  const auto matters = [&](const TimeRow& row) {
    return std::abs(row.added.seconds) > std::abs(profile.change) / 10;
  };
  const bool tells_more =
      profile.unexplained == profile.change || std::ranges::count_if(rows, matters) > 1;
  for (const TimeRow& row : rows) {
    const auto& [name, remark, old_seconds, added] = row;
    const bool is_established = added.low > 0.0 || (added.high && *added.high < 0);
    table.add(
        {name, old_seconds > 0 ? format_duration(old_seconds) : "-", signed_duration(added.seconds),
         interval_of(added), scale.bar(added.seconds, is_established)},
        tells_more && matters(row) ? Detail::normal : Detail::page);
    table.add_remark(remark);
  }
  return table;
}

void add_code(Section& section, const CodeDifference& code) {
  section.add(
      Paragraph{"The busy part of " + code.function + ", with what only one side has in colour:",
                Paragraph::Kind::plain, Detail::page});
  CodeColumns columns;
  for (const auto& [before, after] : code.lines) columns.lines.emplace_back(before, after);
  section.add(std::move(columns));
}

}  // namespace

std::vector<std::string> cause_sentences(const Explanation& explanation) {
  std::vector<std::string> sentences;
  for (const Cause& cause : explanation.causes | std::views::take(2)) {
    sentences.push_back(std::format(
        "{}, with {} {} a {} ({}% of the change){}.", place_of(cause),
        format_duration(std::abs(cause.added.seconds)), cause.added.seconds < 0 ? "less" : "more",
        explanation.profile.value_or(Profile()).per, std::lround(100 * cause.cost_share),
        cause.detail.empty() ? "" : ": " + cause.detail));
  }
  return sentences;
}

std::string without_cause(const Explanation& explanation) {
  if (!explanation.profile || !explanation.causes.empty()) return "";
  const Profile& profile = *explanation.profile;
  std::string text = profile.obstacle.empty() ? "Nothing stands out in its profile"
                                              : "It could not be profiled: " + profile.obstacle;
  if (!profile.counts.empty() && profile.counts.front().changed)
    text += "; but " + describe_count(profile.counts.front(), profile.per);
  return text + ".";
}

void add_executables(Section& section, const std::string& before, const std::string& after) {
  if (before.empty() || after.empty()) return;
  section.add(Paragraph{before, Paragraph::Kind::property, Detail::summary, "old executable"});
  section.add(Paragraph{after, Paragraph::Kind::property, Detail::summary, "new executable"});
}

Section causes_section(const std::string& subject, const Explanation& explanation) {
  Section section{"causes", "Where the time went", "in " + subject + ":", Section::Place::cause};
  if (!explanation.profile) return section;
  const Profile& profile = *explanation.profile;
  section.add(causes_table(explanation.causes, profile));
  section.add(counts_table(profile));
  section.add(time_table(profile.labels, "Kokkos label", profile));
  section.add(time_table(profile.functions, "function", profile));
  for (const CodeDifference& code : profile.code) add_code(section, code);
  return section;
}

}  // namespace lockstep::report
