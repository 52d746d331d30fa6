#include "build/build_json.hpp"

#include "results/json_reader.hpp"
#include "results/result_json.hpp"

namespace lockstep {
namespace {

constexpr const char* build_format = "lockstep-build";
constexpr int format_version = 1;

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these by their argument.
void to_json(Json& json, const BuildInput& input) {
  json = Json::array({input.path, input.stamp, input.digest});
}

void from_json(const Json& json, BuildInput& input) {
  input = {json.at(0).get<std::string>(), json.at(1).get<std::string>(),
           json.at(2).get<std::string>()};
}
// NOLINTEND(misc-use-internal-linkage)

std::string build_to_json(const BuildRecord& record) {
  Json json = new_document(build_format, format_version);
  json["description"] = record.description;
  json["failure"] = record.failure;
  json["worker_id"] = record.worker_id;
  json["worker_name"] = record.worker_name;
  json["checkout"] = record.checkout;
  json["inputs"] = record.inputs;
  json["context"] = record.context;
  json["unused_options"] = record.unused_options;
  return to_text(json) + "\n";
}

std::optional<BuildRecord> build_from_json(const std::string& text) {
  try {
    const JsonReader in(text, "a build record", "");
    in.version(build_format, format_version);
    const auto file_name = [&](const char* path) {  // Pruning removes what these name.
      std::string name = in.words(path);
      in.require(name.find_first_of("/.") == std::string::npos, "it names another folder");
      return name;
    };
    return BuildRecord{
        in.words("/description"),
        in.words("/failure"),
        file_name("/worker_id"),
        in.words("/worker_name"),
        file_name("/checkout"),
        in.has("/inputs") ? in.get<std::vector<BuildInput>>("/inputs") : std::vector<BuildInput>(),
        in.get<Properties>("/context"),
        in.get<std::vector<std::string>>("/unused_options")};
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string cache_items_to_json(const std::vector<CacheItem>& items) {
  Json json = new_document("lockstep-cache", result_format_version);
  json["items"] = Json::array();
  for (const CacheItem& item : items) {
    json["items"].push_back({{"kind", item.kind},
                             {"name", item.name},
                             {"description", item.description},
                             {"bytes", item.bytes},
                             {"idle_seconds", item.idle_seconds}});
  }
  return to_text(json) + "\n";
}

}  // namespace lockstep
