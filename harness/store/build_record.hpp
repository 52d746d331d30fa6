#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace lockstep {

struct BuildInput {
  std::string path;
  std::string stamp;  ///< This is its size and time. While that holds, the file need not be read.
  std::string digest;
};

/// This says what a build has used of its own checkout. The paths start there.
struct UsedSources {
  std::set<std::string> opened;
  std::set<std::string> sought;  ///< It asked for these, whether or not they exist.
  std::set<std::string> listed;  ///< It read the names in these folders, or by these patterns.
};

/// This is what the cache knows of one build.
struct BuildRecord {
  std::string description;
  std::string failure;  ///< It is empty if it built.
  std::string worker_id;
  std::string worker_name;
  std::string checkout;  ///< It is the folder's name, if the build is used where it was made.

  /// These are the files outside its own folder that it read, any of which may be replaced in the
  /// same place.
  std::vector<BuildInput> inputs;
  std::vector<std::string> outputs;  ///< It has written these outside its own folder.
  /// This is what a running worker told of its toolchain; empty until one has.
  Properties context;
  std::vector<std::string> unused_options;
  std::optional<UsedSources> sources;  ///< Only the builds of a bisect note them.
};

std::string build_to_json(const BuildRecord& record);

/// It gives nothing if the text is damaged or too new. The build is then simply made again.
std::optional<BuildRecord> build_from_json(const std::string& text);

}  // namespace lockstep
