#pragma once

#include <format>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Gives the cases of any side that are selected, in the sides' order. Throws if there are none.
std::vector<std::string> select_cases(const std::vector<Side>& sides, const Selection& selection);

/// On the cases that were left out for being minor on all sides, if there are any.
Notes note_on_minor_cases(const std::vector<Side>& sides, const Selection& selection);

/// Drops the GPU kernels that the filter does not match. Throws if that is all of them.
template <class Row>
void keep_selected_kernels(std::vector<Row>& rows, const std::string& worker,
                           const Selection& selection) {
  const auto is_selected = selection.matcher();
  const std::size_t removed =
      std::erase_if(rows, [&](const Row& row) { return !is_selected(row.name); });
  if (!rows.empty()) return;
  throw Error(ExitCode::usage,
              std::format("--filter '{}' matches none of the {}", selection.filter,
                          counted(removed, "kernel")),
              "Here it selects kernels, not cases. See their names with: lockstep resources " +
                  shell_quote(worker));
}

}  // namespace lockstep
