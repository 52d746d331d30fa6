#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "formats/case_table.hpp"
#include "model/run.hpp"
#include "model/unit.hpp"

namespace lockstep::readers {

/// This holds when and where some figures were taken, as far as their file says.
struct RunMetadata {
  std::string time{};  ///< It is as `find_time` gives it.
  std::string commit{};
  std::string subject{};  ///< This is the subject of that commit.
  std::string host{};
  Properties hardware{};
  std::string suite{};  ///< It is set where one file holds several, each at its own times.

  auto operator<=>(const RunMetadata&) const = default;
};

struct DatedRun {
  RunMetadata metadata;
  Run run;
};

/// Gathers what the readers find in the files of one side.
class RunBuilder {
 public:
  /// A history wants each occasion by itself. For a comparison, they are repeats.
  enum class Occasions { merged, apart };

  explicit RunBuilder(Occasions occasions = Occasions::merged) : occasions_(occasions) {}
  RunBuilder(const RunBuilder&) = delete;
  RunBuilder& operator=(const RunBuilder&) = delete;

  void begin_file(const std::string& name);

  /// The metadata holds for all that is added up to the next call.
  void begin_occasion(RunMetadata metadata);

  bool keeps_occasions_apart() const { return occasions_ == Occasions::apart; }

  /// A case's figures up to the next call are repetitions within one launch, and count once. Unless
  /// the file says that its runs are repeats, very different ones are refused.
  void begin_run(bool is_surely_a_repeat = false);

  void saw_format(const std::string& format);
  bool knows_file() const { return knows_file_; }

  /// See `Run::is_profile`.
  void saw_profile() { is_profile_ = true; }

  /// For the case's first figure, returns its workload, to add attributes to; otherwise null.
  Workload* add(const Entry& entry, const Unit& unit, Printed figure, const Phases& shares = {});

  /// The case failed, or was skipped.
  void add_missing(const Entry& entry, Status status, const std::string& reason);

  /// Notes a table by the name that its cases start with. One without rows becomes a failed case,
  /// unless it has a repeat with some.
  void add_table(const Entry& entry, bool has_rows);

  void add_fact(const std::string& name, std::string_view value);
  void warn(std::size_t line, const std::string& doubt);
  void note(Note note);

  [[noreturn]] void refuse(std::size_t line, const std::string& cause,
                           const std::string& next_step = {}) const;

  const std::string& file_name() const { return file_name_; }

  /// These are rows of any kind in this file.
  std::size_t entries() const { return entries_; }

  /// Gives one for each occasion that has cases.
  std::vector<DatedRun> finish(const std::string& source) &&;

 private:
  struct Gathered {
    CaseTable accounts;
    std::map<std::string, std::set<std::string>> facts;
  };

  using TableKey = std::tuple<std::string, std::string, std::string>;

  Account& account_of(const Entry& entry);
  void settle_empty_tables();

  Occasions occasions_;

  std::map<RunMetadata, Gathered> gathered_;
  Gathered* current_ = &gathered_[{}];
  std::string file_name_;
  bool knows_file_ = false;
  bool is_profile_ = false;
  std::size_t entries_ = 0;
  std::size_t run_ = 0;
  bool is_surely_a_repeat_ = false;
  std::set<std::string> formats_;
  std::set<TableKey> whole_tables_;
  std::map<TableKey, std::pair<std::string, std::size_t>>
      empty_tables_;  ///< This holds their files and lines.
  Notes notes_;
};

}  // namespace lockstep::readers
