#pragma once

#include <optional>
#include <string>

#include "explain/samples.hpp"

namespace lockstep::explain {

/// Time is booked to an activity: a function or, where many serve one end, that end.
struct Activity {
  /// It is "function", "kernel", "waiting", "mpi", "fence", "deep_copy", "allocation", "strings",
  /// or "lock".
  std::string kind;
  std::string name;
  std::string tally{};  ///< This tally counts it.

  bool is_waiting() const { return kind == "waiting" || kind == "mpi"; }
  auto operator<=>(const Activity&) const = default;
};

Activity waiting();

/// Gives a name such as "md::force" or "dgemm_ in libblas". It stays the same when a function is
/// moved, cloned or given other parameters.
const std::string& function_name(const CodePlace& place);

/// `label` is the one that its code was seen under, if any.
Activity activity_of(const StackSample& sample, const std::string& label);

/// Says whether its caller is known, and is no part of the same activity.
bool is_called_from_outside(const StackSample& sample, const Activity& activity);

/// The label is "kernel/LABEL", "copy/" or "fence/".
std::optional<Activity> activity_of_label(const std::string& label);

}  // namespace lockstep::explain
