#pragma once

#include <optional>

#include "build/layout.hpp"

/// A folder of layouts holds N/bin/<path of the executable> and N/lib/<libraries> for each N from
/// 0, or else a file that says why it has none.
namespace lockstep {

Layout layout_in(const fs::path& folder, std::size_t number, const fs::path& executable);

/// Nothing if there is no such folder.
std::optional<Layouts> read_layouts(const fs::path& folder, const fs::path& executable);

void write_obstacle(const fs::path& folder, const std::string& obstacle);

}  // namespace lockstep
