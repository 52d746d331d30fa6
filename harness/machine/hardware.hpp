#pragma once

#include "model/fingerprint.hpp"
#include "support/files.hpp"

namespace lockstep {

/// The class of this host: CPU model, CPU count, GPU model and fabric. Nothing in it names the
/// host or varies between boots. `root` holds proc and sys.
Facts probe_hardware(const fs::path& root = "/");

}  // namespace lockstep
