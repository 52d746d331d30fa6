#pragma once

#include <optional>
#include <string>

#include "model/unit.hpp"

namespace lockstep::readers {

/// Gives the unit of a time ("us", "ms/step") or a rate ("GB/s", "ns/day", "GFLOPS"), and nothing
/// for any other.
std::optional<Unit> unit_for(const std::string& unit_name);

/// For any unit, or none, once it is known which way is better.
Unit plain_unit(const std::string& unit_name, bool more_is_better);

/// It gives nothing unless the hints tell which way is better.
std::optional<Unit> unit_for(const std::string& unit_name, const FigureHints& hints);

/// A rate of bytes becomes the time for one message, which can show a fixed cost.
Unit for_messages_of(double bytes, Unit unit);

}  // namespace lockstep::readers
