#pragma once

#include <optional>
#include <string>

#include "model/resources.hpp"

namespace lockstep::resources {

/// The kernels whose block size follows from their compiled code. Teams and tiles get theirs at run
/// time, and so does plain CUDA.
enum class Launch { range_for, range_reduce, range_scan, other };

/// What a kernel's symbol tells. Kokkos wraps the user's functor and policy in templates of its
/// own, which change between versions; nothing of those gets into the name.
struct Signature {
  /// "md::Force/tag:Half/reduce/team/bounds:256x3/occupancy": the functor, then what its policy
  /// asks for beyond a parallel_for over a range.
  std::string name;

  /// Tells apart two functors of one name, such as the lambdas of overloaded functions.
  std::string identity;

  Launch launch = Launch::other;
  std::string mechanism;

  bool has_policy = false;                    ///< If not, any bounds count as asked for.
  std::optional<LaunchBounds> asked_bounds;   ///< By the policy.
  std::optional<LaunchBounds> kokkos_bounds;  ///< Those that Kokkos launches it under.
};

/// `source` is the file that the demangled `symbol` was compiled from.
Signature parse_signature(const std::string& symbol, const std::string& source);

}  // namespace lockstep::resources
