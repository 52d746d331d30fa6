#pragma once

#include <array>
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

struct LogFormat {
  std::string_view name;
  void (*read)(std::string_view log, RunBuilder& builder);
};

/// The formats that name themselves. A job's output may hold several.
inline constexpr auto log_formats = std::to_array<LogFormat>({
    {"OSU", read_osu},
    {"IMB", read_imb},
    {"nccl-tests", read_nccl},
    {"LAMMPS", read_lammps},
});

/// Google Benchmark's, and Lockstep's own.
void read_json(std::string_view text, RunBuilder& builder);

void read_csv(std::string_view text, const FigureHints& hints, RunBuilder& builder);
void read_matches(std::string_view log, const FigureHints& hints, RunBuilder& builder);

}  // namespace lockstep::readers
