#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "explain/binutils.hpp"
#include "explain/samples.hpp"
#include "model/explanation.hpp"

namespace lockstep::explain {

/// Books samples, by offset, to their instructions, and marks the hot ones. Without samples, all
/// are.
void weigh(Listing& listing, const std::map<std::uint64_t, double>& samples);

bool are_identical(const Listing& a, const Listing& b);

struct CodeChange {
  /// It is "identical", "vectorization", "atomic", "division", "spills", or "code" for any other.
  std::string kind;
  std::string phrase;  ///< It follows the function's name.
};

/// Says what sets the slower of two weighed listings apart. `slower` is its side.
CodeChange compare_code(const Pair<Listing>& listings, std::size_t slower);

bool calls(const Listing& listing, const std::string& function);

/// Says whether `with` does the arithmetic of `callee` itself, and `without` does not.
bool holds_copy_of(const Listing& callee, const Listing& with, const Listing& without);

/// Gives the hot instructions of both, with like ones beside each other.
std::vector<CodeDifference::Line> side_by_side(const Pair<Listing>& listings);

}  // namespace lockstep::explain
