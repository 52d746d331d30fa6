#pragma once

#include <functional>

#include "base/properties.hpp"
#include "build/layout.hpp"

namespace lockstep {

/// A worker's layouts: those that were kept with it, or those in its build folder, which are linked
/// on first use. They are filed under a digest of the worker and its libraries, so none is stale.
///
/// `environment` is what the worker runs under. `may_link` is asked before any link.
Layouts layouts_of(
    const fs::path& worker, const Environment& environment,
    const std::function<bool()>& may_link = [] { return true; });

/// Lets the layouts find a file by the same relative path as the worker does. The file must lie in
/// the folder that they mirror.
void link_into_layouts(const Layouts& layouts, const fs::path& worker, const fs::path& file);

}  // namespace lockstep
