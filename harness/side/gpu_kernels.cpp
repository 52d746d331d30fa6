#include "side/gpu_kernels.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/text.hpp"
#include "build/libraries.hpp"
#include "gpu/read.hpp"
#include "stats/compare.hpp"

namespace lockstep {
namespace {

template <class Row>
void keep_selected(std::vector<Row>& rows, const std::string& worker, const Selection& selection) {
  const auto is_selected = selection.matcher();
  const std::size_t removed =
      std::erase_if(rows, [&](const Row& row) { return !is_selected(row.name); });
  if (!rows.empty()) return;
  throw Error(ExitCode::usage,
              fmt::format("--filter '{}' matches none of the {}", selection.filter,
                          counted(removed, "kernel")),
              "Here it selects kernels, not cases. See their names with: lockstep resources " +
                  shell_quote(worker));
}

}  // namespace

Run kernels_of(const LaunchSpec& side) {
  require_readable(side);
  return run_of_kernels(
      side.worker,
      resources::read(side.worker, own_libraries(fs::canonical(side.worker), settings_of(side))));
}

Resources selected_kernels(const Run& run, const Selection& selection) {
  Resources resources = run.resources;
  keep_selected(resources.kernels, run.name, selection);
  return resources;
}

Comparison compare_kernels(const Run& before, const Run& after, const Selection& selection,
                           const Rules& rules) {
  Comparison comparison = judge::compare(before, after, {judge::Pairing::Kind::untimed}, rules);
  keep_selected(comparison.cases, after.name, selection);
  return comparison;
}

}  // namespace lockstep
