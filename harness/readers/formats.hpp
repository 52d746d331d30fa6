#pragma once

#include <string_view>

#include "readers/tally.hpp"

/// One reader for each format, in a file of its own. Each adds what it knows in the text to the
/// tally, passes over the rest, and throws if what it knows is damaged. docs/files.md has the
/// rules.
namespace lockstep::readers {

void read_osu(std::string_view log, Tally& tally);
void read_imb(std::string_view log, Tally& tally);
void read_nccl(std::string_view log, Tally& tally);
void read_lammps(std::string_view log, Tally& tally);

/// Google Benchmark's, and Lockstep's own.
void read_json(std::string_view text, Tally& tally);

void read_csv(std::string_view text, const FigureHints& hints, Tally& tally);
void read_matches(std::string_view log, const FigureHints& hints, Tally& tally);

}  // namespace lockstep::readers
