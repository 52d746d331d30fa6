#pragma once

#include <string>
#include <vector>

#include "model/explanation.hpp"
#include "model/finding.hpp"
#include "model/quantities.hpp"

namespace lockstep::report {

/// Each is empty if there is none.

std::string format_interval(const std::optional<CostRatio>& ratio);

/// Says how reports call a matrix's cell: "#1" for the first.
std::string cell_number(std::size_t index);

/// Gives "timesteps/s" if every case that ran calls its iteration a timestep, else "iterations/s".
std::string rate_unit(const std::vector<const SideSeries*>& cases);

/// Gives the unit that a case asks to be shown in, or nothing if it does not.
std::string own_unit(const SideSeries& series);

/// Gives the unit that all cases that ran ask to be shown in, such as "MB/s", or nothing if there
/// is none.
std::string own_unit(const std::vector<const SideSeries*>& cases);

/// Says what heads a column of cases that have no own unit in common.
std::string shared_unit(const std::vector<const SideSeries*>& cases);

/// Gives a line such as "Buffers for MPI: direct in 7 cases, staged in 6 cases", or nothing if no
/// case tells.
std::string transport_line(const std::vector<const SideSeries*>& cases);

/// Says whether a row is shown by the time of a step, and not in a unit of its own.
bool is_shown_by_time(const Finding& row);

/// Gives its timesteps a second, or else the first of its counters that is a rate: "GB/s 12.30 ->
/// 5.100". The result is empty if it has neither.
std::string main_rate(const Finding& row, const std::string& arrow);

/// Gives the rest of its counters, likewise.
std::string other_counters(const Finding& row);

}  // namespace lockstep::report
