#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/experiment.hpp"
#include "side/resolve.hpp"
#include "store/baseline_folder.hpp"

namespace lockstep {

struct RecordRequest {
  std::string reason;
  bool add = false;         ///< Add a run of the baseline's own side, to learn the drift.
  bool if_missing = false;  ///< Leave an existing baseline alone.
  BuildFlags flags{};
  bool drop_others = false;  ///< Keep none of its cases that are not selected.
};

struct Recording {
  std::optional<Run> run;  ///< It holds nothing if nothing was measured or read.
  std::string summary;
};

Recording record(const Side& side, const RecordRequest& request, const BaselineFolder& baselines,
                 const Experiment& experiment);

}  // namespace lockstep
