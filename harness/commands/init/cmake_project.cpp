#include "commands/init/cmake_project.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/process/pattern.hpp"
#include "base/process/process.hpp"
#include "base/text.hpp"
#include "build/option_defaults.hpp"
#include "build/withheld.hpp"

namespace lockstep::init {
namespace {

/// The newest reply of CMake's file API.
nlohmann::json code_model(const fs::path& api) {
  fs::path index;
  for (const fs::path& file : folder_entries(api / "reply")) {
    if (file.filename().string().starts_with("index-")) index = file;
  }
  const nlohmann::json replies = nlohmann::json::parse(read_file(index).value_or("")).at("reply");
  const std::string name = replies.at("client-lockstep").at("codemodel-v2").at("jsonFile");
  return nlohmann::json::parse(read_file(api / "reply" / name).value_or(""));
}

bool links_benchmark(const nlohmann::json& target) {
  static const auto is_library = searcher_for("a library", R"((^-l|lib)benchmark(_main)?d?(\.|$))");
  return target.at("type") == "EXECUTABLE" &&
         std::ranges::any_of(
             target.at("link").value("commandFragments", nlohmann::json::array()),
             [](const nlohmann::json& part) { return is_library(part.at("fragment")); });
}

}  // namespace

fs::path find_build_folder() {
  std::vector<std::string> found;
  for (const fs::path& parent : {fs::path("."), fs::path("build")}) {
    for (const fs::path& folder : folder_entries(parent)) {
      std::error_code hidden;
      if (fs::exists(folder / "CMakeCache.txt", hidden)) found.push_back(folder.lexically_normal());
    }
    if (!found.empty()) break;
  }
  if (found.size() == 1) return found.front();
  if (found.empty())
    throw Error(
        ExitCode::usage, "there is no CMake build folder here",
        "Configure and build the benchmarks first, or name the folder: lockstep init BUILD");
  throw Error(ExitCode::usage, "there are several build folders: " + join(found, ", "),
              "Name one: lockstep init BUILD");
}

std::vector<BenchmarkTarget> benchmark_targets(const fs::path& build) {
  const fs::path api = build / ".cmake/api/v1";
  fs::create_directories(api / "query/client-lockstep");
  write_file_atomically(api / "query/client-lockstep/codemodel-v2", "");
  const Outcome configured = run_to_end({{"cmake", build}});
  if (!configured.succeeded)
    throw Error(ExitCode::failed, "CMake cannot configure " + build.string() +
                                      quote_last_lines(configured.output, 10));

  std::vector<BenchmarkTarget> targets;
  const nlohmann::json model = code_model(api);
  const fs::path source = model.at("paths").at("source").get<std::string>();
  for (const nlohmann::json& configuration : model.at("configurations")) {
    if (model.at("configurations").size() > 1 && configuration.at("name") != "Release") continue;
    for (const nlohmann::json& entry : configuration.at("targets")) {
      const auto target = nlohmann::json::parse(
          read_file(api / "reply" / entry.at("jsonFile").get<std::string>()).value_or(""));
      const fs::path folder = target.at("paths").at("source").get<std::string>();
      const bool is_foreign =
          folder.is_absolute() ||
          (!fs::equivalent(source, build) && is_inside(source / folder, fs::canonical(build)));
      if (is_foreign || !links_benchmark(target)) continue;
      targets.push_back(
          {target.at("name"), build / target.at("artifacts").at(0).at("path").get<std::string>()});
    }
  }
  return targets;
}

Properties chosen_options(const fs::path& worker) {
  const Origin origin = trace_origin(worker, {}, ".");
  Properties options = for_storing(origin).cmake_options;
  Properties here = origin.recipe.cmake_options;
  for (auto& option : here) option.second = expand(option.second, origin.root);
  try {
    BuildSite site("drafts", {});
    for (const std::string& name :
         options_at_default(site, origin.root / origin.recipe.source_dir, here))
      options.erase(name);
  } catch (const StepFailed&) {  // NOLINT(bugprone-empty-catch): then all are kept.
  }
  std::erase_if(options, [](const auto& option) {
    const auto& [name, value] = option;
    return value.empty() || value.starts_with('/') || value.find("{home}") != std::string::npos ||
           value.find("{checkout}") != std::string::npos || is_withheld(value) ||
           name == "CMAKE_GENERATOR" || name == "LOCKSTEP_AGAINST" ||
           (name == "CMAKE_BUILD_TYPE" && value == "Release") ||
           (name.starts_with("CMAKE_") && value == "-O3 -DNDEBUG");
  });
  return options;
}

}  // namespace lockstep::init
