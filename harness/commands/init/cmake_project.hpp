#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/properties.hpp"

namespace lockstep::init {

/// An executable target that links Google Benchmark.
struct BenchmarkTarget {
  std::string name;
  fs::path file;
};

/// The one CMake build folder in or just below the current one. Throws if there are none, or
/// several.
fs::path find_build_folder();

/// Asks CMake, which configures the folder again for that. Other people's code, as FetchContent
/// brings it, is left out.
std::vector<BenchmarkTarget> benchmark_targets(const fs::path& build);

/// The options that the user configured the worker's folder with, as far as they would hold on
/// another machine.
Properties chosen_options(const fs::path& worker);

}  // namespace lockstep::init
