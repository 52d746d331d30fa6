#include "report/differences.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace lockstep::report {
namespace {

std::string describe_difference(const Difference& change) {
  constexpr std::size_t longest_value = 60;
  std::string name = change.name;
  const bool is_library = name.starts_with("library.");
  if (is_library || name.starts_with("env.")) name.erase(0, name.find('.') + 1);
  if (is_library && change.old_value.empty()) return name + " is now loaded";
  if (change.new_value.empty())
    return name + (is_library ? " is no longer loaded" : " is no longer set");
  if (is_library || std::max(change.old_value.size(), change.new_value.size()) > longest_value) {
    return name + " changed";
  }
  if (change.old_value.empty()) return name + " is now " + change.new_value;
  return name + " went from " + change.old_value + " to " + change.new_value;
}

}  // namespace

std::string describe_differences(std::vector<Difference> changes) {
  constexpr std::size_t max_named = 3;
  // A user's own setting says more than the libraries that come and go with it.
  std::ranges::stable_sort(changes, {}, [](const Difference& change) {
    return std::pair(!change.name.starts_with("env."), change.name.starts_with("library."));
  });
  std::vector<std::string> parts;
  for (const Difference& change : changes | std::views::take(max_named)) {
    parts.push_back(describe_difference(change));
  }
  if (changes.size() > max_named)
    parts.push_back(counted(changes.size() - max_named, "more difference"));
  return join(parts, "; ");
}

}  // namespace lockstep::report
