#include "store/json.hpp"

#include <algorithm>
#include <array>

#include "base/secrets.hpp"

namespace lockstep {
namespace {

/// Lockstep looks things up by these fields, so a secret's word in one is chance, and must stay.
bool is_key(const std::string& field, const std::string& parent) {
  constexpr std::array keys = {"format",  "verdict",     "basis",       "status",   "source",
                               "purpose", "kind",        "commit",      "id",       "label",
                               "case",    "hardware",    "shape",       "hosts",    "executable",
                               "worker",  "worker_name", "worker_id",   "checkout", "source_dir",
                               "inputs",  "files",       "dependencies"};
  // The name of a side or a cell may be a command or a setting.
  constexpr std::array titled = {"", "old", "new", "cells"};
  return field == "name" ? !std::ranges::contains(titled, parent)
                         : std::ranges::contains(keys, field);
}

void mask_known_secrets_in(Json& json, const std::string& parent) {
  if (json.is_string()) json = mask_known_secrets(json.get<std::string>());
  if (!json.is_structured()) return;
  for (auto field = json.begin(); field != json.end(); ++field) {
    if (json.is_array()) {
      mask_known_secrets_in(*field, parent);
    } else if (!is_key(field.key(), parent)) {
      mask_known_secrets_in(*field, field.key());
    }
  }
}

}  // namespace

Json new_document(const std::string& format, int version) {
  return {{"format", format}, {"format_version", version}};
}

std::string to_text(Json json, int indent) {
  mask_known_secrets_in(json, "");
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lockstep
