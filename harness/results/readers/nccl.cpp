// NVIDIA's nccl-tests.

#include <algorithm>

#include "base/text.hpp"
#include "results/readers/formats.hpp"
#include "results/readers/size_table.hpp"

namespace lockstep::readers {
namespace {

/// The columns of one of a row's two cases.
struct Half {
  std::size_t time;
  std::vector<std::size_t> shown;
  std::size_t wrong;  ///< 0 if there is no count.
};

class NcclReader {
 public:
  explicit NcclReader(RunBuilder& builder) : builder_(builder) {}

  void take(const Lines& line) {
    const Words& words = line.words();
    if (words[0] != "#") {
      if (table_) take_row(line);
    } else if (word_after(words, "size") == "count") {
      take_header(line);
    } else if (word_after(words, "#") != "(B)") {
      take_remark(line);
    }
  }

  void close() {
    if (table_) table_->close(builder_);
    table_.reset();
    names_.clear();
  }

 private:
  void take_remark(const Lines& line) {
    const Words& words = line.words();
    const std::string_view first = word_after(words, "#");
    if (first == "Out" && words.back() == "FAILED") {
      for (const std::string& name : names_) {
        builder_.add_lack({line.number(), name, setting_}, Status::failed,
                          "values are out of bounds");
      }
    }
    close();
    if (first == "nccl-tests") {
      builder_.add_fact("nccl-tests.version", word_after(words, "version"));
      builder_.add_fact("nccl.version", words.back().substr(words.back().find('=') + 1));
    } else if (const auto started = word_after(words, "starting:"); !started.empty()) {
      collective_ = replace_all(std::string(started), "_perf", "");
    } else if (first == "nThread") {
      builder_.saw_format("nccl-tests");
      ranks_ = 0;
    } else if (first == "Rank") {
      ++ranks_;
    }
  }

  void take_header(const Lines& line) {
    close();
    builder_.saw_format("nccl-tests");
    // Older releases do not say which collective it is, so their tables are not taken for repeats.
    setting_ = collective_.empty() && ++unnamed_ > 1 ? "table:" + std::to_string(unnamed_) : "";
    name_ = "nccl/" + (collective_.empty() ? "collective" : collective_);
    if (ranks_ > 0) name_ += "/ranks:" + std::to_string(ranks_);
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
    if (halves_.size() != 2) builder_.refuse(line, "the header does not have two columns of times");
    table_.emplace(name_, setting_, std::move(headings), true, line);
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

  void take_row(const Lines& line) {
    const Words& words = line.words();
    if (words.size() > halves_.back().time && to_count(words[0]) && to_count(words[1])) {
      follow_kind(line);
    }
    if (!table_->takes(line, builder_)) return;
    table_->require_whole(line, builder_);
    if (table_->size() == 0) return;  // Too few bytes for an element on each rank.
    for (const Half& half : halves_) {
      const std::string variant = kind_ + (&half == halves_.data() ? "/out-of-place" : "/in-place");
      if (half.wrong > 0 && to_number(words[half.wrong]).value_or(Printed()).value != 0) {
        builder_.add_lack(table_->entry(line, variant), Status::failed, "some values are wrong");
      } else {
        table_->add(line, half.time, {"time", "us", false, 1e-6}, half.shown, builder_, variant);
      }
      if (half.wrong == 0) names_.emplace_back(table_->entry(line, variant).name);
    }
  }

  RunBuilder& builder_;
  std::string collective_;
  int ranks_ = 0;
  int unnamed_ = 0;
  std::string name_;
  std::string setting_;
  std::string kind_;
  std::vector<Half> halves_;
  std::optional<SizeTable> table_;
  std::vector<std::string> names_;  ///< Of the cases that only the last line calls wrong.
};

}  // namespace

void read_nccl(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "busbw") && !contains(log, "nThread")) return;
  NcclReader reader(builder);
  for (Lines line(log); line.next();) reader.take(line);
  reader.close();
}

}  // namespace lockstep::readers
