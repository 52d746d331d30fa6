// This file reads the log files and screen output of LAMMPS, and of SPARTA, which prints them in
// the same way.

#include <algorithm>
#include <format>

#include "base/text.hpp"
#include "formats/formats.hpp"
#include "formats/lines.hpp"

namespace lockstep::readers {
namespace {

/// This is a run or a minimisation, from its "Loop time" line to the end of its summary.
struct Loop {
  std::size_t line = 0;
  std::string seconds;
  std::string ranks;
  std::string atoms;
  double per_second = 0;
  bool minimizes = false;
  Phases shares{};
};

class LammpsReader {
 public:
  explicit LammpsReader(RunBuilder& builder) : builder_(builder) {}

  void take(const Lines& line) {
    const Words& words = line.words();
    const std::string_view text = line.text();
    if (is_digit(text[0])) {
      if (loop_ && contains(text, "CPU use")) threads_ = word_after(words, "x");
    } else if (is_among(words[0], " LAMMPS SPARTA ") && text.substr(6).starts_with(" (") &&
               text.ends_with(')')) {
      finish();
      program_ = words[0];
      builder_.saw_format(program_);
      builder_.begin_run();
      builder_.add_fact(lower_case(program_) + ".version", text.substr(8, text.find(')') - 8));
      runs_ = minimizations_ = 0;
      pair_.clear();
    } else if (text.starts_with("Loop time")) {
      take_loop(line);
    } else if (words[0] == "Step" || text.starts_with("Setting up") || contains(text, "-- Step ")) {
      close();
      if (unfinished_ == 0) unfinished_ = line.number();
    } else if (words[0] == "ERROR" || words[0] == "ERROR:") {
      error_ = excerpt(text);
      if (unfinished_ == 0) unfinished_ = line.number();
    } else if (words[0] == "pair_style" && words.size() > 1) {
      close();
      pair_ = replace_all(std::string(words[1]), "/", "-");
    } else if (text.starts_with("KOKKOS mode")) {
      builder_.add_fact("kokkos.version", word_after(words, "version"));
    } else if (loop_) {
      take_summary(line);
    }
  }

  void finish() {
    close();
    if (unfinished_ == 0 || !builder_.knows_file()) return;
    const std::string cause = error_.empty() ? "the run that starts here is cut off"
                                             : program_ + " stopped with " + error_;
    if (!any_finished_) builder_.refuse(unfinished_, "there is no finished run: " + cause);
    builder_.warn(unfinished_, cause);
    unfinished_ = 0;
    error_.clear();
  }

 private:
  void take_loop(const Lines& line) {
    close();
    const Words& words = line.words();
    const auto seconds = to_number(word_after(words, "of"));
    const auto steps = to_count(word_after(words, "for"));
    const std::string_view atoms = word_after(words, "with");
    const std::string_view noun = word_after(words, "with", 2);
    if (!seconds || !steps || !to_count(atoms) || !is_among(noun, " atoms particles ")) {
      builder_.refuse(line.number(), excerpt(line.text()) + " is cut off, or damaged");
    }
    program_ = noun == "atoms" ? "LAMMPS" : "SPARTA";
    builder_.saw_format(program_);
    unfinished_ = 0;
    if (*steps == 0) return;  // It only computed the forces.
    any_finished_ = true;
    loop_ = {line.number(), std::string(word_after(words, "of")),
             std::string(word_after(words, "on")), std::string(atoms),
             static_cast<double>(*steps) / seconds->value};
  }

  void take_summary(const Lines& line) {
    const Words& words = line.words();
    if (words[0] == "Performance:") {
      const auto unit = std::ranges::find_if(
          words, [](std::string_view word) { return word.starts_with("timesteps/s"); });
      const auto rate = unit == words.end() ? std::nullopt : to_number(*(unit - 1));
      // Below 1, its three decimals say less than the loop time does.
      if (rate && rate->value >= 1) loop_->per_second = rate->value;
    } else if (words[0] == "Minimization") {
      loop_->minimizes = true;
    } else if (words.size() > 2 && (words[1] == "|" || words[2] == "(%)") && !line.is_unended()) {
      constexpr std::size_t max_phases = 16;
      std::string_view percent = words.back();
      if (percent.size() > 2 && percent[0] == '(') percent = percent.substr(1, percent.size() - 2);
      const double share = to_number(percent).value_or(Printed()).value / 100;
      if (share > 0 && share <= 1 && loop_->shares.size() < max_phases) {
        loop_->shares[to_slug(words[0])] = share;
      }
    } else if (words[0] == "Nlocal:" || words[0] == "Cells:") {
      close();
    }
  }

  void close() {
    if (!loop_) return;
    const bool minimizes = loop_->minimizes;
    const std::string prefix = lower_case(program_);
    std::string name = std::format("{}/{}:{}", prefix, minimizes ? "minimize" : "run",
                                   minimizes ? ++minimizations_ : ++runs_);
    // SPARTA's particles come and go at random.
    if (program_ == "LAMMPS") name += "/atoms:" + loop_->atoms;
    std::string setting = (pair_.empty() ? "" : "pair:" + pair_ + "/") + "ranks:" + loop_->ranks;
    if (to_count(threads_) > 1) setting += "/threads:" + threads_;
    const std::string iteration = minimizes ? "iteration" : "timestep";
    if (Workload* first =
            builder_.add({loop_->line, name, setting}, {"rate", iteration + "s/s", true},
                         {loop_->per_second}, loop_->shares)) {
      first->attributes = {{"iteration", iteration}, {"loop time (s)", loop_->seconds}};
    }
    builder_.add_fact("lammps.pair_style", pair_);
    builder_.add_fact(prefix + ".ranks", loop_->ranks);
    builder_.add_fact(prefix + ".threads", to_count(threads_) ? threads_ : "");
    loop_.reset();
    threads_.clear();
  }

  RunBuilder& builder_;
  std::string program_ = "LAMMPS";
  std::optional<Loop> loop_;
  int runs_ = 0;
  int minimizations_ = 0;
  std::string pair_;
  std::string threads_;
  std::size_t unfinished_ = 0;  ///< This is the line where a run starts that has not ended.
  std::string error_;
  bool any_finished_ = false;
};

}  // namespace

void read_lammps(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "LAMMPS (") && !contains(log, "SPARTA (") && !contains(log, "Loop time of"))
    return;
  LammpsReader reader(builder);
  for (Lines line(log); line.next();) reader.take(line);
  reader.finish();
}

}  // namespace lockstep::readers
