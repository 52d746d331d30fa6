#pragma once

#include <optional>
#include <vector>

#include "model/experiment.hpp"
#include "model/placement.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Gives a program's layouts. They are linked if need be, while no run on this host measures.
Layouts layouts_for(const LaunchSpec& side);

/// Gives the side with the layouts that it awaits, if they find all the files that the program
/// finds as it was built.
Side with_layouts(Side side, const Selection& selection);

/// Gives how many layouts the sides have. It gives nothing if their code has to stay as built.
std::optional<LayoutCounts> layout_counts(const std::vector<Side>& sides, const Method& method);

/// Gives the launch of the side with that number, at a placement.
LaunchSpec launch_at(const std::vector<Side>& sides, std::size_t side, const Placement& placement);

/// Gives what a report must say of the sides whose code cannot be moved.
Notes notes_on_placement(const std::vector<Side>& sides);

}  // namespace lockstep
