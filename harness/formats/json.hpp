#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "model/fingerprint.hpp"

/// What Lockstep's JSON formats share.
namespace lockstep {

using Json = nlohmann::ordered_json;

inline Json new_document(const std::string& format, int version) {
  return {{"format", format}, {"format_version", version}};
}

inline std::string to_text(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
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

}  // namespace lockstep
