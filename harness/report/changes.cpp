#include "report/changes.hpp"

#include <algorithm>
#include <format>

#include "base/text.hpp"

namespace lockstep::report {
namespace {

std::string what_differs(const Changes& changes) {
  std::vector<std::string> parts;
  if (const std::vector<std::string>& all = changes.functions; !all.empty()) {
    parts.push_back("`" + all.front() + "`" +
                    (all.size() > 1 ? " and " + counted(all.size() - 1, "more function") : ""));
  }
  if (const std::vector<std::string>& all = changes.others; !all.empty()) {
    parts.push_back(all.front() +
                    (all.size() > 1 ? " and " + counted(all.size() - 1, "more difference") : ""));
  }
  return join(parts, "; ");
}

std::vector<std::string> describe_cases(const Comparison& comparison) {
  if (!comparison.changes) return {};
  const Changes& changes = *comparison.changes;
  const auto all = std::ranges::count(comparison.cases, Basis::live, &Finding::basis);
  const auto unchanged = std::ranges::count_if(comparison.cases, &Finding::is_unchanged);
  const auto changed = std::ranges::count_if(comparison.cases, [](const Finding& row) {
    return row.basis == Basis::live && !row.changed.empty();
  });
  std::vector<std::string> sentences;
  if (changes.is_in_start_up) {
    sentences.push_back(
        "Start-up has changed, which can change any case: " + what_differs(changes) + ".");
  } else if (changed > 0) {
    sentences.push_back(
        std::format("{} of {} {}{} changed {}: {}.", changed, counted(all, "case"),
                    changes.functions.empty() ? "use" : "run", changed == 1 ? "s" : "",
                    changes.functions.empty() ? "data" : "code", what_differs(changes)));
  } else if (unchanged > 0) {
    sentences.push_back(std::format("0 of {} run changed code.", counted(all, "case")));
  }
  if (unchanged > 0)
    sentences.back() += std::format(" {} {} unchanged.", unchanged, unchanged == 1 ? "is" : "are");
  for (const std::string& doubt : changes.doubts) {
    sentences.push_back(std::format("{} timed, since {}.",
                                    unchanged > 0 ? "Some cases are" : "Every case is", doubt));
  }
  if (unchanged > 0 && !changes.stamps.empty())
    sentences.push_back("Ignored as a version stamp: " + join(changes.stamps, ", ") + ".");
  return sentences;
}

}  // namespace

std::vector<std::string> describe_changes(const Comparison& comparison) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> sentences = describe_cases(comparison);
  std::vector<std::string> kernels;
  for (const Finding& row : comparison.cases) {
    if (row.new_kernel && !row.changed.empty())
      kernels.push_back("`" + row.name + "` for " + row.new_kernel->arch);
  }
  const std::size_t count = kernels.size();
  if (count == 0) return sentences;
  kernels.resize(std::min(count, most_named));
  sentences.push_back(std::format("The code of {} has changed: {}{}.", counted(count, "GPU kernel"),
                                  join(kernels, ", "), count > most_named ? ", and more" : ""));
  return sentences;
}

}  // namespace lockstep::report
