// This file reads the OSU micro-benchmarks.

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/command_line_context.hpp"
#include "formats/formats.hpp"
#include "formats/size_table.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

/// A header is such as "Size  Avg Latency(us)  Iterations". Pasting may have shrunk the gaps, so
/// they tell nothing.
std::vector<std::string> headings_in(const Words& words) {
  std::vector<std::string> headings(1);
  for (const std::string_view word : words) {
    if (word == "#" || word == "(B)") continue;
    headings.back().append(headings.back().empty() ? "" : " ").append(word);
    if (word.ends_with(')') || word.ends_with(']') || word.ends_with("/s") ||
        is_among(word, " Size Operation Iterations Validation ")) {
      headings.emplace_back();
    }
  }
  headings.pop_back();
  return headings;
}

std::optional<Unit> unit_under(const std::string& heading) {
  const std::size_t open = heading.find_first_of("([");
  const bool bare = open == std::string::npos;
  std::optional<Unit> unit =
      unit_for(bare ? heading : heading.substr(open + 1, heading.size() - open - 2));
  if (unit) unit->metric = unit->more_is_better ? "bandwidth" : "latency";
  return unit;
}

class OsuReader {
 public:
  explicit OsuReader(RunBuilder& builder) : builder_(builder) {}

  void take(const Lines& line) {
    const Words& words = line.words();
    const bool is_remark = words[0] == "#" && words.size() > 1;
    const std::string_view first = words[is_remark ? 1 : 0];
    if (table_ && table_->takes(line, builder_)) {
      take_row(line);
    } else if (is_among(first, " OSU OMB ") && std::ranges::contains(words, "Test")) {
      take_title(line);
    } else if (first == "Size" ||
               (awaits_table_ && is_among(first, " Avg Overall(us) Bandwidth MB/s "))) {
      take_header(line);
    } else if (is_remark) {
      take_remark(line);
    } else if (!take_lone_figure(line)) {
      caption_.take(words);
    }
  }

  void finish() {
    close();
    if (awaits_table_ && !contains(name_, "hello"))
      builder_.add_table({title_line_, name_, "", caption_.options()}, false);
    awaits_table_ = false;
  }

 private:
  void close() {
    if (table_) table_->close(builder_);
    table_.reset();
  }

  void take_title(const Lines& line) {
    finish();
    builder_.saw_format("OSU");
    const std::string_view text = line.text();
    const std::size_t start = text.find('O') + 3;
    name_ = to_slug(text.substr(start, text.rfind("Test") - start));
    if (name_.starts_with("mpi-")) name_.erase(0, 4);
    name_ = "osu/" + name_;
    type_.clear();
    windows_.clear();
    has_title_ = awaits_table_ = true;
    has_named_rows_ = false;
    title_line_ = line.number();
    caption_.forget_header();
    for (const auto& [key, value] : std::exchange(counts_, {})) caption_.set(key, value);
    caption_.set("version", word_after(line.words(), "Test"));
    builder_.add_fact("osu.version", word_after(line.words(), "Test"));
  }

  void take_remark(const Lines& line) {
    const Words& words = line.words();
    const std::string_view text = line.text();
    const std::size_t colon = text.find(": ");
    if (const auto type = word_after(words, "Datatype:"); !type.empty()) {
      take_datatype(type, line);
    } else if (text.starts_with("# Number of") &&
               colon < text.size()) {  // These come before the title.
      counts_[to_slug(text.substr(11, colon - 11))] = words.back();
    } else if (contains(text, "Message Rate Profile") || words[1].starts_with("--")) {
      close();  // Its figures follow from the bandwidths.
    } else if (!awaits_table_) {
      caption_.take(words);
    } else if (const auto pairs = word_after(words, "pairs:"); !pairs.empty()) {
      name_ += "/pairs:" + to_slug(pairs);
      if (word_after(words, "size:") != "varied")
        name_ += "/window:" + to_slug(word_after(words, "size:"));
    } else if (const auto sent = word_after(words, "Send", 4); !sent.empty()) {
      name_ += "/buffers:" + to_slug(sent) + to_slug(words.back());
    } else if (const auto target = word_after(words, "Memory", 3); !target.empty()) {
      caption_.set("memory", to_slug(target) + to_slug(words.back()));
    } else if (words[1] == "Operation") {
      has_named_rows_ = true;
    } else if (std::ranges::all_of(words | std::views::drop(1),
                                   [](auto word) { return to_count(word).has_value(); })) {
      take_windows(line);
    } else if (colon < text.size() && !contains(text, "0x")) {
      caption_.set(to_slug(text.substr(0, colon)), to_slug(text.substr(colon)));
    }
  }

  /// Versions 7.1 to 7.3 name it under the headings, and do not repeat those for the next type.
  void take_datatype(std::string_view type, const Lines& line) {
    // Before version 7 none is named, and the benchmarks send characters.
    type_ = type.starts_with("MPI_CHAR") ? "" : "/" + replace_all(to_slug(type), "mpi-", "");
    if (!table_) return;
    std::vector<std::string> headings = table_->headings();
    open(std::move(headings), line);
  }

  void take_header(const Lines& line) {
    std::vector<std::string> headings = headings_in(line.words());
    if (std::ranges::count(headings, "Size") > 1) {
      builder_.refuse(line.number(), "there are tables side by side",
                      "Give each a file of its own.");
    }
    column_ = !headings.empty() && headings.front() == "Size" ? 1 : 0;
    const auto unit = column_ < headings.size() ? unit_under(headings[column_]) : std::nullopt;
    if (!unit && awaits_table_ && line.words()[0] == "#") {
      builder_.refuse(line.number(), "the header " + excerpt(line.text()) +
                                         " names no time or rate, so it may be cut off");
    }
    if (!unit) return;
    unit_ = *unit;
    // A further datatype has no title of its own, and a pasted table may have none.
    if (!awaits_table_ && (!has_title_ || !table_ || table_->has_rows())) {
      name_ = "osu/" + unit_.metric;
      type_.clear();
    }
    windows_.clear();
    open(std::move(headings), line);
  }

  /// osu_mbw_mr -V has a column for each window size.
  void take_windows(const Lines& line) {
    windows_.assign(line.words().begin() + 1, line.words().end());
    std::vector<std::string> headings = windows_;
    headings.insert(headings.begin(), "Size");
    unit_ = unit_under("MB/s").value();
    open(std::move(headings), line);
  }

  void open(std::vector<std::string> headings, const Lines& line) {
    if (table_ && table_->has_rows()) close();
    const bool has_sizes = headings.front() == "Size";
    shown_.resize(headings.size() - (has_sizes ? 1 : 0));
    std::ranges::iota(shown_, has_sizes ? 1 : 0);
    table_.emplace(SizeTable::Title{name_ + type_, caption_.place_of(name_), caption_.options()},
                   std::move(headings), has_sizes, line.number());
    awaits_table_ = false;
    builder_.saw_format("OSU");
    builder_.begin_run();
  }

  void take_row(const Lines& line) {
    table_->require_whole(line, builder_);
    if (std::ranges::any_of(line.words(),
                            [](auto word) { return word == "Fail" || word == "failed"; })) {
      builder_.add_missing(table_->entry(line), Status::failed, "its validation failed");
    } else if (windows_.empty()) {
      table_->add(line, column_, unit_, shown_, builder_);
    } else {
      for (std::size_t i = 0; i < windows_.size(); ++i)
        table_->add(line, i + 1, unit_, {}, builder_, "/window:" + windows_[i]);
    }
  }

  /// Takes osu_init's average, or the latency of one of OpenSHMEM's atomic operations.
  bool take_lone_figure(const Lines& line) {
    const Words& words = line.words();
    const bool is_init = awaits_table_ && words[0] == "nprocs:" && words.back() == "ms";
    const bool is_operation = has_named_rows_ && words[0].starts_with("shmem_");
    if (!is_init && !is_operation) return false;
    const auto figure = to_number(is_init ? word_after(words, "avg:") : words.back());
    if (!figure || (is_operation && words.size() != 3))
      builder_.refuse(line.number(), "the row " + excerpt(line.text()) + " is cut off, or damaged");
    if (std::exchange(awaits_table_, false)) builder_.begin_run();
    const std::string name =
        name_ + "/" + (is_init ? "ranks:" + to_slug(words[1]) : std::string(words[0]));
    builder_.add({line.number(), name, caption_.place_of(name_), caption_.options()},
                 unit_under(is_init ? "ms" : "us").value(), *figure);
    return true;
  }

  RunBuilder& builder_;
  CommandLineContext caption_{[](std::string_view file) { return file.starts_with("osu_"); }};
  std::string name_;
  std::string type_;
  /// These are counts of threads or processes, for the next title.
  std::map<std::string, std::string> counts_;
  std::vector<std::string> windows_;
  bool has_title_ = false;
  bool awaits_table_ = false;
  bool has_named_rows_ = false;
  std::size_t title_line_ = 0;
  std::optional<SizeTable> table_;
  std::size_t column_ = 0;
  std::vector<std::size_t> shown_;
  Unit unit_;
};

}  // namespace

void read_osu(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "OSU ") && !contains(log, "# Size")) return;
  OsuReader reader(builder);
  for (Lines line(log); line.next();) reader.take(line);
  reader.finish();
}

}  // namespace lockstep::readers
