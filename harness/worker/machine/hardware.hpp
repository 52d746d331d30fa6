#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace lockstep {

/// The class of this host: CPU model, CPU count, GPU model and fabric. Nothing in it names the
/// host or varies between boots. `root` holds proc and sys.
Properties probe_hardware(const fs::path& root = "/");

}  // namespace lockstep
