#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// These are seconds that the new side adds, with a 95% interval if there is one. A saving is
/// negative.
struct AddedTime {
  double seconds = 0;
  std::optional<double> low{};
  std::optional<double> high{};
};

/// This is a Kokkos label, a function, or an activity such as waiting.
struct TimeRow {
  std::string name;
  std::string remark{};  ///< This is its source line, or the GPU resources that changed.
  double old_seconds = 0;
  AddedTime added{};
};

/// This says how often something happens, such as "fences".
struct CountRow {
  std::string name;
  double before = 0;
  double after = 0;
  bool changed = false;
  std::string unit{};  ///< It is "B", "s", or empty for a number.
};

/// This holds the busy part of a function's machine code. A line that only one side has is empty on
/// the other.
struct CodeDifference {
  struct Line {
    std::string before;
    std::string after;
  };

  std::string function;
  std::vector<Line> lines;
};

struct Cause {
  std::string kind;  ///< docs/causes.md lists them.
  std::string name;
  bool is_label = false;  ///< The name is a Kokkos kernel's.
  double cost_share = 0;  ///< This is its share of the change.
  AddedTime added{};
  std::string detail{};
};

struct Profile {
  std::string per = "step";  ///< This says what all its figures are for.
  std::string obstacle{};    ///< This says why it has no times.
  int launches = 0;          ///< Each side had so many.
  double seconds = 0;        ///< The profile took this long.
  double change = 0;         ///< It is in seconds.
  double unexplained = 0;    ///< This is the part of that which is in no cause.
  std::vector<CountRow> counts{};
  std::vector<TimeRow> labels{};
  std::vector<TimeRow> functions{};
  std::vector<CodeDifference> code{};
};

/// This says why a case takes more time, or less. It has no part in any verdict.
struct Explanation {
  std::vector<Cause> causes;         ///< The largest comes first.
  std::optional<Profile> profile{};  ///< It holds nothing if none was asked for.
};

/// Gives a text such as "fences went from 3 to 5 a step".
std::string describe_count(const CountRow& row, const std::string& per);

}  // namespace lockstep
