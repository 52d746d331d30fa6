#include "builds/rebuild.hpp"
#include "builds/layouts.hpp"

#include <fmt/core.h>

#include "builds/recipe.hpp"
#include "builds/toolchain.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// An option is left to the fresh build if it was hidden, or is a path that this machine lacks.
bool is_usable(const std::string& value) {
  const bool one_path = value.starts_with('/') && value.find_first_of("; ") == std::string::npos;
  return value.find(hidden_mark) == std::string::npos && (!one_path || fs::exists(value));
}

fs::path build_with_cmake(BuildSite& site, const Recipe& recipe, const fs::path& checkout) {
  const fs::path build = site.folder() / "build";
  std::vector<std::string> configure;
  for (const auto& [name, stored] : recipe.cmake_options) {
    const std::string value = expand(stored, checkout);
    if (name != "CMAKE_GENERATOR") {
      if (is_usable(value)) configure.push_back(fmt::format("-D{}={}", name, value));
    } else if (site.try_run({value.starts_with("Ninja") ? "ninja" : "make", "--version"})) {
      configure.insert(configure.end(), {"-G", value});
    }
  }
  site.configure_with_cmake(checkout / recipe.source_dir, build, configure);
  site.build_with_cmake(build, recipe.worker);
  return build / recipe.worker;
}

}  // namespace

BuildJob worker_job(const Repository& repository, const BuildOrder& order,
                    const BuildPolicy& policy) {
  const Recipe& recipe = order.recipe;
  const auto compiler = recipe.cmake_options.find("CMAKE_CXX_COMPILER");
  const std::string name = fs::path(recipe.worker).filename();
  BuildJob job;
  job.description = fmt::format("{} from commit {:.12}", name, order.commit);
  job.context = order.context;
  job.inputs = {"worker with layouts",
                order.commit,
                recipe.command,
                recipe.worker,
                recipe.source_dir,
                identify_toolchain(compiler == recipe.cmake_options.end() ? "" : compiler->second,
                                   {}, policy)};
  for (const auto& option : recipe.cmake_options) {
    job.inputs.insert(job.inputs.end(), {option.first, option.second});
  }
  job.build = [repository, order, name](BuildSite& site, BuildRecord& record) {
    const fs::path checkout = site.folder() / "source";
    repository.check_out(repository.require_commit(order.commit), checkout);
    fs::path worker = checkout / expand(order.recipe.worker, checkout);
    if (order.recipe.command.empty()) {
      worker = build_with_cmake(site, order.recipe, checkout);
    } else {
      site.run({"sh", "-c", expand(order.recipe.command, checkout)}, checkout);
    }
    if (!fs::is_regular_file(worker)) throw StepFailed{"made no " + order.recipe.worker};
    record.worker_id = keep_worker(worker, order.environment, layouts_of(worker, order.environment),
                                   KeptFor::build)
                           .id;
    record.worker_name = name;
  };
  return job;
}

BuildJob checkout_job(const Repository& repository, const std::string& commit,
                      const std::string& command, const EnvironmentChange& modules,
                      const BuildPolicy& policy) {
  BuildJob job;
  job.description =
      fmt::format("commit {:.12} of {}", commit, repository.root().filename().string());
  job.area = "checkouts";
  job.inputs = {"checkout", commit, command, identify_toolchain("", modules, policy)};
  job.environment = modules;
  job.build = [repository, commit, command](BuildSite& site, BuildRecord& record) {
    const fs::path checkout = site.folder();
    try {
      repository.check_out(commit, checkout);
    } catch (const Error& error) {  // Such as a submodule that has since moved.
      throw StepFailed{std::string("did not build: ") + error.what()};
    }
    site.run({"sh", "-c", expand(command, checkout)}, checkout);
    site.keep();
    record.checkout = checkout.filename();
  };
  return job;
}

}  // namespace lockstep
