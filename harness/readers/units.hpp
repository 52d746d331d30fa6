#pragma once

#include <optional>
#include <string>

#include "model/reported.hpp"

namespace lockstep::readers {

/// For a time ("us", "ms/step") or a rate ("GB/s", "ns/day", "GFLOPS"); nothing for any other unit.
std::optional<Gauge> gauge_for(const std::string& unit);

/// For any unit, or none, once it is known which way is better.
Gauge plain_gauge(const std::string& unit, bool more_is_better);

/// Nothing unless the hints tell which way is better.
std::optional<Gauge> gauge_for(const std::string& unit, const FigureHints& hints);

/// A rate of bytes becomes the time for one message, which can show a fixed cost.
Gauge for_messages_of(double bytes, Gauge gauge);

}  // namespace lockstep::readers
