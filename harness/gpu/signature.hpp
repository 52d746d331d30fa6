#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/resources.hpp"

namespace lockstep::resources {

/// Just enough parsing of demangled C++ names.

struct TypeName {
  std::string head;                    ///< It is such as "Kokkos::RangePolicy".
  std::vector<std::string> arguments;  ///< They are those of the first template in the name.
};

/// Drops what differs between builds and helps no reader: parameter lists, anonymous namespaces,
/// ABI tags. "(anonymous namespace)::run(int)::{lambda(int)#1}" becomes "run::lambda#1".
std::string tidy(std::string name);

/// Takes a tidy name apart.
TypeName parse_type(const std::string& name);

/// Keeps only the data type of each Kokkos::View in a tidy name. How the rest of its arguments are
/// spelt changes from one Kokkos to the next.
std::string shorten_views(std::string name);

/// These are the kernels whose block size follows from their compiled code. Teams and tiles get
/// theirs at run time, and so does plain CUDA.
enum class Launch { range_for, range_reduce, range_scan, other };

/// This holds what a kernel's symbol tells. Kokkos wraps the user's functor and policy in templates
/// of its own, which change between versions; nothing of those gets into the name.
struct Signature {
  /// It is such as "md::Force/tag:Half/reduce/team/bounds:256x3/occupancy": the functor, then what
  /// its policy asks for beyond a parallel_for over a range.
  std::string name;

  /// Tells apart two functors of one name, such as the lambdas of overloaded functions.
  std::string identity;

  Launch launch = Launch::other;
  std::string mechanism;

  bool has_policy = false;                    ///< If not, any bounds count as asked for.
  std::optional<LaunchBounds> asked_bounds;   ///< The policy asked for these.
  std::optional<LaunchBounds> kokkos_bounds;  ///< Kokkos launches it under these.
};

/// `source` is the file that the demangled `symbol` was compiled from.
Signature parse_signature(const std::string& symbol, const std::string& source);

}  // namespace lockstep::resources
