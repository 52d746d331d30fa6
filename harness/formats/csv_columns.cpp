#include "formats/csv_columns.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/lines.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

bool has_word_among(const std::string& slug, std::string_view list) {
  return std::ranges::any_of(split(slug, '-'),
                             [&](const std::string& word) { return is_among(word, list); });
}

bool is_bookkeeping(const std::string& slug) {
  return slug.empty() ||
         is_among(slug,
                  " run run-id rep reps repeat repetition repetitions trial sample iteration "
                  "iterations iter iters date datetime "
                  "timestamp time-stamp start-time end-time host hostname commit sha job job-id "
                  "jobid unit units note notes comment comments status ") ||
         has_word_among(slug, " stddev stdev std sd error err variance cv noise ");
}

bool is_parameter(const std::string& slug) {
  return is_among(slug,
                  " size bytes n m k np ranks nodes threads atoms cores cpus gpus procs processes "
                  "tasks elements length block blocks grid ") ||
         slug.starts_with("parameter-") || slug.starts_with("time-step") ||
         slug.ends_with("-size") ||
         (has_word_among(slug, " dt timestep timeout interval limit simulated ") &&
          !has_word_among(slug, " per time "));
}

bool is_share(const std::string& heading, const std::string& slug) {
  return contains(heading, "%") ||
         has_word_among(slug,
                        " percent percentage pct fraction frac share ratio speedup efficiency "
                        "utilization relative saved ");
}

/// More of these is no gain, though they come by the second.
bool counts_mishaps(const std::string& slug) {
  return has_word_among(slug,
                        " miss misses fault faults errors failure failures drop drops dropped loss "
                        "retries retransmits stalls switches ");
}

bool is_count(const std::string& slug) {
  return counts_mishaps(slug) ||
         has_word_among(slug,
                        " samples calls instances launches iterations iters hit hits cycles "
                        "instructions residual checksum energy memory rss user system ");
}

/// Reads headings such as "time (ms)", "latency [us]", "time_ms", "steps_per_second" and "MB/s".
std::string unit_name_in(const std::string& heading) {
  if (const std::size_t open = heading.find_last_of("(["); open != std::string::npos) {
    return trim(heading.substr(open + 1, heading.find_first_of(")]", open) - open - 1));
  }
  const std::vector<std::string> words = split(replace_all(heading, "_", " "), ' ');
  const auto last = [&](std::size_t count) {
    return join(
        {words.end() - static_cast<std::ptrdiff_t>(std::min(count, words.size())), words.end()},
        " ");
  };
  // Alone, these are more often a size or a statistic than a unit.
  if (is_among(lower_case(heading), " s h min day ") || lower_case(last(1)) == "min") return "";
  const bool has_per = words.size() > 1 && lower_case(words[words.size() - 2]) == "per";
  if (has_per) return replace_all(last(3), " ", "_");
  const bool of_bytes = words.size() > 1 && last(1) == "s" && lower_case(last(2)).ends_with("b s");
  return of_bytes ? replace_all(last(2), " ", "/") : last(1);
}

/// Says whether more is better.
std::optional<bool> direction_in(const std::string& slug) {
  const bool less =
      has_word_among(slug, " time runtime walltime wallclock latency duration elapsed ");
  const bool more = has_word_among(slug, " bandwidth bw throughput ") ||
                    is_among(slug,
                             " rate speed message-rate msg-rate data-rate transfer-rate flop-rate "
                             "update-rate frame-rate ");
  return less == more ? std::nullopt : std::optional(more);
}

struct Column : Heading {
  std::size_t place = 0;
  bool has_numbers = false;
  bool has_fractions = false;
};

std::vector<Column> survey(CsvTable& table, const FigureHints& hints) {
  constexpr int telling_rows = 1000;
  std::vector<Column> columns;
  for (const std::string& heading : table.headings())
    columns.push_back({{heading, hints}, columns.size()});
  for (int row = 0; row < telling_rows && table.next(); ++row) {
    for (Column& column : columns) {
      std::string_view text = table.cell(column.place);
      if (text.ends_with('%')) {
        column.role = Heading::Role::measurement;
        text = trimmed(text.substr(0, text.size() - 1));
      }
      const std::optional<double> number =
          to_decimal(text, decimal_mark_in(text) == ',' ? ',' : '.');
      column.has_numbers = column.has_numbers || number;
      column.has_fractions = column.has_fractions || (number && *number != std::floor(*number));
    }
  }
  table.rewind();
  return columns;
}

class FigureChooser {
 public:
  FigureChooser(const CsvTable& table, const std::vector<Column>& columns, const FigureHints& hints,
                const RunBuilder& builder, bool rows_give_units)
      : table_(table),
        columns_(columns),
        hints_(hints),
        builder_(builder),
        rows_give_units_(rows_give_units) {}

  std::vector<Columns::Measure> choose() const {
    if (!hints_.column.empty()) return {measure_of(named())};
    std::vector<const Column*> chosen = where([&](const Column& each) {
      return each.role == Heading::Role::figure && (each.unit || rows_give_units_);
    });
    // The least and the most of a figure are not figures of their own.
    const auto is_extreme = [](const Column* each) { return each->is_extreme; };
    if (!std::ranges::all_of(chosen, is_extreme)) std::erase_if(chosen, is_extreme);
    if (chosen.empty()) chosen = {&only_candidate()};
    std::vector<Columns::Measure> measures;
    measures.reserve(chosen.size());
    for (const Column* each : chosen) measures.push_back(measure_of(*each));
    return measures;
  }

 private:
  std::vector<const Column*> where(const std::function<bool(const Column&)>& holds) const {
    std::vector<const Column*> found;
    for (const Column& each : columns_) {
      if (holds(each)) found.push_back(&each);
    }
    return found;
  }

  std::string list(const std::vector<const Column*>& some) const {
    std::vector<std::string> headings;
    for (const Column* each : some | std::views::take(12))
      headings.push_back(excerpt(table_.headings()[each->place]));
    return join(headings, ", ");
  }

  const Column& named() const {
    auto found =
        where([&](const Column& each) { return table_.headings()[each.place] == hints_.column; });
    if (found.empty())
      found = where([&](const Column& each) { return each.slug == to_slug(hints_.column); });
    if (found.size() == 1) return *found.front();
    builder_.refuse(table_.line(),
                    (found.empty() ? "no column is headed " : "several columns are headed ") +
                        excerpt(hints_.column),
                    "--column takes one of " +
                        list(where([](const Column& each) { return each.has_numbers; })) + ".");
  }

  const Column& only_candidate() const {
    const auto found = where([](const Column& each) {
      return each.has_numbers && each.role != Heading::Role::bookkeeping &&
             each.role != Heading::Role::parameter;
    });
    if (found.size() == 1) return *found.front();
    builder_.refuse(table_.line(),
                    "no heading says which column is a time or a rate" +
                        (found.empty() ? "" : ": " + list(found)),
                    "Say which column to compare with --column NAME, and which way it goes with "
                    "--better more or less, or with --unit.");
  }

  Columns::Measure measure_of(const Column& column) const {
    const bool has_own_unit = column.unit && column.unit->metric != "figure";
    if (rows_give_units_ && !has_own_unit) return {column.place, std::nullopt};
    const bool is_overruled = !hints_.column.empty() && hints_.more_is_better;
    if (column.unit && !is_overruled) return {column.place, column.unit};
    if (const auto unit = unit_for(has_own_unit ? column.unit->name : hints_.unit, hints_))
      return {column.place, unit};
    builder_.refuse(table_.line(),
                    "no heading says which column is a time or a rate, so it is not plain whether "
                    "more or less of " +
                        list({&column}) + " is better",
                    "Say so with --better more or less, or give its unit, as in --unit ms.");
  }

  const CsvTable& table_;
  const std::vector<Column>& columns_;
  const FigureHints& hints_;
  const RunBuilder& builder_;
  bool rows_give_units_;
};

/// Says whether some rows differ in that column, and in none of the keys.
bool tells_rows_apart(CsvTable& table, const std::vector<std::size_t>& keys, std::size_t column) {
  std::map<std::string, std::string> seen;
  bool differs = false;
  while (!differs && table.next()) {
    std::string row;
    for (const std::size_t key : keys) row.append(table.cell(key)).append("\n");
    differs = seen.try_emplace(row, table.cell(column)).first->second != table.cell(column);
  }
  table.rewind();
  return differs;
}

}  // namespace

Heading::Heading(const std::string& text, const FigureHints& hints)
    : slug(to_slug(text)), is_extreme(has_word_among(slug, " min max ")) {
  const std::string unit_name = unit_name_in(text);
  const std::optional<Unit> named = unit_for(unit_name);
  const std::optional<bool> direction = direction_in(slug);
  const bool contradicts = named && direction && named->more_is_better != *direction;
  if (is_share(text, slug) || contradicts ||
      (counts_mishaps(slug) && (!named || named->more_is_better))) {
    role = Role::measurement;
    return;
  }
  if (is_bookkeeping(slug)) {
    role = Role::bookkeeping;
  } else if (is_parameter(slug)) {
    role = Role::parameter;
  } else if (named || direction ||
             is_among(slug, " value result figure score mean median average avg ")) {
    role = Role::figure;
    unit = named ? named : unit_for(hints.unit, hints);
    if (!unit && direction)
      unit = plain_unit(text.ends_with(')') || text.ends_with(']') ? unit_name : hints.unit,
                        *direction);
  } else if (is_count(slug) || is_extreme || has_word_among(slug, " rate ")) {
    role = Role::measurement;
  }
}

Columns::Columns(CsvTable& table, const FigureHints& hints, const RunBuilder& builder)
    : unit_column(table.find("unit") ? table.find("unit") : table.find("units")) {
  using Role = Heading::Role;
  const std::vector<Column> columns = survey(table, hints);
  measures = FigureChooser(table, columns, hints, builder, unit_column.has_value()).choose();

  // A number that came out of the run must stay out of the name, or the sides would share no case.
  std::vector<std::size_t> doubtful;
  for (const Column& each : columns) {
    if (each.role == Role::bookkeeping ||
        std::ranges::contains(measures, each.place, &Measure::column))
      continue;
    const bool is_left = each.place < measures.front().column;
    const bool is_size = is_among(each.slug, " size bytes n ranks nodes threads atoms ");
    if (each.role == Role::measurement || each.role == Role::figure) {
      if (!each.has_numbers && each.role == Role::measurement) keys.push_back(each.place);
    } else if (!each.has_numbers || is_size ||
               (is_left &&
                (each.role == Role::parameter || (!each.has_fractions && hints.column.empty())))) {
      keys.push_back(each.place);
    } else if (is_left || each.role == Role::parameter) {
      doubtful.push_back(each.place);
    }
  }
  for (const std::size_t column : doubtful) {
    if (tells_rows_apart(table, keys, column)) keys.push_back(column);
  }
  std::ranges::sort(keys);
}

}  // namespace lockstep::readers
