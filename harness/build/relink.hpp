#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "base/files.hpp"
#include "base/process/process.hpp"
#include "build/link_command.hpp"

namespace lockstep {

/// Gives an object file for the machine that `model`, an ELF file, is for. In each section of code
/// and static data it begins a block of four cache lines and takes `bytes`, so whatever is linked
/// after it begins `bytes` into a block, if its own alignment allows. It has no symbols, and none
/// of it ever runs.
///
/// Pads with different `fill` are never folded into one.
std::string pad_object(const fs::path& model, std::size_t bytes, std::size_t fill);

/// Lets the linker put the code of an object file, or of each one in an archive, at any multiple of
/// 8 bytes. Returns whether that changed `file`.
///
/// GCC starts a loop at a multiple of 16 or of 8, as the code before it falls, and
/// -falign-functions fixes even its place in a cache line. An edit to the set-up would then move it
/// to where no pad can. Only compilers' code for x86-64 is touched, where that alignment is for
/// speed alone.
bool relax_code_alignment(std::string& file);

/// Gives the same link, from copies in `scratch` of those inputs whose code's alignment can be
/// relaxed.
LinkCommand with_movable_code(LinkCommand link, const fs::path& scratch);

/// Gives the link again, to `output`, with nothing in the build folder written. With a `layout`, a
/// pad comes before each object and archive, so that each begins at that layout's place in a cache
/// line, and some lines further on. The pads are written to `scratch`.
Command relink(const LinkCommand& link, const fs::path& output, std::optional<std::size_t> layout,
               const fs::path& scratch);

/// Says whether two ELF files have the same code and static data.
bool same_contents(const fs::path& first, const fs::path& second);

}  // namespace lockstep
