#pragma once

#include <string>
#include <vector>

/// Just enough parsing of demangled C++ names.
namespace lockstep::resources {

struct TypeName {
  std::string head;                    ///< "Kokkos::RangePolicy"
  std::vector<std::string> arguments;  ///< Of the first template in the name.
};

/// Drops what differs between builds and helps no reader: parameter lists, anonymous namespaces,
/// ABI tags. "(anonymous namespace)::run(int)::{lambda(int)#1}" becomes "run::lambda#1".
std::string tidy(std::string name);

/// Takes a tidy name apart.
TypeName parse_type(const std::string& name);

/// Keeps only the data type of each Kokkos::View in a tidy name. How the rest of its arguments are
/// spelt changes from one Kokkos to the next.
std::string shorten_views(std::string name);

}  // namespace lockstep::resources
