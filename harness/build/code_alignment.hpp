#pragma once

#include <string>

namespace lockstep {

/// Lets the linker put the code of an object file, or of each one in an archive, at any multiple of
/// 8 bytes. Returns whether that changed `file`.
///
/// GCC starts a loop at a multiple of 16 or of 8, as the code before it falls, and
/// -falign-functions fixes even its place in a cache line. An edit to the set-up would then move it
/// to where no pad can. Only compilers' code for x86-64 is touched, where that alignment is for
/// speed alone.
bool relax_code_alignment(std::string& file);

}  // namespace lockstep
