#include "results/json.hpp"

#include <algorithm>
#include <array>

#include "base/secrets.hpp"

namespace lockstep {
namespace {

/// A word that both a secret and one of these fields have is chance, and the file needs it whole.
void mask_known_secrets_in(Json& json) {
  if (json.is_string()) json = mask_known_secrets(json.get<std::string>());
  if (!json.is_structured()) return;
  constexpr std::array own = {"format",  "verdict", "basis",  "status", "source",
                              "purpose", "kind",    "commit", "id"};
  for (auto field = json.begin(); field != json.end(); ++field) {
    if (json.is_array() || std::ranges::count(own, field.key()) == 0) mask_known_secrets_in(*field);
  }
}

}  // namespace

Json new_document(const std::string& format, int version) {
  return {{"format", format}, {"format_version", version}};
}

std::string to_text(Json json, int indent) {
  mask_known_secrets_in(json);
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace lockstep
