#pragma once

#include <string_view>

#include "results/readers/run_builder.hpp"

/// One reader for each format, in a file of its own. Each adds what it knows in the text to the
/// builder, passes over the rest, and throws if what it knows is damaged. docs/files.md has the
/// rules.
namespace lockstep::readers {

void read_osu(std::string_view log, RunBuilder& builder);
void read_imb(std::string_view log, RunBuilder& builder);
void read_nccl(std::string_view log, RunBuilder& builder);
void read_lammps(std::string_view log, RunBuilder& builder);

/// Google Benchmark's, and Lockstep's own.
void read_json(std::string_view text, RunBuilder& builder);

void read_csv(std::string_view text, const FigureHints& hints, RunBuilder& builder);
void read_matches(std::string_view log, const FigureHints& hints, RunBuilder& builder);

}  // namespace lockstep::readers
