#pragma once

#include "results/comparison.hpp"
#include "results/json.hpp"
#include "results/matrix.hpp"

/// What a measurement finds beside each case's time: curves, ranks, adapters and advice.
namespace lockstep {

Json spread_to_json(const SideSeries& series);
Json adapter_to_json(const AdapterTraffic& port);

/// The fields `curves`, `adapters`, `memory` and `waived`.
Json findings_to_json(const Comparison& comparison);

/// Rows like those of cases, for an idle adapter and for a limit on memory, so that the verdict is
/// always the worst of the rows.
Json finding_rows(const Comparison& comparison);

Json advice_to_json(const Matrix& matrix);

}  // namespace lockstep
