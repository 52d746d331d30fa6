#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/run.hpp"

namespace lockstep::readers {

inline constexpr std::size_t max_cases = 100'000;
inline constexpr std::size_t longest_name = 4096;

/// This is a number as a program printed it, and what the program said of it.
struct Printed {
  double value = 0;
  double step = 0;           ///< This is the unit of its last digit, or 0 if it was not rounded.
  double spread = 0;         ///< This is the relative sd of the repetitions behind it.
  double timed_seconds = 0;  ///< It was taken over this time.
};

/// This says where in the file, and for which case, a figure stands.
struct Entry {
  std::size_t line;
  std::string_view name;

  /// Figures that differ in this are no repeats. It joins the name only if there are several, as
  /// between two sides it may be what is under test.
  std::string_view setting{};

  /// So are those that differ in these, of which each line has one. Only those that the others lack
  /// join the name.
  std::string_view options{};
};

/// This holds all the figures of one case.
struct Account {
  CaseRun found;  ///< Until the end, its phases are shares of the cost.
  std::string setting;
  std::string options;
  std::size_t first_run = 0;
  std::string first_place;  ///< It is "FILE:LINE".
  bool repeats_are_certain = false;
  std::size_t run = 0;
  std::vector<double> repetitions{};  ///< They belong to that run.
  double scatter = 0;

  void close_run();
};

/// Keeps figures apart by name, setting and options, and then makes cases of them.
class CaseTable {
 public:
  /// A new one has no first place.
  Account& of(const Entry& entry);

  std::size_t size() const { return accounts_.size(); }

  /// Throws if what it took for repeats cannot be.
  std::vector<CaseRun> finish(const std::string& source, Notes& notes) &&;

 private:
  void refuse_unlike_repeats() const;
  void tell_names_apart();

  std::size_t latest_ = 0;
  std::string key_;
  std::unordered_map<std::string, std::size_t> places_;
  std::vector<Account> accounts_;
};

/// A file's text goes to terminals, and is no place to send them commands from.
std::string printable(std::string_view text);

}  // namespace lockstep::readers
