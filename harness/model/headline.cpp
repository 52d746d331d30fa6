#include "model/headline.hpp"

#include <ctime>

#include "model/dates.hpp"

namespace lockstep {

std::string time_stamp() {
  return format_time(std::time(nullptr));
}

}  // namespace lockstep
