#pragma once

#include "base/files.hpp"
#include "judge/compare.hpp"
#include "results/history.hpp"
#include "results/selection.hpp"

namespace lockstep {

/// Orders each machine's runs, and finds where its cases moved. An empty label selects all.
/// Throws if there are no runs.
History study_history(const fs::path& folder, const std::string& label, const Selection& selection,
                      const Rules& rules);

/// How much each case varies between the runs of this machine and label, as far as they tell.
judge::Drifts learn_drifts(const fs::path& folder, const std::string& label,
                           const Fingerprint& print);

}  // namespace lockstep
