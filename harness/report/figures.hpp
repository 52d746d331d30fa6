#pragma once

#include <string>
#include <vector>

#include "model/explanation.hpp"
#include "model/finding.hpp"

namespace lockstep::report {

/// Each is empty if there is none.

std::string format_interval(const std::optional<CostRatio>& ratio);

/// Four significant digits: "152.0", "48210", "1.250M".
std::string format_rate(double per_second);

/// "21.4 MB"; a MB is a million bytes.
std::string format_bytes(double bytes);

/// "3", "0.05", or a size or a time if `unit` is "B" or "s".
std::string format_count(double count, const std::string& unit);

/// "fences went from 3 to 5 a step"
std::string describe_count(const CountRow& row, const std::string& per);

/// How reports call a matrix's cell: "#1" for the first.
std::string cell_number(std::size_t index);

/// "1.71 ms"
std::string format_duration(double seconds);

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

}  // namespace lockstep::report
