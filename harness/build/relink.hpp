#pragma once

#include <cstddef>
#include <optional>

#include "base/process/command.hpp"
#include "build/link_command.hpp"

namespace lockstep {

/// The same link, from copies in `scratch` of those inputs whose code's alignment can be relaxed.
LinkCommand with_movable_code(LinkCommand link, const fs::path& scratch);

/// The link again, to `output`, with nothing in the build folder written. With a `layout`, a pad
/// comes before each object and archive, so that each begins at that layout's place in a cache
/// line, and some lines further on. The pads are written to `scratch`.
Command relink(const LinkCommand& link, const fs::path& output, std::optional<std::size_t> layout,
               const fs::path& scratch);

/// Whether two ELF files have the same code and static data.
bool same_contents(const fs::path& first, const fs::path& second);

}  // namespace lockstep
