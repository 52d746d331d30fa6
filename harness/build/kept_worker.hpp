#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"
#include "build/layouts.hpp"

namespace lockstep {

/// This is a worker in the cache, with the libraries of its own build. A bare copy would load the
/// new build's Kokkos, and then measure the same as the new worker.
struct KeptWorker {
  std::string id;  ///< It is a digest of all its files.
  fs::path executable;
  fs::path library_folder;  ///< It is empty if it needs only the system's libraries.
  /// These are digests of the project's files that it wrote when it was kept.
  Properties outputs{};
};

/// Pruning treats the two apart, since only a build can surely be made again.
enum class KeptFor { baseline, build };

/// `environment` is what the worker runs under, which may decide which libraries it loads.
KeptWorker keep_worker(const fs::path& worker, const Environment& environment,
                       const Layouts& layouts, KeptFor purpose, const Properties& outputs = {});

/// It gives nothing unless `executable` is a kept worker's.
std::optional<Layouts> kept_layouts(const fs::path& executable);

/// It gives nothing if it is not in the cache, or not as it was kept.
std::optional<KeptWorker> find_kept_worker(const std::string& id, const std::string& name,
                                           KeptFor purpose);

}  // namespace lockstep
