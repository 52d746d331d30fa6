#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/fingerprint.hpp"

namespace lockstep {

/// What the cache knows of one build.
struct BuildRecord {
  std::string description;
  std::string failure;  ///< Empty if it built.
  std::string worker_id;
  std::string worker_name;
  std::string checkout;  ///< The folder's name, if the build is used where it was made.

  /// An installed Kokkos that it was built against, which may be replaced in the same place.
  std::string kokkos_prefix;
  std::string kokkos_digest;

  Facts context;  ///< What a running worker told of its toolchain; empty until one has.
  std::vector<std::string> unused_options;
};

/// One thing in the cache, as `lockstep cache` shows it.
struct CacheItem {
  std::string kind;
  std::string name;
  std::string description;
  std::uintmax_t bytes = 0;
  double idle_seconds = 0;
};

}  // namespace lockstep
