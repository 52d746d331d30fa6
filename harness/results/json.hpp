#pragma once

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "base/secrets.hpp"
#include "results/fingerprint.hpp"
#include "results/verdict.hpp"

/// What Lockstep's JSON formats share.
namespace lockstep {

using Json = nlohmann::ordered_json;

inline Json new_document(const std::string& format, int version) {
  return {{"format", format}, {"format_version", version}};
}

/// A word that both a secret and one of these fields have is chance, and the file needs it whole.
inline void mask_known_secrets_in(Json& json) {
  if (json.is_string()) json = mask_known_secrets(json.get<std::string>());
  if (!json.is_structured()) return;
  constexpr std::array own = {"format", "verdict", "basis", "status", "commit", "id"};
  for (auto field = json.begin(); field != json.end(); ++field) {
    if (json.is_array() || std::ranges::count(own, field.key()) == 0) mask_known_secrets_in(*field);
  }
}

inline std::string to_text(Json json, int indent = 2) {
  mask_known_secrets_in(json);
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline void to_json(Json& json, const LaunchBounds& bounds) {
  json = Json::array({bounds.threads, bounds.blocks});
}

inline void to_json(Json& json, const KernelResources& kernel) {
  json = {{"name", kernel.name},
          {"arch", kernel.arch},
          {"registers", kernel.registers},
          {"spill_store_bytes", kernel.spill_store_bytes},
          {"spill_load_bytes", kernel.spill_load_bytes},
          {"stack_bytes", kernel.stack_bytes},
          {"shared_bytes", kernel.shared_bytes},
          {"launch_bounds", or_null(kernel.launch_bounds)},
          {"register_cap", or_null(kernel.register_cap)},
          {"cap_imposed_by", kernel.cap_imposed_by},
          {"mechanism", kernel.mechanism},
          {"block_size", or_null(kernel.block_size)},
          {"occupancy", kernel.occupancy},
          {"limited_by", kernel.limited_by}};
}

inline void to_json(Json& json, const Difference& change) {
  json = {{"name", change.name}, {"old", change.old_value}, {"new", change.new_value}};
}

inline void to_json(Json& json, const Unit& unit) {
  json = {{"metric", unit.metric},
          {"unit", unit.name},
          {"more_is_better", unit.more_is_better},
          {"scale", unit.scale},
          {"cost_unit", unit.cost_unit}};
}

inline void to_json(Json& json, const Fingerprint& print) {
  json = {{"hardware", print.hardware},
          {"shape",
           {{"backend", print.shape.backend},
            {"nodes", print.shape.nodes},
            {"ranks_per_node", print.shape.ranks_per_node},
            {"threads", print.shape.threads}}},
          {"software", print.software}};
}

/// A row of `cases`, as compare writes it.
Json verdict_row(const CaseVerdict& row);

}  // namespace lockstep
