#include "model/finding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <tuple>

namespace lockstep {

bool is_likely_slower(const Finding& row) {
  return row.gates && row.verdict == Verdict::undecided && row.ratio &&
         row.ratio->low > 1 + row.threshold;
}

bool is_unverified(const Finding& row) {
  return row.gates && row.verdict == Verdict::undecided && row.ceiling &&
         row.at_most.value_or(HUGE_VAL) >= 1 + *row.ceiling;
}

bool fails_undecided(const Finding& row) {
  return is_likely_slower(row) || is_unverified(row);
}

void sort_worst_first(std::vector<Finding>& cases) {
  std::ranges::stable_sort(cases, {}, [](const Finding& row) {
    return std::tuple(row.basis, row.verdict, row.ratio ? -row.ratio->estimate : 0.0);
  });
}

ExitCode exit_code(Verdict verdict) {
  switch (verdict) {
    case Verdict::failed:
      return ExitCode::failed;
    case Verdict::slower:
      return ExitCode::slower;
    case Verdict::undecided:
      return ExitCode::undecided;
    case Verdict::faster:
    case Verdict::same:
      return ExitCode::pass;
    case Verdict::new_case:
    case Verdict::skipped:
      break;
  }
  return ExitCode::absent;  // Nothing was compared, which is never a pass.
}

std::string_view to_string(Verdict verdict) {
  constexpr std::array names = {"failed", "slower", "undecided", "faster",
                                "same",   "new",    "skipped"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(Basis basis) {
  constexpr std::array names = {"live", "stored", "static"};
  return names.at(static_cast<std::size_t>(basis));
}

std::string_view to_string(Status status) {
  constexpr std::array names = {"absent", "measured", "skipped", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

Quantity quantity_of(const std::optional<KernelResources>& before,
                     const std::optional<KernelResources>& after) {
  const bool spills = before && after && before->spill_store_bytes != after->spill_store_bytes;
  const auto figure = [&](const std::optional<KernelResources>& kernel) -> std::optional<double> {
    if (!kernel) return std::nullopt;
    return spills ? kernel->spill_store_bytes : kernel->registers;
  };
  return {spills ? "spill_store_bytes" : "registers", spills ? "B" : "registers", figure(before),
          figure(after)};
}

std::string format_change(double ratio) {
  if (std::abs(ratio - 1) < 5e-4) return "+0.0%";
  return ratio < 100 ? std::format("{:+.1f}%", 100 * (ratio - 1)) : std::format("x{:.3g}", ratio);
}

std::string format_change(const std::optional<CostRatio>& ratio) {
  return ratio ? format_change(ratio->estimate) : "";
}

}  // namespace lockstep
