#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/files.hpp"
#include "model/baseline.hpp"

namespace lockstep {

struct StoredBaseline {
  fs::path path;
  Baseline baseline;
};

/// The baselines of one label in a folder: one file for each hardware class and run shape.
class BaselineFolder {
 public:
  BaselineFolder(fs::path folder, std::string label);

  const fs::path& path() const { return folder_; }
  const std::string& label() const { return label_; }

  /// Gives the baseline with this hardware and shape.
  std::optional<StoredBaseline> find(const Fingerprint& print) const;

  /// The latest from other hardware with the same back end and ranks. Its worker can still be
  /// compared here; its figures cannot.
  std::optional<StoredBaseline> find_from_other_hardware(const Fingerprint& print) const;

  /// Gives the latest that has kernels for one of the architectures of `kernels`, from any
  /// hardware.
  std::optional<StoredBaseline> find_with_kernels(
      const std::vector<KernelResources>& kernels) const;

  /// Replaces the one with the same key, if any.
  fs::path save(const Baseline& baseline) const;

  /// Changes `read` as it is on the disk by now, so that what another run has added to it stays.
  /// Refuses if it has been replaced.
  StoredBaseline amend(const StoredBaseline& read,
                       const std::function<void(StoredBaseline&)>& change) const;

  /// The latest comes first.
  std::vector<StoredBaseline> all() const;

 private:
  fs::path folder_;
  std::string label_;
};

}  // namespace lockstep
