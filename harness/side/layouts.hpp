#pragma once

#include <vector>

#include "model/experiment.hpp"
#include "side/side.hpp"

namespace lockstep {

/// Gives a program's layouts. They are linked if need be, while no run on this host measures.
Layouts layouts_for(const LaunchSpec& side);

/// Gives them only if they find all the files that the program finds as it was built.
Layouts usable_layouts(const Side& side, const Selection& selection);

/// Gives what a report must say of the sides whose code cannot be moved.
Notes notes_on_placement(const std::vector<Side>& sides);

}  // namespace lockstep
