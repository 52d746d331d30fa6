#pragma once

#include <vector>

#include "base/files.hpp"
#include "model/resources.hpp"

namespace lockstep::resources {

/// Gives the kernels of a program and its shared libraries, none of which is run. Throws an Error
/// with the cause if there are none, or if the figures of some could not be captured.
Resources read(const fs::path& program, const Properties& library_paths);

/// It is meant for a worker that is timed anyway. It need have no kernels, and a fault only becomes
/// a note.
Resources read_if_any(const fs::path& program, const Properties& library_paths);

}  // namespace lockstep::resources
