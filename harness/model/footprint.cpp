#include "model/footprint.hpp"

#include <array>

namespace lockstep {

std::string_view to_string(Fact::Kind kind) {
  constexpr std::array words = {"function", "data",   "reachable_data", "spacing",  "leftover",
                                "header",   "symbol", "libraries",      "variable", "input",
                                "loaded",   "sought", "listed",         "output"};
  return words.at(static_cast<std::size_t>(kind));
}

}  // namespace lockstep
