#include "store/build_record.hpp"

#include "base/error.hpp"
#include "store/json_reader.hpp"

namespace lockstep {
namespace {

constexpr const char* build_format = "lockstep-build";
constexpr int build_format_version = 1;

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): JsonMapping finds it by its argument.
void map_fields(JsonMapping& io, BuildRecord& record) {
  io("description", record.description);
  io("failure", record.failure);
  io("worker_id", record.worker_id);
  io("worker_name", record.worker_name);
  io("checkout", record.checkout);
  // Pruning removes what these name.
  io.require((record.worker_id + record.checkout).find_first_of("/.") == std::string::npos,
             "names another folder");

  io.list("inputs", record.inputs, [](JsonMapping& each, BuildInput& input) {
    std::vector parts = {input.path, input.stamp, input.digest};
    each.map(parts);
    each.require(parts.size() == 3, "is no input");
    input = {parts[0], parts[1], parts[2]};
  });
  io("outputs", record.outputs);
  io("context", record.context);
  io("unused_options", record.unused_options);
  if (io.is_reading() && io.has("opened")) record.sources.emplace();
  if (!record.sources) return;
  for (const auto& [name, paths] : {std::pair("opened", &record.sources->opened),
                                    {"sought", &record.sources->sought},
                                    {"listed", &record.sources->listed}}) {
    const auto all = io.exchange(name, std::vector(paths->begin(), paths->end()));
    paths->insert(all.begin(), all.end());
  }
}

std::string build_to_json(const BuildRecord& record) {
  Json json = new_document(build_format, build_format_version);
  json.update(to_json(record));
  return to_text(json) + "\n";
}

std::optional<BuildRecord> build_from_json(const std::string& text) {
  try {
    const JsonReader in(text, "a build record", "");
    in.version(build_format, build_format_version);
    return in.get<BuildRecord>("");
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace lockstep
