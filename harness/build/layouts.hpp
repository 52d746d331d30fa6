#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {

/// This is a worker linked again from the same objects, with its code and static data in other
/// places.
struct Layout {
  fs::path executable;
  /// This holds its shared libraries that were linked again too, if there are any.
  fs::path library_folder;
};

/// Layout i has placement i % placements_a_cycle.
struct Layouts {
  std::vector<Layout> all;
  /// This says why there are none, such as "it is in no CMake build folder".
  std::string obstacle{};
  fs::path mirrored{};  ///< Each has a copy of the way down to the worker from this folder, if any.
};

/// A folder of layouts holds N/bin/<path of the executable> and N/lib/<libraries> for each N from
/// 0, or else a file that says why it has none.

Layout layout_in(const fs::path& folder, std::size_t number, const fs::path& executable);

/// It gives nothing if there is no such folder.
std::optional<Layouts> read_layouts(const fs::path& folder, const fs::path& executable);

void write_obstacle(const fs::path& folder, const std::string& obstacle);

/// Gives a worker's layouts: those that were kept with it, or those in its build folder, which are
/// linked on first use. They are filed under a digest of the worker and its libraries, so none is
/// stale.
///
/// `environment` is what the worker runs under. `may_link` is asked before any link.
Layouts layouts_of(
    const fs::path& worker, const Environment& environment,
    const std::function<bool()>& may_link = [] { return true; });

/// Lets the layouts find a file by the same relative path as the worker does. The file must lie in
/// the folder that they mirror.
void link_into_layouts(const Layouts& layouts, const fs::path& worker, const fs::path& file);

}  // namespace lockstep
