#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/experiment.hpp"
#include "side/driver.hpp"
#include "side/side.hpp"
#include "stats/compare.hpp"

namespace lockstep {

/// This says what a driver is made for.
struct DriverSetup {
  std::vector<Side> sides;
  std::size_t cases = 1;  ///< This many cases share the budget.
  Experiment experiment{};
  std::uint64_t seed = 0;
};

/// This is one kind of program that can be run. The table of them is in kinds.cpp.
struct SideKind {
  Source source;
  /// It has Lockstep's library, so it can be laid out and can flush a GPU's cache.
  bool is_linked;

  /// Launches the program once, to learn what it is and has. It gives nothing if the program is of
  /// another kind, and may then say in `refusal` why this kind will not do.
  std::optional<Side> (*probe)(const LaunchSpec& launch, std::optional<Error>& refusal);

  std::unique_ptr<Driver> (*make_driver)(DriverSetup setup);
};

/// Finds out which kind a program is of. Throws if it does not start.
Side probe(const LaunchSpec& launch);

/// Throws if the side lacks the hardware that timing it takes.
void require_hardware(Side& side);

/// Says how the figures of two sides can be paired. Only sides in `lock_step` can share a driver.
judge::Pairing::Kind pairing_of(const Side& before, const Side& after);

/// A side that has only figures cannot take turns with another.
inline bool can_be_run(const Side& side) {
  return !side.figures;
}

/// Gives the driver that suits all the sides. Throws if none does.
std::unique_ptr<Driver> driver_for(DriverSetup setup);

/// Gives what a side reads, loads and writes in one more launch, which is not timed. The side sets
/// up each selected case in it and takes one step, but starts no further case after `deadline`.
UsedFiles trace_files(const Side& side, const Selection& selection,
                      Clock::time_point deadline = Clock::time_point::max());

/// Does the same, and also gives the paths that the side asks for and the folders that it lists.
UsedFiles trace_paths(const Side& side, const Selection& selection);

/// Takes the footprints that the side's selected cases lack, unless it cannot have any.
void take_footprints(const Side& side, const Selection& selection);

/// Gives what `trace_files` does, but launches only once for each side and set of cases, and takes
/// what it can from footprints.
const UsedFiles& files_of(const Side& side, const Selection& selection);

}  // namespace lockstep
