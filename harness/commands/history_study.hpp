#pragma once

#include "base/files.hpp"
#include "measure/settings.hpp"
#include "results/history.hpp"

namespace lockstep {

/// Orders each machine's runs, and finds where its cases moved. An empty label selects all.
/// Throws if there are no runs.
History study_history(const fs::path& folder, const std::string& label, const Settings& settings);

/// How much each case varies between the runs of this machine and label, as far as they tell.
Drifts learn_drifts(const fs::path& folder, const std::string& label, const Fingerprint& print);

}  // namespace lockstep
