#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/properties.hpp"

namespace lockstep {

struct BuildInput {
  std::string path;
  std::string stamp;  ///< Its size and time. While that holds, the file need not be read.
  std::string digest;
};

/// What the cache knows of one build.
struct BuildRecord {
  std::string description;
  std::string failure;  ///< Empty if it built.
  std::string worker_id;
  std::string worker_name;
  std::string checkout;  ///< The folder's name, if the build is used where it was made.

  /// The files outside its own folder that it read, any of which may be replaced in the same place.
  std::vector<BuildInput> inputs;
  std::vector<std::string> outputs;  ///< It has written these outside its own folder.
  Properties context;  ///< What a running worker told of its toolchain; empty until one has.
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
