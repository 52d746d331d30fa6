#pragma once

#include <optional>

#include "build/recipe.hpp"
#include "measure/settings.hpp"
#include "measure/side.hpp"
#include "results/baseline_folder.hpp"
#include "results/result.hpp"

namespace lockstep {

struct RecordRequest {
  Side side;
  BuildHints hints;
  std::string reason;
  bool add = false;          ///< Add a run of the baseline's own worker, to learn the drift.
  bool if_missing = false;   ///< Leave an existing baseline alone.
  bool drop_others = false;  ///< Keep none of its cases that are not selected.
};

struct Recording {
  std::optional<Result> result;  ///< Nothing if nothing was measured.
  std::string summary;
};

/// Starts a baseline with its label and reason, and where its worker comes from.
Baseline describe_origin(const Origin& origin, const RecordRequest& request,
                         const BaselineFolder& baselines);

/// Says what replacing a baseline with one of these cases drops: other cases, and added runs.
/// Throws instead if the request does not accept that.
std::string account_for_loss(const StoredBaseline& existing, const std::vector<std::string>& names,
                             const RecordRequest& request);

std::vector<std::string> names_of(const std::vector<StoredCase>& cases);

/// Now, as baselines write it.
std::string time_stamp();

Recording record(const RecordRequest& request, const BaselineFolder& baselines,
                 const Settings& settings);

}  // namespace lockstep
