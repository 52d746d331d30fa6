// This file reads the Intel MPI Benchmarks.

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/command_line_context.hpp"
#include "formats/formats.hpp"
#include "formats/size_table.hpp"
#include "formats/units.hpp"

namespace lockstep::readers {
namespace {

class ImbReader {
 public:
  explicit ImbReader(RunBuilder& builder) : builder_(builder) {}

  void take(Lines& line) {
    const Words& words = line.words();
    if (is_among(words[0], " #bytes #repetitions Group ") &&
        std::ranges::contains(words, "#repetitions")) {
      take_header(line);
    } else if (words[0].starts_with('#')) {
      take_remark(line);
    } else if (SizeTable* table = table_for(line);
               table != nullptr && table->takes(line, builder_)) {
      take_row(*table, line);
    } else {
      caption_.take(words);
    }
  }

  void finish() {
    close();
    if (title_line_ > 0)
      builder_.add_table({std::exchange(title_line_, 0), name_, "", caption_.options()}, false);
  }

 private:
  void close() {
    for (const SizeTable& table : tables_ | std::views::values) table.close(builder_);
    tables_.clear();
  }

  void take_remark(const Lines& line) {
    const Words& words = line.words();
    const std::string_view text = line.text();
    const auto add = [&](const char* key, std::string_view value) {
      if (!value.empty()) name_.append(key).append(value);
    };
    if (const std::size_t version = text.find("MPI Benchmarks"); version < longest_name) {
      finish();
      caption_.forget_header();
      builder_.saw_format("IMB");
      builder_.add_fact("imb.version", trimmed(text.substr(version + 14)));
    } else if (const auto benchmark = word_after(words, "Benchmarking"); !benchmark.empty()) {
      finish();
      name_ = "imb/" + std::string(benchmark);
      title_line_ = line.number();
    } else if (contains(text, "invalid for")) {  // It does not run on so few processes.
      title_line_ = 0;
    } else if (text.starts_with("#--") || contains(text, "MPI_Finalize")) {
      close();
    } else if (contains(text, "groups of")) {
      add("/groups:", word_after(words, "("));
      add("/ranks:", word_after(words, "of"));
    } else if (const auto ranks = word_after(words, "#processes", 2); !ranks.empty()) {
      add("/ranks:", ranks);
      caption_.set("threads", to_slug(word_after(words, "(threads:")));
    } else if (words.size() > 3 && is_among(words[1], " MPI_Datatype MPI_Op window_size ")) {
      caption_.set(to_slug(text.substr(0, text.find_first_of(":="))), to_slug(words.back()));
    } else {
      add("/mode:", word_after(words, "MODE:"));
      caption_.take_arguments(words);
    }
  }

  std::size_t column_of(std::string_view heading) const {
    return static_cast<std::size_t>(std::ranges::find(headings_, heading) - headings_.begin());
  }

  void take_header(const Lines& line) {
    close();
    builder_.saw_format("IMB");
    builder_.begin_run();
    title_line_ = 0;
    has_groups_ = line.words()[0] == "Group";
    headings_.assign(line.words().begin() + (has_groups_ ? 1 : 0), line.words().end());
    open(0, line.number());
    shown_.resize(headings_.size() - column_of("#repetitions") - 1);
    std::ranges::iota(shown_, headings_.size() - shown_.size());
    for (const char* heading :
         {"t[usec]", "t_avg[usec]", "t_ovrl[usec]", "t_max[usec]", "Mbytes/sec"}) {
      column_ = column_of(heading);
      if (column_ == headings_.size()) continue;
      unit_ = unit_for(heading[0] == 't' ? "us" : "MB/s").value();
      unit_.metric = unit_.more_is_better ? "bandwidth" : "time";
      return;
    }
    builder_.refuse(line.number(), "no column is a time or a bandwidth; the header may be cut off");
  }

  SizeTable& open(std::int64_t group, std::size_t line) {
    const std::string name = name_ + (has_groups_ ? "/group:" + std::to_string(group) : "");
    return tables_
        .try_emplace(group, SizeTable::Title{name, caption_.place_of(name), caption_.options()},
                     headings_, headings_[0] == "#bytes", line)
        .first->second;
  }

  /// With -multi 1, the rows of all groups take turns, each after its number.
  SizeTable* table_for(Lines& line) {
    if (tables_.empty()) return nullptr;
    const std::optional<std::int64_t> group = to_count(line.words()[0]);
    if (!has_groups_ || !group || line.words().size() < 2 || !to_count(line.words()[1]))
      return &tables_.begin()->second;
    line.drop_first_word();
    return tables_.contains(*group) ? &tables_.at(*group) : &open(*group, line.number());
  }

  void take_row(SizeTable& table, const Lines& line) {
    const Words& words = line.words();
    for (const char* excuse : {"out-of-mem", "time-out", "int-overflow"}) {
      if (words.size() < 2 || !words[1].starts_with(excuse)) continue;
      builder_.add_missing(table.entry(line), Status::skipped, no_result(excuse));
      return;
    }
    table.require_whole(line, builder_);
    const std::size_t defects = column_of("defects");
    if (defects < headings_.size() && to_number(words[defects]).value_or(Printed()).value != 0) {
      builder_.add_missing(table.entry(line), Status::failed, "its answer has defects");
    } else if (table.size() != 0 || !unit_.more_is_better) {
      table.add(line, column_, unit_, shown_, builder_);
    } else if (const std::size_t rate = column_of("Msg/sec"); rate < headings_.size()) {
      // An empty message has no bandwidth.
      table.add(line, rate, {"message rate", "messages/s", true}, {}, builder_);
    }
  }

  RunBuilder& builder_;
  CommandLineContext caption_{[](std::string_view file) { return file.starts_with("IMB-"); }};
  std::string name_ = "imb/table";
  std::size_t title_line_ = 0;  ///< This is the title of a benchmark whose table is still to come.
  std::vector<std::string> headings_;
  bool has_groups_ = false;
  std::map<std::int64_t, SizeTable> tables_;  ///< They go by group.
  std::size_t column_ = 0;
  std::vector<std::size_t> shown_;
  Unit unit_;
};

}  // namespace

void read_imb(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "#repetitions") && !contains(log, "MPI Benchmarks")) return;
  ImbReader reader(builder);
  for (Lines line(log); line.next();) reader.take(line);
  reader.finish();
}

}  // namespace lockstep::readers
