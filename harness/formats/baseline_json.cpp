#include "formats/baseline_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

constexpr const char* format_name = "lockstep-baseline";

[[noreturn]] void damaged(const std::string& file_name, const std::string& fault) {
  throw Error(ExitCode::usage, fmt::format("the baseline {} is damaged: {}", file_name, fault),
              "Restore it from git, or delete it and run lockstep record.");
}

/// Reads fields by their path, so that a fault names its place.
class Reader {
 public:
  Reader(const std::string& text, std::string file_name) : file_name_(std::move(file_name)) {
    constexpr int deepest = 16;
    if (text.find("\n<<<<<<< ") != std::string::npos) fail("it holds a git merge conflict");
    try {
      root_ = Json::parse(text, [&](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
        if (depth > deepest) fail("it is nested too deeply");
        return true;
      });
    } catch (const Json::exception& error) {
      const std::string what = error.what();
      fail(what.substr(what.find("] ") + 2));
    }
  }

  template <class T>
  T get(const std::string& path) const {
    const Json::json_pointer pointer(path);
    if (!root_.contains(pointer)) fail(path + " is missing");
    try {
      return root_.at(pointer).get<T>();
    } catch (const Json::exception&) {
      fail(path + " has the wrong type");
    }
  }

  bool is_null(const std::string& path) const { return get<Json>(path).is_null(); }

  std::size_t count(const std::string& path) const { return get<std::vector<Json>>(path).size(); }

  void require(bool holds, const std::string& fault) const {
    if (!holds) fail(fault);
  }

 private:
  [[noreturn]] void fail(const std::string& fault) const { damaged(file_name_, fault); }

  std::string file_name_;
  Json root_;
};

bool is_hexadecimal(const std::string& text) {
  return text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::vector<StoredCase> read_cases(const Reader& in) {
  std::vector<StoredCase> cases(in.count("/cases"));
  std::set<std::string> names;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string path = "/cases/" + std::to_string(i);
    StoredCase& stored = cases[i];
    stored = {in.get<std::string>(path + "/name"), in.get<int>(path + "/revision"),
              in.get<std::vector<double>>(path + "/per_second")};
    in.require(!stored.per_second.empty() && std::ranges::min(stored.per_second) > 0,
               "per_second of " + stored.name + " must hold positive numbers");
    in.require(names.insert(stored.name).second, stored.name + " is listed twice");
  }
  return cases;
}

KernelResources read_kernel(const Reader& in, const std::string& path) {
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

std::vector<KernelResources> read_kernels(const Reader& in) {
  std::vector<KernelResources> kernels(in.count("/kernels"));
  std::set<std::string> names;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    kernels[i] = read_kernel(in, "/kernels/" + std::to_string(i));
    in.require(names.insert(kernels[i].arch + kernels[i].name).second,
               kernels[i].name + " is listed twice");
  }
  return kernels;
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

std::string case_line(const StoredCase& stored) {
  std::vector<std::string> rates;
  rates.reserve(stored.per_second.size());
  for (const double rate : stored.per_second) rates.push_back(fmt::format("{:.6g}", rate));
  return fmt::format(R"(    {{"name": {}, "revision": {}, "per_second": [{}]}})",
                     to_text(stored.name), stored.revision, join(rates, ", "));
}

}  // namespace

std::string baseline_to_json(const Baseline& baseline) {
  Json json = new_document(format_name, baseline.kernels.empty() ? 1 : baseline_format_version);
  json["label"] = baseline.label;
  json["reason"] = baseline.reason;
  json["recorded"] = baseline.recorded;
  json["source"] = {{"commit", baseline.commit}, {"dirty", baseline.dirty}};
  json["cases"] = nullptr;
  if (!baseline.kernels.empty()) json["kernels"] = nullptr;
  json["worker"] = {{"name", baseline.worker_name}, {"id", baseline.worker_id}};
  json["build"] = {{"command", baseline.recipe.command},
                   {"worker", baseline.recipe.worker},
                   {"source_dir", baseline.recipe.source_dir},
                   {"cmake_options", baseline.recipe.cmake_options}};
  json["fingerprint"] = baseline.fingerprint;

  const std::string text = with_rows(to_text(json), "cases", baseline.cases, case_line);
  return with_rows(text, "kernels", baseline.kernels, kernel_line) + "\n";
}

Baseline baseline_from_json(const std::string& text, const std::string& file_name) {
  const Reader in(text, file_name);
  in.require(in.get<std::string>("/format") == format_name, "it is some other kind of file");
  const int version = in.get<int>("/format_version");
  in.require(version >= 1, "/format_version must be 1 or more");
  if (version > baseline_format_version) {
    throw Error(ExitCode::usage,
                fmt::format("the baseline {} has format version {}; this Lockstep reads up to {}",
                            file_name, version, baseline_format_version),
                "A newer Lockstep wrote it. Upgrade this one.");
  }

  const auto words = [&](const char* path) { return in.get<std::string>(path); };
  Baseline baseline;
  baseline.label = words("/label");
  baseline.reason = words("/reason");
  baseline.recorded = in.get<std::vector<std::string>>("/recorded");
  baseline.commit = words("/source/commit");
  baseline.dirty = in.get<bool>("/source/dirty");
  baseline.worker_name = words("/worker/name");
  baseline.worker_id = words("/worker/id");
  baseline.recipe = {words("/build/command"), words("/build/worker"), words("/build/source_dir"),
                     in.get<Facts>("/build/cmake_options")};
  baseline.fingerprint = {
      in.get<Facts>("/fingerprint/hardware"),
      {words("/fingerprint/shape/backend"), in.get<int>("/fingerprint/shape/nodes"),
       in.get<int>("/fingerprint/shape/ranks_per_node"), in.get<int>("/fingerprint/shape/threads")},
      in.get<Facts>("/fingerprint/software")};
  baseline.cases = read_cases(in);
  if (version >= 2) baseline.kernels = read_kernels(in);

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
