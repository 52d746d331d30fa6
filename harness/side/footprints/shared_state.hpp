#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "side/footprints/program.hpp"

namespace lockstep::footprints {

/// A footprint is of a case that runs alone. But in a suite, a case may use a global variable that
/// an earlier one has set. This finds those cases, from the instructions of their functions.
class SharedState {
 public:
  explicit SharedState(Program& program) : program_(program) {}

  /// Takes the cases in the order in which they run. It gives the earlier ones that store to a
  /// variable which this one uses and does not store to, with those that they depend on.
  std::vector<std::string> add_case(const std::string& name,
                                    const std::vector<Program::Located>& functions);

 private:
  Program& program_;
  std::vector<std::string> names_;
  std::vector<std::set<std::size_t>> before_;
  std::map<const binary::Part*, std::vector<std::size_t>> storers_;
};

/// This holds the variables that the changed cases may leave otherwise, on either side. It also
/// counts those whose addresses they take, since only a few cases are then in doubt.
class ChangedState {
 public:
  void add_case(const std::string& name, const std::vector<Program::Located>& functions,
                Program& program);

  /// Gives the changed cases that may write to a variable which these functions use and do not
  /// store to. A function that is among them does not count, as it would do the same for this case.
  std::set<std::string> cases_behind(const std::vector<Program::Located>& functions,
                                     Program& program) const;

 private:
  /// The keys are the names of a variable, and then of a function. The values are those of cases.
  std::map<std::string, std::map<std::string, std::set<std::string>>> writers_;
};

}  // namespace lockstep::footprints
