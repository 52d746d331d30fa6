// The Intel MPI Benchmarks.

#include <algorithm>
#include <numeric>

#include "results/readers/formats.hpp"
#include "results/readers/size_table.hpp"
#include "results/readers/units.hpp"

namespace lockstep::readers {
namespace {

class ImbReader {
 public:
  explicit ImbReader(RunBuilder& builder) : builder_(builder) {}

  void take(const Lines& line) {
    const Words& words = line.words();
    if (words[0] == "#bytes" || words[0] == "#repetitions" || words[0] == "Group") {
      take_header(line);
    } else if (words[0].starts_with('#')) {
      close();
      take_remark(line);
    } else if (table_ && table_->takes(line, builder_)) {
      take_row(line);
    }
  }

  void close() {
    if (table_) table_->close(builder_);
    table_.reset();
  }

 private:
  void take_remark(const Lines& line) {
    const Words& words = line.words();
    const auto add = [&](const char* key, std::string_view value) {
      if (!value.empty()) name_.append(key).append(value);
    };
    if (const std::size_t version = line.text().find("MPI Benchmarks"); version < longest_name) {
      builder_.saw_format("IMB");
      builder_.add_fact("imb.version", trimmed(line.text().substr(version + 14)));
    } else if (const auto benchmark = word_after(words, "Benchmarking"); !benchmark.empty()) {
      name_ = "imb/" + std::string(benchmark);
    } else if (contains(line.text(), "groups of")) {
      add("/groups:", word_after(words, "("));
      add("/ranks:", word_after(words, "of"));
    } else {
      add("/ranks:", word_after(words, "#processes", 2));
      add("/mode:", word_after(words, "MODE:"));
    }
  }

  std::size_t column_of(std::string_view heading) const {
    const std::vector<std::string>& headings = table_->headings();
    return static_cast<std::size_t>(std::ranges::find(headings, heading) - headings.begin());
  }

  void take_header(const Lines& line) {
    const Words& words = line.words();
    if (std::ranges::count(words, "#repetitions") == 0) return;
    close();
    builder_.saw_format("IMB");
    if (words[0] == "Group") {
      builder_.refuse(line.number(), "this table has a row for each group", "Run with -multi 0.");
    }
    table_.emplace(name_, "", std::vector<std::string>(words.begin(), words.end()),
                   words[0] == "#bytes", line.number());
    builder_.begin_run();
    shown_.resize(words.size() - column_of("#repetitions") - 1);
    std::iota(shown_.begin(), shown_.end(), words.size() - shown_.size());
    for (const char* heading : {"t[usec]", "t_avg[usec]", "t_ovrl[usec]", "Mbytes/sec"}) {
      column_ = column_of(heading);
      if (column_ == words.size()) continue;
      unit_ = unit_for(heading[0] == 't' ? "us" : "MB/s").value();
      unit_.metric = unit_.more_is_better ? "bandwidth" : "time";
      return;
    }
    builder_.refuse(line.number(), "no column is a time or a bandwidth; the header may be cut off");
  }

  void take_row(const Lines& line) {
    const Words& words = line.words();
    for (const char* excuse : {"out-of-mem", "time-out", "int-overflow"}) {
      if (words.size() < 2 || !words[1].starts_with(excuse)) continue;
      builder_.add_lack(table_->entry(line), Status::skipped, no_result(excuse));
      return;
    }
    table_->require_whole(line, builder_);
    const std::size_t columns = table_->headings().size();
    const std::size_t defects = column_of("defects");
    if (defects < columns && to_number(words[defects]).value_or(Printed()).value != 0) {
      builder_.add_lack(table_->entry(line), Status::failed, "its answer has defects");
    } else if (table_->size() != 0 || !unit_.more_is_better) {
      table_->add(line, column_, unit_, shown_, builder_);
    } else if (const std::size_t rate = column_of("Msg/sec"); rate < columns) {
      // An empty message has no bandwidth.
      table_->add(line, rate, {"message rate", "messages/s", true}, {}, builder_);
    }
  }

  RunBuilder& builder_;
  std::string name_ = "imb/table";
  std::optional<SizeTable> table_;
  std::size_t column_ = 0;
  std::vector<std::size_t> shown_;
  Unit unit_;
};

}  // namespace

void read_imb(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "#repetitions") && !contains(log, "MPI Benchmarks")) return;
  ImbReader reader(builder);
  for (Lines line(log); line.next();) reader.take(line);
  reader.close();
}

}  // namespace lockstep::readers
