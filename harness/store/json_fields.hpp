#pragma once

#include <optional>
#include <string>

#include "model/answer.hpp"
#include "store/json.hpp"

/// This file declares the fields of each type, which docs/json.md describes.
namespace lockstep {

// These are in run_fields.cpp.
void map_fields(JsonMapping& io, Note& note);
void map_fields(JsonMapping& io, Unit& unit);
void map_fields(JsonMapping& io, Fingerprint& print);
void map_fields(JsonMapping& io, Difference& change);
void map_fields(JsonMapping& io, LaunchBounds& bounds);
void map_fields(JsonMapping& io, KernelResources& kernel);
void map_fields(JsonMapping& io, Resources& resources);
void map_fields(JsonMapping& io, AdapterTraffic& port);
void map_fields(JsonMapping& io, Spread& spread);
void map_fields(JsonMapping& io, Overhead& overhead);
void map_fields(JsonMapping& io, CaseRun& each);
void map_fields(JsonMapping& io, Run& run);

// These are in comparison_fields.cpp.
void map_fields(JsonMapping& io, Finding& row);
void map_fields(JsonMapping& io, Comparison& comparison);
void map_fields(JsonMapping& io, Matrix& matrix);

// These are in explanation_fields.cpp.
void map_fields(JsonMapping& io, Explanation& explanation);

// These are in search_fields.cpp.
void map_fields(JsonMapping& io, Bisection& bisection);
void map_fields(JsonMapping& io, History& history);

// These are in history_entry_json.cpp.
struct ResultFile;
void map_fields(JsonMapping& io, ResultFile& file);

/// Gives a case's rate and its own figure, such as old_per_second and old_figure, for the `prefix`
/// "old_". Returns the latter.
std::optional<double> map_figures(JsonMapping& io, const std::string& prefix,
                                  const std::string& name, const SideSeries& series,
                                  std::optional<double> cost);

/// Maps one `part` of each round's cost.
void map_rounds(JsonMapping& io, const std::string& name, SideSeries& series, double Cost::*part);

/// Maps cost_ratio and interval.
void map_ratio(JsonMapping& io, std::optional<CostRatio>& ratio);

}  // namespace lockstep
