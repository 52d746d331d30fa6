#pragma once

#include "measure/settings.hpp"
#include "results/comparison.hpp"
#include "results/reported.hpp"

namespace lockstep {

/// Judges figures that were not measured side by side. Throws if they have no case in common.
Comparison diff(const Reported& before, const Reported& after, const Settings& settings);

/// Less the cases that --filter leaves out. Throws if that is all of them.
Reported selected(Reported reported, const Settings& settings);

Fingerprint fingerprint_of(const Reported& reported);

/// Its runs are the rounds.
SideSeries series_of(const ReportedCase& reported);

}  // namespace lockstep
