// The OSU micro-benchmarks.

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"
#include "results/readers/formats.hpp"
#include "results/readers/size_table.hpp"
#include "results/readers/units.hpp"

namespace lockstep::readers {
namespace {

/// What a job script's line, such as "mpirun -n 4" or "on nodes a1 a2", says of the run's shape.
std::string shape_in(const Words& words) {
  constexpr std::array<std::string_view, 19> keys = {
      "n",        "np",     "N",     "H",        "w",         "ppn",
      "npernode", "host",   "hosts", "nodelist", "node",      "nodes",
      "ranks",    "ntasks", "tasks", "procs",    "processes", "ntasks-per-node",
      "map-by"};
  const auto has_digit = [](std::string_view word) { return std::ranges::any_of(word, is_digit); };
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t dashes = std::min(words[i].find_first_not_of('-'), words[i].size());
    const std::size_t end = std::min(words[i].find_first_of("=:"), words[i].size());
    const std::string key(words[i].substr(dashes, end - dashes));
    const bool is_word = key.size() > 2;
    if (std::ranges::count(keys, is_word ? lower_case(key) : key) == 0) continue;
    if (dashes == 0 && !is_word && end == words[i].size()) continue;

    std::vector<std::string> values;
    if (end + 1 < words[i].size()) values.emplace_back(words[i].substr(end + 1));
    const std::size_t most = dashes > 0 ? 1 : 8;
    for (std::size_t j = i + 1; j < words.size() && values.size() < most; ++j) {
      if (!has_digit(words[j]) || words[j].starts_with('-')) break;
      values.emplace_back(words[j]);
    }
    if (values.empty() && i > 0 && to_count(words[i - 1])) values.emplace_back(words[i - 1]);
    if (!values.empty()) parts.push_back(key + ":" + join(values, "+"));
  }
  return join(parts, "/");
}

/// "Size  Avg Latency(us)  Iterations". Pasting may have shrunk the gaps, so they tell nothing.
std::vector<std::string> headings_in(const Words& words) {
  std::vector<std::string> headings(1);
  for (const std::string_view word : words) {
    if (word == "#") continue;
    headings.back().append(headings.back().empty() ? "" : " ").append(word);
    if (word.ends_with(')') || word.ends_with("/s") || word == "Size" || word == "Iterations" ||
        word == "Validation") {
      headings.emplace_back();
    }
  }
  headings.pop_back();
  return headings;
}

std::optional<Unit> unit_under(const std::string& heading) {
  const std::size_t open = heading.find('(');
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
    if (table_ && table_->takes(line, builder_)) {
      take_row(line);
    } else if (const std::string_view first = words[words[0] == "#" && words.size() > 1 ? 1 : 0];
               first == "OSU" && std::ranges::count(words, "Test") > 0) {
      take_title(line);
    } else if (first == "Size" || (!name_.empty() && (first == "Avg" || first == "Overall(us)"))) {
      take_header(line);
    } else if (words[0] == "#") {
      close();
      take_remark(words);
    } else if (words.size() > 1 && !is_digit(words[0][0])) {
      if (std::string shape = shape_in(words); !shape.empty()) shape_ = std::move(shape);
    }
  }

  void close() {
    if (table_) table_->close(builder_);
    table_.reset();
  }

  void finish() {
    close();
    if (name_.empty() || contains(name_, "hello") || contains(name_, "init")) return;
    builder_.warn(title_line_, name_ + " has no table, so it was cut off");
  }

 private:
  void take_title(const Lines& line) {
    finish();
    builder_.saw_format("OSU");
    const std::string_view text = line.text();
    const std::size_t start = text.find("OSU") + 3;
    name_ = to_slug(text.substr(start, text.rfind("Test") - start));
    if (name_.starts_with("mpi-")) name_.erase(0, 4);
    name_ = "osu/" + name_;
    title_line_ = line.number();
    builder_.add_fact("osu.version", word_after(line.words(), "Test"));
  }

  void take_remark(const Words& words) {
    if (const auto pairs = word_after(words, "pairs:"); !pairs.empty() && !name_.empty()) {
      name_ += "/pairs:" + to_slug(pairs) + "/window:" + to_slug(word_after(words, "size:"));
    } else if (const auto sent = word_after(words, "Send", 4); !sent.empty() && !name_.empty()) {
      name_ += "/buffers:" + to_slug(sent) + to_slug(words.back());
    } else if (const auto type = word_after(words, "Datatype:"); !type.empty()) {
      // Before version 7 none is named, and the benchmarks send characters.
      type_ = type.starts_with("MPI_CHAR") ? "" : "/" + replace_all(to_slug(type), "mpi-", "");
    }
  }

  void take_header(const Lines& line) {
    std::vector<std::string> headings = headings_in(line.words());
    const bool has_sizes = !headings.empty() && headings.front() == "Size";
    column_ = has_sizes ? 1 : 0;
    const auto unit = column_ < headings.size() ? unit_under(headings[column_]) : std::nullopt;
    if (!unit) return;
    if (std::ranges::count(line.words(), "Size") > 1) {
      builder_.refuse(line.number(), "there are tables side by side",
                      "Give each a file of its own.");
    }
    close();
    unit_ = *unit;
    shown_.resize(headings.size() - column_);
    std::iota(shown_.begin(), shown_.end(), column_);
    if (name_.empty()) {  // A further datatype has no title of its own; a pasted table may have
                          // none.
      name_ = last_name_.empty() || type_.empty() ? "osu/" + unit_.metric : last_name_;
    }
    // The first shape goes unnamed, as hosts differ from one file to the next.
    const std::string& first_shape = first_shapes_.try_emplace(name_, shape_).first->second;
    table_.emplace(name_ + std::exchange(type_, ""), shape_ == first_shape ? "" : shape_,
                   std::move(headings), has_sizes, line.number());
    last_name_ = std::exchange(name_, "");
    builder_.saw_format("OSU");
    builder_.begin_run();
  }

  void take_row(const Lines& line) {
    table_->require_whole(line, builder_);
    if (line.words().back() == "Fail") {
      builder_.add_lack(table_->entry(line), Status::failed, "its validation failed");
    } else {
      table_->add(line, column_, unit_, shown_, builder_);
    }
  }

  RunBuilder& builder_;
  std::string name_;  ///< From a title whose table is still to come.
  std::string last_name_;
  std::string type_;
  std::size_t title_line_ = 0;
  std::string shape_;
  std::map<std::string, std::string> first_shapes_;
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
