#include "builds/rebuild.hpp"

#include <fmt/core.h>

#include <thread>

#include "builds/recipe.hpp"
#include "store/cache.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace lockstep {
namespace {

/// The file that says which kept worker an order gave.
fs::path receipt_for(const BuildOrder& order) {
  const Recipe& recipe = order.recipe;
  std::vector<std::string> parts = {order.commit, recipe.command, recipe.worker, recipe.source_dir,
                                    order.context};
  for (const auto& [name, value] : recipe.cmake_options) parts.insert(parts.end(), {name, value});
  return cache_folder() / "builds" / digest(join(parts, "\n"));
}

void run_step(std::vector<std::string> arguments, const fs::path& checkout,
              const std::string& commit) {
  const Outcome outcome = run_to_end({std::move(arguments), {}, checkout, git_context_variables()});
  if (outcome.succeeded) return;
  throw Error(
      ExitCode::failed,
      fmt::format("commit {:.12} did not build{}", commit, quote_last_lines(outcome.output, 25)),
      "If it has to be built another way, say how with --build.");
}

/// An option is left to the fresh build if it was hidden, or is a path that this machine lacks.
bool is_usable(const std::string& value) {
  const bool one_path = value.starts_with('/') && value.find_first_of("; ") == std::string::npos;
  return value.find(hidden_mark) == std::string::npos && (!one_path || fs::exists(value));
}

fs::path build_with_cmake(const BuildOrder& order, const fs::path& checkout,
                          const fs::path& build) {
  const Recipe& recipe = order.recipe;
  std::vector<std::string> configure = {"cmake", "-S", checkout / recipe.source_dir, "-B", build};
  for (const auto& [name, stored] : recipe.cmake_options) {
    const std::string value = expand(stored, checkout);
    if (name != "CMAKE_GENERATOR") {
      if (is_usable(value)) configure.push_back(fmt::format("-D{}={}", name, value));
    } else if (run_to_end({{value.starts_with("Ninja") ? "ninja" : "make", "--version"}})
                   .succeeded) {
      configure.insert(configure.end(), {"-G", value});
    }
  }
  run_step(configure, checkout, order.commit);

  std::vector<std::string> everything = {"cmake", "--build", build};
  if (environment_value("CMAKE_BUILD_PARALLEL_LEVEL").empty()) {
    everything.insert(everything.end(),
                      {"--parallel", std::to_string(std::thread::hardware_concurrency())});
  }
  // The worker's target usually has its name, and is much less than everything.
  std::vector<std::string> only_worker = everything;
  only_worker.insert(only_worker.end(), {"--target", fs::path(recipe.worker).filename()});
  if (!run_to_end({only_worker, {}, checkout, git_context_variables()}).succeeded) {
    run_step(everything, checkout, order.commit);
  }
  return build / recipe.worker;
}

}  // namespace

KeptWorker build_worker(const Repository& repository, const BuildOrder& order,
                        const std::function<void(const std::string&)>& announce) {
  const fs::path receipt = receipt_for(order);
  const std::string name = fs::path(order.recipe.worker).filename();
  if (auto kept = find_kept_worker(read_file(receipt).value_or(""), name)) return std::move(*kept);

  const std::string commit = repository.require_commit(order.commit);
  announce(fmt::format("building {} from commit {:.12}, once", name, commit));
  const Draft draft;
  const fs::path checkout = draft.path() / "source";
  repository.check_out(commit, checkout);

  fs::path worker = checkout / expand(order.recipe.worker, checkout);
  if (order.recipe.command.empty()) {
    worker = build_with_cmake(order, checkout, draft.path() / "build");
  } else {
    run_step({"sh", "-c", expand(order.recipe.command, checkout)}, checkout, commit);
  }
  if (!fs::is_regular_file(worker)) {
    throw Error(ExitCode::failed,
                fmt::format("the build of commit {:.12} made no {}", commit, order.recipe.worker),
                "Say how to build it with --build, and where that leaves it with --worker.");
  }

  KeptWorker kept = keep_worker(worker, order.environment);
  fs::create_directories(receipt.parent_path());
  write_file_atomically(receipt, kept.id);
  return kept;
}

void forget_build(const BuildOrder& order) {
  fs::remove(receipt_for(order));
}

}  // namespace lockstep
