#include "commands/resources_only.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "build/libraries.hpp"
#include "gpu/read.hpp"
#include "judge/kernel_resources.hpp"
#include "measure/selection.hpp"
#include "sides/old_side.hpp"

namespace lockstep {
namespace {

Fingerprint fingerprint_of(const Resources& resources) {
  return {{}, {architectures_of(resources.kernels), 0, 0, 0}, resources.toolchain};
}

template <class Row>
void apply_filter(std::vector<Row>& rows, const Side& side, const Settings& settings) {
  const auto is_selected = name_filter(settings);
  const std::size_t removed =
      std::erase_if(rows, [&](const Row& row) { return !is_selected(row.name); });
  if (!rows.empty()) return;
  throw Error(ExitCode::usage,
              fmt::format("--filter '{}' matches none of the {}", settings.filter,
                          counted(removed, "kernel")),
              "Here it selects kernels, not cases. See their names with: lockstep resources " +
                  shell_quote(side.worker.string()));
}

Comparison compare(const std::string& old_name, const Resources& before, const Side& new_side,
                   const Resources& after, const Settings& settings) {
  Comparison comparison;
  comparison.timed = false;
  comparison.old_name = old_name;
  comparison.new_name = new_side.worker;
  comparison.old_fingerprint = fingerprint_of(before);
  comparison.new_fingerprint = fingerprint_of(after);
  comparison.notes = after.notes;
  comparison.cases = resources::judge(before.kernels, after.kernels, settings.limits);
  apply_filter(comparison.cases, new_side, settings);
  return comparison;
}

}  // namespace

Resources resources_of(const Side& side) {
  require_readable(side);
  return resources::read(side.worker, own_libraries(fs::canonical(side.worker), settings_of(side)));
}

Resources selected_resources_of(const Side& side, const Settings& settings) {
  Resources resources = resources_of(side);
  apply_filter(resources.kernels, side, settings);
  return resources;
}

Comparison compare_resources(const Side& old_side, const Side& new_side, const Settings& settings) {
  const Resources before = resources_of(old_side);
  return compare(old_side.worker, before, new_side, resources_of(new_side), settings);
}

Comparison check_resources(const CheckRequest& request, const BaselineFolder& baselines,
                           const Settings& settings) {
  const Resources today = resources_of(request.new_side);
  const std::optional<StoredBaseline> stored = baselines.find_with_kernels(today.kernels);
  if (!stored) {
    throw Error(ExitCode::absent,
                fmt::format("{} has no baseline{} with kernels for {}", baselines.path().string(),
                            baselines.label().empty() ? "" : " labelled " + baselines.label(),
                            architectures_of(today.kernels)),
                "Record one, and commit it: " + request.record_command);
  }
  // A timed baseline knows much more of its system, which has no counterpart here.
  Resources before{stored->baseline.kernels, stored->baseline.fingerprint.software, {}};
  std::erase_if(before.toolchain,
                [&](const auto& fact) { return !today.toolchain.contains(fact.first); });
  return compare("the kernels in " + stored->path.string(), before, request.new_side, today,
                 settings);
}

Comparison check_resources_of_commit(const CheckRequest& request, const Settings& settings) {
  const Resources today = resources_of(request.new_side);
  const OldSide built = build_old_side(request.old_side, settings);
  return compare(built.description, resources_of(built.probed.side), request.new_side, today,
                 settings);
}

std::string record_resources(const RecordRequest& request, const Resources& resources,
                             const BaselineFolder& baselines) {
  if (const auto usable = baselines.find_with_kernels(resources.kernels);
      usable && request.if_missing) {
    return "There is a baseline: " + usable->path.string();
  }
  Baseline baseline = describe_origin(
      trace_origin(request.side.worker, request.hints, baselines.path()), request, baselines);
  baseline.recorded = {time_stamp()};
  baseline.recipe = {};  // Nothing is ever rebuilt from it.
  baseline.fingerprint = fingerprint_of(resources);
  baseline.kernels = resources.kernels;
  const bool replaces = baselines.find(baseline.fingerprint).has_value();
  return fmt::format("Nothing was timed. {} {} in {}", replaces ? "Replaced the" : "Recorded",
                     replaces ? "kernels" : counted(baseline.kernels.size(), "kernel"),
                     baselines.save(baseline).string());
}

}  // namespace lockstep
