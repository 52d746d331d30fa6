// NOLINTBEGIN(misc-use-internal-linkage): JsonMapping finds these by their argument.

#include <optional>
#include <vector>

#include "store/json_fields.hpp"

namespace lockstep {

void map_fields(JsonMapping& io, AddedTime& added) {
  io("added_seconds", added.seconds);
  using Ends = std::optional<std::vector<double>>;
  const Ends ends = io.exchange(
      "added_interval", added.low && added.high ? Ends({*added.low, *added.high}) : std::nullopt);
  io.require(!ends || ends->size() == 2, "/added_interval must hold two figures");
  if (ends) added = {added.seconds, ends->front(), ends->back()};
}

void map_fields(JsonMapping& io, TimeRow& row) {
  io("name", row.name);
  io("remark", row.remark);
  io("old_seconds", row.old_seconds);
  io.map(row.added);
}

void map_fields(JsonMapping& io, CountRow& row) {
  io("name", row.name);
  io("unit", row.unit);
  io("old", row.before);
  io("new", row.after);
  io("changed", row.changed);
}

void map_fields(JsonMapping& io, CodeDifference& code) {
  io("function", code.function);
  io.list("lines", code.lines, [](JsonMapping& each, CodeDifference::Line& line) {
    each("old", line.before);
    each("new", line.after);
  });
}

void map_fields(JsonMapping& io, Cause& cause) {
  io("kind", cause.kind);
  io("name", cause.name);
  io("is_label", cause.is_label);
  io("cost_share", cause.cost_share);
  io.map(cause.added);
  io("detail", cause.detail);
}

void map_fields(JsonMapping& io, Profile& profile) {
  io("per", profile.per);
  io("obstacle", profile.obstacle);
  io("launches", profile.launches);
  io("seconds", profile.seconds);
  io("change", profile.change);
  io("unexplained", profile.unexplained);
  io("counts", profile.counts);
  io("labels", profile.labels);
  io("functions", profile.functions);
  io("code", profile.code);
}

// NOLINTEND(misc-use-internal-linkage)

void map_fields(JsonMapping& io, Explanation& explanation) {
  io("causes", explanation.causes);
  io("profile", explanation.profile);
}

}  // namespace lockstep
