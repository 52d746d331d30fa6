#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"
#include "base/text.hpp"
#include "build/layouts.hpp"

namespace lockstep {

/// A worker in the cache, with the libraries of its own build. A bare copy would load the new
/// build's Kokkos, and then measure the same as the new worker.
struct KeptWorker {
  std::string id;  ///< A digest of all its files.
  fs::path executable;
  fs::path library_folder;  ///< Empty if it needs only the system's libraries.
  Properties outputs{};     ///< Digests of the project's files that it wrote when it was kept.
};

/// Pruning treats the two apart, since only a build can surely be made again.
enum class KeptFor { baseline, build };

/// `environment` is what the worker runs under, which may decide which libraries it loads.
KeptWorker keep_worker(const fs::path& worker, const Environment& environment,
                       const Layouts& layouts, KeptFor purpose, const Properties& outputs = {});

/// Nothing unless `executable` is a kept worker's.
std::optional<Layouts> kept_layouts(const fs::path& executable);

/// Nothing if it is not in the cache, or not as it was kept.
std::optional<KeptWorker> find_kept_worker(const std::string& id, const std::string& name,
                                           KeptFor purpose);

}  // namespace lockstep
