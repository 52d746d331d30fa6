#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/baseline_folder.hpp"

namespace lockstep {

struct RecordRequest {
  std::string reason;
  bool add = false;          ///< Add a run of the baseline's own side, to learn the drift.
  bool if_missing = false;   ///< Leave an existing baseline alone.
  bool drop_others = false;  ///< Keep none of its cases that are not selected.
};

/// Whatever can become a baseline: a worker or a command, result files, or GPU kernels alone.
struct Recordable {
  Fingerprint key;
  std::vector<KernelResources> kernels_alone;  ///< If there are any, they are all that is stored.

  /// Fills in where its side comes from, and any cases that stay as `existing` has them.
  std::function<Run(Baseline& baseline, const std::optional<StoredBaseline>& existing)> first_run;

  std::function<Run(const StoredBaseline& existing)> further_run;
};

struct Recording {
  std::optional<Run> run;  ///< Nothing if nothing was measured or read.
  std::string summary;
};

Recording record(const Recordable& source, const RecordRequest& request,
                 const BaselineFolder& baselines);

/// Says what replacing a baseline with one of these cases drops: other cases, and added runs.
/// Throws instead if the request does not accept that.
std::string account_for_loss(const StoredBaseline& existing, const std::vector<std::string>& names,
                             const RecordRequest& request);

}  // namespace lockstep
