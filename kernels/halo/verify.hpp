#pragma once

#include <cstdint>

#include "halo/stencil.hpp"

/// Exact answers for the halo kernel. The checks throw on all ranks if any finds a wrong cell.
namespace lockstep::kernels::halo {

/// Sets the field to a plane wave, which each step only damps by a known factor.
void fill_with_wave(const Grid& grid, const Doubles& field);

/// Checks every owned cell against the wave after `steps` steps.
void check_wave(const Grid& grid, const Doubles& field, std::int64_t steps);

/// Gives each owned cell its number in the whole grid, and each ghost cell a mark that is no
/// number.
void fill_with_labels(const Grid& grid, const Doubles& field);

/// Checks that each ghost cell holds its owner's label, and that no other cell was touched.
void check_labels(const Grid& grid, const Doubles& field);

/// Checks the `steps` taken since fill_with_wave, a fresh step and a fresh exchange.
void verify(Diffusion& diffusion, std::int64_t steps);

}  // namespace lockstep::kernels::halo
