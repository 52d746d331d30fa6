#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "formats/run_builder.hpp"

// There is one reader for each format, in a file of its own in tools/. Each adds what it knows in
// the text to the builder, passes over the rest, and throws if what it knows is damaged.
// docs/files.md has the rules.
namespace lockstep::readers {

using ReadLog = void(std::string_view log, RunBuilder& builder);

ReadLog read_osu, read_imb, read_nccl, read_lammps, read_benchmark_table, read_kernel_timer,
    read_space_time_stack, read_stacked_timer, read_watchr, read_nvbench, read_hyperfine,
    read_reframe, read_nsys, read_rocprof, read_babelstream;

struct LogFormat {
  std::string_view name;
  ReadLog* read;
};

/// These are the formats that name themselves. A job's output may hold several.
inline constexpr auto log_formats = std::to_array<LogFormat>({
    {"OSU", read_osu},
    {"IMB", read_imb},
    {"nccl-tests", read_nccl},
    {"LAMMPS, SPARTA", read_lammps},
    {"Google Benchmark", read_benchmark_table},
    {"Kokkos Tools' kernel timer", read_kernel_timer},
    {"its space-time stack", read_space_time_stack},
    {"StackedTimer", read_stacked_timer},
    {"Watchr", read_watchr},
    {"nvbench", read_nvbench},
    {"hyperfine", read_hyperfine},
    {"ReFrame", read_reframe},
    {"nsys", read_nsys},
    {"rocprof", read_rocprof},
    {"BabelStream", read_babelstream},
});

/// Calls the JSON readers below.
ReadLog read_json;

struct JsonOutline;
using ReadJson = void(const nlohmann::json& document, std::size_t line, RunBuilder& builder);

ReadJson read_nvbench_json, read_hyperfine_json, read_kernel_timer_json;
void read_benchmark_json(JsonOutline outline, RunBuilder& builder);
void read_own_json(const std::string& text, const std::string& format, RunBuilder& builder);

void read_csv(std::string_view text, const FigureHints& hints, RunBuilder& builder);
void read_matches(std::string_view log, const FigureHints& hints, RunBuilder& builder);

}  // namespace lockstep::readers
