#include "results/baseline_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "results/findings_json.hpp"
#include "results/json_reader.hpp"

namespace lockstep {
namespace {

constexpr const char* baseline_format = "lockstep-baseline";

bool is_hexadecimal(const std::string& text) {
  return text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::vector<StoredCase> read_cases(const JsonReader& in) {
  std::vector<StoredCase> cases;
  std::set<std::string> names;
  for (const std::string& path : in.elements("/cases")) {
    StoredCase& stored = cases.emplace_back();
    const std::optional<Unit> unit = in.unit(path + "/gauge");
    const char* field = unit ? "figures" : "per_second";
    stored = {in.words(path + "/name"), in.get<int>(path + "/revision"),
              in.get<std::vector<double>>(path + "/" + field), unit};
    if (unit) {
      for (double& figure : stored.per_second) figure = 1 / unit->cost(figure);
      stored.rounding_error = std::abs(in.get<double>(path + "/blur"));
    }
    const auto is_usable = [](double rate) { return rate > 0 && std::isnormal(rate); };
    in.require(!stored.per_second.empty() && std::ranges::all_of(stored.per_second, is_usable),
               fmt::format("{} of {} must hold positive numbers", field, stored.name));
    in.require(names.insert(stored.name).second, stored.name + " is listed twice");
  }
  return cases;
}

KernelResources read_kernel(const JsonReader& in, const std::string& path) {
  const auto words = [&](const char* field) { return in.get<std::string>(path + field); };
  const auto amount = [&](const char* field) {
    constexpr double absurd = 1e9;
    const auto value = in.get<double>(path + field);
    in.require(value >= 0 && value < absurd && value == std::floor(value),
               path + field + " must be a whole number, 0 or more");
    return static_cast<int>(value);
  };
  const auto amount_or_null = [&](const char* field) {
    return in.is_null(path + field) ? std::nullopt : std::optional(amount(field));
  };
  KernelResources kernel;
  kernel.name = words("/name");
  kernel.arch = words("/arch");
  kernel.registers = amount("/registers");
  kernel.spill_store_bytes = amount("/spill_store_bytes");
  kernel.spill_load_bytes = amount("/spill_load_bytes");
  kernel.stack_bytes = amount("/stack_bytes");
  kernel.shared_bytes = amount("/shared_bytes");
  if (!in.is_null(path + "/launch_bounds")) {
    kernel.launch_bounds = {amount("/launch_bounds/0"), amount("/launch_bounds/1")};
  }
  kernel.register_cap = amount_or_null("/register_cap");
  kernel.cap_imposed_by = words("/cap_imposed_by");
  kernel.mechanism = words("/mechanism");
  kernel.block_size = amount_or_null("/block_size");
  kernel.occupancy = in.get<double>(path + "/occupancy");
  kernel.limited_by = words("/limited_by");
  in.require(kernel.cap_imposed_by.empty() || kernel.register_cap.has_value(),
             path + " has an imposed cap, but no register_cap");
  return kernel;
}

std::vector<KernelResources> read_kernels(const JsonReader& in) {
  std::vector<KernelResources> kernels;
  std::set<std::string> names;
  for (const std::string& path : in.elements("/kernels")) {
    const KernelResources& kernel = kernels.emplace_back(read_kernel(in, path));
    in.require(names.insert(kernel.arch + kernel.name).second, kernel.name + " is listed twice");
  }
  return kernels;
}

Traffic read_adapters(const JsonReader& in) {
  Traffic traffic;
  std::set<std::string> names;
  for (const std::string& path : in.elements("/adapters")) {
    const auto bytes = [&](const std::string& field) -> std::optional<double> {
      if (in.is_null(field)) return std::nullopt;
      in.require(in.get<double>(field) >= 0, field + " must be 0 or more");
      return in.get<double>(field);
    };
    traffic.push_back({"", in.words(path + "/name"), in.words(path + "/fabric"),
                       in.get<bool>(path + "/up"), in.get<bool>(path + "/management"),
                       bytes(path + "/sent"), bytes(path + "/received")});
    in.require(names.insert(traffic.back().name).second, traffic.back().name + " is listed twice");
  }
  return traffic;
}

/// Fills in the field `name`, which was left null, with one row a line.
template <class Row, class Line>
std::string with_rows(const std::string& text, const std::string& name,
                      const std::vector<Row>& rows, const Line& line_of) {
  std::vector<std::string> lines(rows.size());
  std::ranges::transform(rows, lines.begin(), line_of);
  const std::string field = "\n  \"" + name + "\": ";
  return replace_all(text, field + "null",
                     field + (rows.empty() ? "[]" : "[\n" + join(lines, ",\n") + "\n  ]"));
}

std::string kernel_line(const KernelResources& kernel) {
  return "    " + to_text(kernel, -1);
}

std::string adapter_line(const AdapterTraffic& port) {
  return "    " + to_text(adapter_to_json(port), -1);
}

std::string case_line(const StoredCase& stored) {
  std::vector<std::string> rates;
  rates.reserve(stored.per_second.size());
  for (const double rate : stored.per_second) {
    rates.push_back(stored.unit ? fmt::format("{:.10g}", stored.unit->figure(1 / rate))
                                : fmt::format("{:.6g}", rate));
  }
  if (stored.unit) {
    return fmt::format(
        R"(    {{"name": {}, "revision": {}, "figures": [{}], "blur": {:.2g}, "gauge": {}}})",
        to_text(stored.name), stored.revision, join(rates, ", "), stored.rounding_error,
        to_text(*stored.unit, -1));
  }
  return fmt::format(R"(    {{"name": {}, "revision": {}, "per_second": [{}]}})",
                     to_text(stored.name), stored.revision, join(rates, ", "));
}

}  // namespace

std::string baseline_to_json(const Baseline& baseline) {
  Json json = new_document(baseline_format, baseline_format_version);
  json["label"] = baseline.label;
  json["reason"] = baseline.reason;
  json["recorded"] = baseline.recorded;
  json["source"] = {{"commit", baseline.commit}, {"dirty", baseline.dirty}};
  json["cases"] = nullptr;
  json["kernels"] = nullptr;
  json["adapters"] = nullptr;
  json["worker"] = {{"name", baseline.worker_name}, {"id", baseline.worker_id}};
  json["build"] = {{"command", baseline.recipe.command},
                   {"worker", baseline.recipe.worker},
                   {"source_dir", baseline.recipe.source_dir},
                   {"cmake_options", baseline.recipe.cmake_options}};
  json["identity"] = nullptr;
  if (const auto& identity = baseline.identity) {
    json["identity"] = {{"settings", identity->settings},
                        {"dependencies", identity->dependencies},
                        {"files", identity->files}};
  }
  json["fingerprint"] = baseline.fingerprint;

  std::string text = with_rows(to_text(json), "cases", baseline.cases, case_line);
  text = with_rows(text, "adapters", baseline.traffic, adapter_line);
  return with_rows(text, "kernels", baseline.kernels, kernel_line) + "\n";
}

Baseline baseline_from_json(const std::string& text, const std::string& file_name) {
  const JsonReader in(text, "the baseline " + file_name,
                      "Restore it from git, or delete it and run lockstep record.");
  const int version = in.version(baseline_format, baseline_format_version);

  Baseline baseline;
  baseline.label = in.words("/label");
  baseline.reason = in.words("/reason");
  baseline.recorded = in.get<std::vector<std::string>>("/recorded");
  baseline.commit = in.words("/source/commit");
  baseline.dirty = in.get<bool>("/source/dirty");
  baseline.worker_name = in.words("/worker/name");
  baseline.worker_id = in.words("/worker/id");
  baseline.recipe = {in.words("/build/command"), in.words("/build/worker"),
                     in.words("/build/source_dir"), in.get<Properties>("/build/cmake_options")};
  baseline.fingerprint = in.fingerprint("/fingerprint");
  baseline.cases = read_cases(in);
  if (version >= 2) baseline.kernels = read_kernels(in);
  if (version >= 3) baseline.traffic = read_adapters(in);
  if (version >= 5 && !in.is_null("/identity")) {
    baseline.identity = {in.get<Properties>("/identity/settings"),
                         in.get<Properties>("/identity/dependencies"),
                         in.get<Properties>("/identity/files")};
  }

  in.require(!baseline.cases.empty() || !baseline.kernels.empty(), "it has no cases");
  in.require(!baseline.recorded.empty(), "/recorded is empty");
  // These go into paths and git commands.
  in.require(is_hexadecimal(baseline.commit), "/source/commit is not a commit hash");
  in.require(is_hexadecimal(baseline.worker_id), "/worker/id is not hexadecimal");
  in.require(baseline.worker_name.find('/') == std::string::npos,
             "/worker/name is not a file name");
  return baseline;
}

}  // namespace lockstep
