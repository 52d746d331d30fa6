#include "build/rebuild.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/checkout_lease.hpp"
#include "build/cmake_targets.hpp"
#include "build/option_defaults.hpp"
#include "build/recipe.hpp"
#include "build/toolchain.hpp"
#include "store/cache_secrets.hpp"

namespace lockstep {
namespace {

/// One that this machine lacks is left for the fresh build to find.
bool is_missing_path(const std::string& value) {
  std::error_code hidden;
  return value.starts_with('/') && value.find_first_of("; ") == std::string::npos &&
         !fs::exists(value, hidden);
}

/// False if the commit lacks the worker, and may.
bool build_with_cmake(BuildSandbox& sandbox, const Repository& repository,
                      const BuildRequest& order, const fs::path& checkout) {
  Properties options = order.recipe.cmake_options;
  const std::string generator = options["CMAKE_GENERATOR"];
  options.erase("CMAKE_GENERATOR");
  for (auto& option : options) option.second = expand(option.second, repository.root());
  if (order.own_defaults) {
    for (const std::string& name :
         options_at_default(sandbox, repository.root() / order.recipe.source_dir, options)) {
      options.erase(name);
    }
  }
  std::vector<std::string> words;
  if (!generator.empty() &&
      sandbox.try_run({generator.starts_with("Ninja") ? "ninja" : "make", "--version"})) {
    words = {"-G", generator};
  }
  const TreeMap map = map_to(checkout, repository, order);
  for (const auto& [name, given] : options) {
    const std::string value = map.translate(given);
    if (!is_missing_path(value)) words.push_back(fmt::format("-D{}={}", name, value));
  }
  const fs::path build = build_folder_in(checkout, repository, order);
  ask_for_programs(build);
  sandbox.configure_with_cmake(checkout / order.old_source_dir.value_or(order.recipe.source_dir),
                               build, words);
  const std::vector<CMakeProgram> programs = programs_in(build);
  if (order.may_lack_worker &&
      std::ranges::count(programs, fs::path(order.recipe.worker), &CMakeProgram::file) == 0)
    return false;
  sandbox.build_with_cmake(build, order.recipe.worker, order.all_targets);
  return true;
}

/// An option such as LICENSE_KEY is too doubtful to mask in reports, but not to keep out of a
/// cache.
std::vector<std::string> secrets_for(const Recipe& recipe) {
  constexpr std::size_t shortest = 8;
  std::vector<std::string> secrets = secrets_known_to_builds(Secrecy::maybe);
  for (const auto& [name, value] : recipe.cmake_options) {
    if (secrecy_of_name(name) == Secrecy::maybe && value.size() >= shortest &&
        !value.starts_with('/'))
      secrets.push_back(value);
  }
  return secrets;
}

void build_in_site(BuildSandbox& sandbox, const Repository& repository, const BuildRequest& order) {
  const fs::path checkout = fs::canonical(sandbox.folder()) / checkout_name;
  try {
    check_out(repository, order.commit, checkout, order.submodules);
  } catch (const Error& error) {  // Such as a submodule that has since moved.
    throw BuildFailed{std::string("did not build: ") + error.what()};
  }
  std::set<fs::path> sources = entries_below(checkout);
  std::erase_if(sources, [](const fs::path& file) { return std::ranges::count(file, ".git") > 0; });
  for (const auto& [name, content] : order.untracked) {
    std::error_code is_refused_later;
    if (digest_of_file(repository.root() / name) != content) continue;
    fs::copy_file(repository.root() / name, checkout / name, is_refused_later);
  }
  bool has_worker = !order.recipe.worker.empty();
  if (order.recipe.command.empty()) {
    has_worker = build_with_cmake(sandbox, repository, order, checkout);
  } else {
    sandbox.run(in_shell(expand(order.recipe.command, checkout)), checkout);
  }
  if (has_worker && !fs::is_regular_file(worker_in(checkout, repository, order)))
    throw BuildFailed{"made no " + order.recipe.worker};
  keep_secrets_out_of(checkout.parent_path(), secrets_for(order.recipe), sources);
  CheckoutLease::note_contents(checkout);
}

}  // namespace

BuildJob commit_job(const Repository& repository, const BuildRequest& order,
                    const BuildPolicy& policy) {
  const Recipe& recipe = order.recipe;
  const auto compiler = recipe.cmake_options.find("CMAKE_CXX_COMPILER");
  BuildJob job;
  job.description =
      recipe.worker.empty()
          ? fmt::format("commit {:.12} of {}", order.commit, repository.root().filename().string())
          : fmt::format("{} from commit {:.12}", fs::path(recipe.worker).filename().string(),
                        order.commit);
  job.area = "checkouts";
  job.environment = order.modules;
  job.context = order.context;
  job.inputs = {order.commit,
                recipe.command,
                recipe.worker,
                recipe.source_dir,
                build_folder_in(checkout_name, repository, order),
                fmt::format("{} {} {} {}", order.own_defaults, order.all_targets,
                            order.submodules == Submodules::all, order.may_lack_worker),
                identify_toolchain(compiler == recipe.cmake_options.end() ? "" : compiler->second,
                                   order.modules, policy)};
  for (const Properties* facts : {&recipe.cmake_options, &order.untracked}) {
    for (const auto& [name, value] : *facts) job.inputs.insert(job.inputs.end(), {name, value});
  }
  job.build = [repository, order](BuildSandbox& sandbox, BuildRecord& record) {
    build_in_site(sandbox, repository, order);
    sandbox.keep();
    record.checkout = sandbox.folder().filename();
  };
  return job;
}

fs::path build_folder_in(const fs::path& checkout, const Repository& repository,
                         const BuildRequest& order) {
  if (order.build_folder == repository.root()) return checkout;
  return is_inside(order.build_folder, repository.root())
             ? checkout / order.build_folder.lexically_relative(repository.root())
             : checkout.parent_path() / "build";
}

TreeMap map_to(const fs::path& checkout, const Repository& repository, const BuildRequest& order) {
  TreeMap map;
  map.add(repository.root(), checkout);
  if (order.build_folder.empty()) return map;
  const bool is_made_alike = order.recipe.command.empty();
  map.add(order.build_folder,
          is_made_alike
              ? build_folder_in(checkout, repository, order)
              : cmake_build_folder(worker_in(checkout, repository, order)).value_or(checkout));
  return map;
}

fs::path worker_in(const fs::path& checkout, const Repository& repository,
                   const BuildRequest& order) {
  return order.recipe.command.empty()
             ? build_folder_in(checkout, repository, order) / order.recipe.worker
             : checkout / expand(order.recipe.worker, checkout);
}

fs::path sandbox_of(const fs::path& checkout) {
  return checkout.parent_path();
}

}  // namespace lockstep
