#pragma once

#include <string>
#include <vector>

#include "model/explanation.hpp"
#include "model/finding.hpp"
#include "model/quantities.hpp"

namespace lockstep::report {

/// Each is empty if there is none.

std::string format_interval(const std::optional<CostRatio>& ratio);

/// How reports call a matrix's cell: "#1" for the first.
std::string cell_number(std::size_t index);

/// "timesteps/s" if every case that ran calls its iteration a timestep, else "iterations/s".
std::string rate_unit(const std::vector<const SideSeries*>& cases);

/// The unit that a case asks to be shown in; empty if it does not.
std::string own_unit(const SideSeries& series);

/// The unit that all cases that ran ask to be shown in, such as "MB/s"; empty if there is none.
std::string own_unit(const std::vector<const SideSeries*>& cases);

/// What heads a column of cases that have no own unit in common.
std::string shared_unit(const std::vector<const SideSeries*>& cases);

/// "Buffers for MPI: direct in 7 cases, staged in 6 cases"; empty if no case tells.
std::string transport_line(const std::vector<const SideSeries*>& cases);

/// Whether a row is shown by the time of a step, and not in a unit of its own.
bool is_shown_by_time(const Finding& row);

/// Its timesteps a second, or else the first of its counters that is a rate: "GB/s 12.30 -> 5.100".
/// Empty if it has neither.
std::string main_rate(const Finding& row, const std::string& arrow);

/// The rest of its counters, likewise.
std::string other_counters(const Finding& row);

}  // namespace lockstep::report
