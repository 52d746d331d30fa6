#include "report/outputs/publish.hpp"

#include <algorithm>
#include <map>

#include "report/outputs/formats.hpp"

namespace lockstep::publish {

std::vector<std::string> reports_from(const std::string& json, const std::string& file_name,
                                      const Kinds& kinds) {
  static const std::map<std::string, std::string (*)(const Saved&)> writers = {
      {"html", to_html},
      {"markdown", to_markdown},
      {"junit", to_junit},
      {"cdash", to_cdash},
      {"csv", to_csv},
      {"benchmark-json", to_benchmark_json},
      {"old-benchmark-json", to_old_benchmark_json}};
  const Saved saved(json, file_name);
  std::vector<std::string> reports(kinds.size());
  std::ranges::transform(kinds, reports.begin(),
                         [&](const std::string& kind) { return writers.at(kind)(saved); });
  return reports;
}

}  // namespace lockstep::publish
