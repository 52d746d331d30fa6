// This file reads NVIDIA's nccl-tests, and AMD's rccl-tests.

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "formats/command_line_context.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/size_table.hpp"

namespace lockstep::readers {
namespace {

/// This holds the columns of one of a row's two cases.
struct Half {
  std::size_t time;
  std::vector<std::size_t> shown;
  std::size_t wrong;  ///< It is 0 if there is no count.
};

/// NCCL may log "host:12:34 [0] NCCL INFO ..." between two parts of a row. Lines keep their
/// numbers.
std::string without_debug_lines(std::string_view log) {
  static const RE2 debug(R"((.*?):\d+:\d+ \[\d+\] .*[NR]CCL (?:INFO|WARN).*)");
  static const RE2 after_number(R"((.*\s-?[\d.]+|.*\sN/A)[A-Za-z]\S*)");
  std::set<std::string> hosts;
  std::string mended;
  std::string begun;
  std::size_t lines = 0;
  for (Lines line(log); line.next();) {
    if (line.words()[0] == "#" && word_after(line.words(), "#") == "Rank") {
      const std::string_view host = word_after(line.words(), "on");
      hosts.emplace(host.substr(0, host.find('.')));
    }
    std::string start;
    if (contains(line.text(), "CCL ") && matches(line.text(), debug, &start)) {
      if (!contains(start, " ") || !is_digit(start[0])) continue;
      const auto host = std::ranges::find_if(
          hosts, [&](const std::string& each) { return start.ends_with(each); });
      if (host != hosts.end()) {
        start.resize(start.size() - host->size());
      } else {
        matches(std::string(start), after_number, &start);
      }
      begun += start + " ";
      continue;
    }
    mended.append(line.number() - 1 - lines, '\n');
    lines = line.number() - 1;
    mended.append(std::exchange(begun, "")).append(line.text());
    if (line.is_unended()) return mended;
  }
  return mended + "\n" + begun;
}

class NcclReader {
 public:
  explicit NcclReader(RunBuilder& builder) : builder_(builder) {}

  void take(const Lines& line) {
    const Words& words = line.words();
    if (words[0] != "#") {
      if (!table_ || !take_row(line)) caption_.take(words);
    } else if (word_after(words, "size") == "count") {
      take_header(line);
    } else if (word_after(words, "#") != "(B)") {
      take_remark(line);
    }
  }

  void finish() {
    close();
    if (start_line_ > 0)
      builder_.add_table({std::exchange(start_line_, 0), name_now(), "", caption_.options()},
                         false);
  }

 private:
  void close() {
    if (table_) table_->close(builder_);
    table_.reset();
    names_.clear();
  }

  std::string name_now() const {
    return "nccl/" + (collective_.empty() ? "collective" : collective_) +
           (ranks_ > 0 ? "/ranks:" + std::to_string(ranks_) : "");
  }

  void take_remark(const Lines& line) {
    const Words& words = line.words();
    const std::string_view first = word_after(words, "#");
    if (first == "Out" && words.back() == "FAILED") {
      for (const std::string& name : names_) {
        builder_.add_missing({line.number(), name, title_.setting, title_.options}, Status::failed,
                             "values are out of bounds");
      }
    }
    if (first == "Out" || first == "Avg") {
      close();
    } else if (first == "Testing" && table_) {  // The next cycle has no header of its own.
      open(table_->headings(), line.number());
      builder_.begin_run();
    } else if (first == "Blocking") {
      caption_.set("blocking", digest(line.text()).substr(0, 4));
    } else if (first == "out-of-place" || first == "in-place") {
      first_half_ = "/" + std::string(first);
    } else if (first == "nccl-tests") {
      builder_.add_fact("nccl-tests.version", word_after(words, "version"));
      builder_.add_fact("nccl.version", words.back().substr(words.back().find('=') + 1));
    } else if (const auto started = word_after(words, "starting:"); !started.empty()) {
      finish();
      collective_ = replace_all(std::string(started), "_perf", "");
    } else if (first == "nThread") {
      take_parameters(line);
    } else if (first == "Rank") {
      ++ranks_;
      hosts_.emplace(word_after(words, "on"));
      caption_.set("nodes", std::to_string(hosts_.size()));
    }
  }

  void take_parameters(const Lines& line) {
    const Words& words = line.words();
    finish();
    builder_.saw_format("nccl-tests");
    start_line_ = line.number();
    ranks_ = 0;
    hosts_.clear();
    caption_.forget_header();
    for (const char* key : {"nThread", "nGpus", "validation:", "graph:", "unalign:"})
      caption_.set(to_slug(key), word_after(words, key));
    caption_.set("aggregated", word_after(words, "agg", 2));
  }

  void take_header(const Lines& line) {
    close();
    builder_.saw_format("nccl-tests");
    // Older releases do not say which collective it is, so their tables are not taken for repeats.
    const std::string name = name_now();
    const bool is_unnamed = collective_.empty() && ++unnamed_ > 1;
    if (std::ranges::contains(line.words(), "cputime")) caption_.set("clock", "cpu");
    title_ = {name, is_unnamed ? "table:" + std::to_string(unnamed_) : caption_.place_of(name),
              caption_.options()};
    start_line_ = 0;
    collective_.clear();
    kind_.clear();
    open({line.words().begin() + 1, line.words().end()}, line.number());
    builder_.begin_run();
  }

  void open(std::vector<std::string> headings, std::size_t line) {
    halves_.clear();
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (headings[i] == "time" || headings[i] == "cputime") halves_.push_back({i, {}, 0});
      if (halves_.empty()) continue;
      if (headings[i] == "#wrong") halves_.back().wrong = i;
      if (headings[i].ends_with("bw")) headings[i] += " (GB/s)";
      if (headings[i].ends_with("(GB/s)")) halves_.back().shown.push_back(i);
    }
    if (halves_.empty() || halves_.size() > 2)
      builder_.refuse(line, "the header does not have one or two columns of times");
    if (table_ && table_->has_rows()) table_->close(builder_);
    table_.emplace(title_, std::move(headings), true, line);
  }

  /// The sizes start again for each datatype, operator and root, under the same header.
  void follow_kind(const Lines& line) {
    const Words& words = line.words();
    std::vector<std::string> headings;
    std::string kind;
    for (std::size_t i = 2; i < halves_.front().time; ++i) {
      if (words[i] == "none" || words[i] == "-1") continue;
      if (table_->headings()[i] == "redop" && to_number(words[i])) {  // Some leave it blank.
        headings = table_->headings();
        std::erase(headings, "redop");
        open(headings, line.number());
        follow_kind(line);
        return;
      }
      kind.append(is_digit(words[i][0]) ? "/root:" : "/").append(words[i]);
    }
    if (kind != kind_) open(table_->headings(), line.number());
    kind_ = kind;
  }

  bool take_row(const Lines& line) {
    const Words& words = line.words();
    if (words.size() > halves_.back().time && to_count(words[0]) && to_count(words[1])) {
      follow_kind(line);
    }
    if (!table_->takes(line, builder_)) return false;
    table_->require_whole(line, builder_);
    if (table_->size() == 0) return true;  // There are too few bytes for an element on each rank.
    for (const Half& half : halves_) {
      const std::string place = &half == halves_.data() ? "/out-of-place" : "/in-place";
      const std::string variant = kind_ + (halves_.size() == 1 ? first_half_ : place);
      if (half.wrong > 0 && to_number(words[half.wrong]).value_or(Printed()).value != 0) {
        builder_.add_missing(table_->entry(line, variant), Status::failed, "some values are wrong");
      } else {
        table_->add(line, half.time, {"time", "us", false, 1e-6}, half.shown, builder_, variant);
      }
      if (half.wrong == 0) names_.emplace_back(table_->entry(line, variant).name);
    }
    return true;
  }

  RunBuilder& builder_;
  std::string collective_;
  int ranks_ = 0;
  int unnamed_ = 0;
  std::set<std::string> hosts_;
  std::size_t start_line_ = 0;  ///< This is the first line of a run whose table is still to come.
  CommandLineContext caption_{[](std::string_view file) { return file.ends_with("_perf"); }};
  SizeTable::Title title_;
  std::string first_half_ = "/in-place";
  std::string kind_;
  std::vector<Half> halves_;
  std::optional<SizeTable> table_;
  /// These are the names of the cases that only the last line calls wrong.
  std::vector<std::string> names_;
};

}  // namespace

void read_nccl(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "busbw") && !contains(log, "nThread")) return;
  NcclReader reader(builder);
  const bool has_debug_lines = contains(log, "CCL INFO") || contains(log, "CCL WARN");
  const std::string mended = has_debug_lines ? without_debug_lines(log) : "";
  for (Lines line(has_debug_lines ? mended : log); line.next();) reader.take(line);
  reader.finish();
}

}  // namespace lockstep::readers
