#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "results/readers/hints.hpp"
#include "results/run.hpp"

namespace lockstep::readers {

inline constexpr std::size_t most_cases = 100'000;
inline constexpr std::size_t longest_name = 4096;

/// A number as a program printed it.
struct Printed {
  double value = 0;
  double step = 0;  ///< Of its last digit; 0 if it was not rounded.
};

/// Where in the file, and for which case, a figure stands.
struct Entry {
  std::size_t line;
  std::string_view name;

  /// Figures that differ in this are no repeats. It joins the name only if there are several, as
  /// between two sides it may be what is under test.
  std::string_view setting{};
};

/// Gathers what the readers find in the files of one side.
class RunBuilder {
 public:
  void begin_file(const std::string& name);

  /// A case's figures up to the next call are repetitions within one launch, and count once.
  void begin_run() { ++run_; }

  void saw_format(const std::string& format);
  bool knows_file() const { return knows_file_; }

  /// For the case's first figure, returns its workload, to add attributes to; otherwise null.
  Workload* add(const Entry& entry, const Unit& unit, Printed figure, const Phases& shares = {});

  /// The case failed, or was skipped.
  void add_lack(const Entry& entry, Status status, const std::string& reason);

  void add_fact(const std::string& name, std::string_view value);
  void warn(std::size_t line, const std::string& doubt);
  void note(Note note);

  [[noreturn]] void refuse(std::size_t line, const std::string& cause,
                           const std::string& next_step = {}) const;

  const std::string& file_name() const { return file_name_; }

  /// Rows of any kind in this file.
  std::size_t entries() const { return entries_; }

  Run finish(const std::string& source) &&;

 private:
  struct Account {
    CaseRun found;  ///< Until the end, its phases are shares of the cost.
    std::string setting;
    std::size_t run = 0;
    std::vector<double> repetitions{};
    double scatter = 0;
  };

  Account& account_of(const Entry& entry);
  static void close_run(Account& account);

  std::string file_name_;
  bool knows_file_ = false;
  std::size_t entries_ = 0;
  std::size_t run_ = 0;
  std::size_t latest_ = 0;  ///< The account.
  std::string key_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<Account> accounts_;
  std::set<std::string> formats_;
  std::map<std::string, std::set<std::string>> facts_;
  Notes notes_;
  std::size_t notes_left_out_ = 0;
};

}  // namespace lockstep::readers
