#pragma once

#include <climits>
#include <cstddef>

/// This file describes how the harness and the footprint tracer talk, through two folders.
///
/// The plan has a file for each image, named 0, 1 and so on. It holds the image's real path in
/// `path_size` bytes, and then the sorted addresses of its functions.
///
/// In the log, each process leaves a file for each image, whose name starts with that number. It
/// has a byte for each function, which is 1 if that was entered. At the end of each case, the
/// process appends a copy of those bytes, and clears them.
namespace lockstep::footprint_log {

inline constexpr const char* plan_variable = "LOCKSTEP_FOOTPRINT_PLAN";
inline constexpr const char* log_variable = "LOCKSTEP_FOOTPRINT_LOG";

inline constexpr std::size_t path_size = PATH_MAX;

/// This stands between a folder and a path that the program gave relative to it.
inline constexpr const char* relative_mark = "/./";

}  // namespace lockstep::footprint_log
