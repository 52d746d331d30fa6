#include "results/headline.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

namespace lockstep {

std::string time_stamp() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace lockstep
