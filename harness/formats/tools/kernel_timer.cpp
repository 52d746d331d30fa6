// Kokkos Tools' kernel timer: what kp_reader prints, and the JSON of the tool and of
// kp_json_writer.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "formats/formats.hpp"
#include "formats/lines.hpp"
#include "formats/profile.hpp"

namespace lockstep::readers {

void read_kernel_timer(std::string_view log, RunBuilder& builder) {
  if (!contains(log, "(Par") && !contains(log, "Total Time in Kokkos kernels")) return;
  // The name is on the line above. --delimiter may put anything between the figures.
  static const RE2 figures(
      R"(\((Par\w+|REGION|Region)\)[^\d]*([\d.]+)[^\d.]+\d+[^\d.]+[\d.]+[^\d.]+\S.*)");
  ProfileTable profile;
  std::string name;
  for (Lines line(log); line.next();) {
    const std::string_view text = line.text();
    const auto total = to_number(line.words()[std::max<std::size_t>(line.words().size(), 2) - 2]);
    std::string kind;
    std::string seconds;
    if (text.starts_with("- ")) {
      name = trimmed(text.substr(2));
    } else if (text.starts_with("(Par") || text.starts_with("(REGION)") ||
               text.starts_with("(Region)")) {
      if (!matches(text, figures, &kind, &seconds) || !to_number(seconds) || name.empty()) {
        builder.refuse(line.number(),
                       "the row " + excerpt(text) + " is cut off, or has no name above it");
      }
      builder.saw_format("Kokkos Tools");
      profile.add(line.number(), kind.starts_with("Par") ? "kernel" : "region",
                  std::exchange(name, ""), to_number(seconds).value());
    } else if (text.starts_with("Total Execution Time") && total) {
      profile.add_total(line.number(), "total", *total);
    } else if (text.starts_with("Total Time in Kokkos kernels") && total) {
      builder.saw_format("Kokkos Tools");
      profile.add_total(line.number(), "all kernels", *total);
      profile.close(builder);
    }
  }
  profile.close(builder);  // An excerpt has no total, so none of its kernels may go missing.
}

void read_kernel_timer_json(const nlohmann::json& document, std::size_t line, RunBuilder& builder) {
  builder.saw_format("Kokkos Tools");
  const bool is_the_tools = document.contains("kokkos-kernel-data");
  const nlohmann::json& data = is_the_tools ? document.at("kokkos-kernel-data") : document;
  ProfileTable profile;
  double kernels = 0;
  for (const std::string kind : {"region", "kernel"}) {
    for (const nlohmann::json& row :
         data.value(kind + (is_the_tools ? "-perf-info" : "-data"), nlohmann::json::array())) {
      const double seconds = row.at("total-time");
      profile.add(line, kind, trimmed(row.at("kernel-name").get<std::string>()), {seconds});
      kernels += kind == "kernel" ? seconds : 0;
    }
  }
  profile.add_total(line, "total", {data.at("total-app-time"), is_the_tools ? 1e-3 : 0});
  profile.add_total(line, "all kernels", {kernels});  // The tool's own sum counts regions too.
  profile.close(builder);
}

}  // namespace lockstep::readers
