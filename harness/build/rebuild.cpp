#include "build/rebuild.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "build/checkout_lease.hpp"
#include "build/choices.hpp"
#include "build/cmake_files.hpp"
#include "build/recipe.hpp"
#include "build/toolchain.hpp"
#include "build/used_sources.hpp"
#include "store/cache.hpp"

namespace lockstep {
namespace {

Choices all_choices_of(const BuildRequest& request) {
  Choices choices = request.choices;
  choices.options.insert(request.recipe.cmake_options.begin(), request.recipe.cmake_options.end());
  return choices;
}

/// Gives false if the commit lacks the worker, and may.
bool build_with_cmake(BuildSandbox& sandbox, const PrivateTree& tree, const Repository& repository,
                      const BuildRequest& request) {
  configure(sandbox, tree, repository.root(),
            request.old_source_dir.value_or(request.recipe.source_dir), all_choices_of(request));
  const fs::path build = tree.build_folder();
  const fs::path worker = worker_in(tree, request.recipe);
  std::vector<CMakeProgram> programs = programs_in(build);
  for (const CMakeProgram& program : programs) {
    const fs::path file = fs::weakly_canonical(build / program.file);
    if (file.filename() != worker.filename() || is_inside(file, tree.sandbox())) continue;
    throw BuildFailed{"would replace " + file.string() + ", which is outside its own build"};
  }
  std::erase_if(programs, [&](const CMakeProgram& program) {
    return (build / program.file).lexically_normal() != worker;
  });
  if (!programs.empty()) {
    // Several configurations may link the same file.
    const auto release = std::ranges::find(programs, "Release", &CMakeProgram::configuration);
    sandbox.build_with_cmake(build, release == programs.end() ? programs.front() : *release,
                             request.all_targets);
  } else if (!request.may_lack_worker) {
    sandbox.build_with_cmake(build, worker);
  }
  return !programs.empty() || !request.may_lack_worker;
}

/// An option such as LICENSE_KEY is too doubtful to mask in reports, but not to keep out of a
/// cache.
std::vector<std::string> secrets_for(const Properties& options) {
  constexpr std::size_t shortest = 8;
  std::vector<std::string> secrets = secrets_known_to_builds(Secrecy::maybe);
  for (const auto& [name, value] : options) {
    if (secrecy_of_name(name) == Secrecy::maybe && value.size() >= shortest &&
        !value.starts_with('/'))
      secrets.push_back(value);
  }
  return secrets;
}

void build_in_sandbox(BuildSandbox& sandbox, const Repository& repository,
                      const BuildRequest& request) {
  const PrivateTree tree =
      PrivateTree::make(sandbox, repository, request.commit, request.submodules,
                        request.build_folder, request.neighbours);
  const fs::path& checkout = tree.checkout();
  std::set<fs::path> sources = entries_below(checkout);
  std::erase_if(sources, [](const fs::path& file) { return std::ranges::contains(file, ".git"); });
  for (const auto& [name, content] : request.untracked) {
    std::error_code is_refused_later;
    if (digest_of_file(repository.root() / name) != content) continue;
    fs::create_directories((checkout / name).parent_path(), is_refused_later);
    fs::copy_file(repository.root() / name, checkout / name, is_refused_later);
  }
  for (const auto& [name, earlier] : request.renamed_files) {
    fs::create_directories((checkout / name).parent_path());
    fs::copy_file(checkout / earlier, checkout / name);
  }
  if (request.notes_sources) sandbox.trace().follow_calls();
  bool has_worker = !request.recipe.worker.empty();
  if (request.recipe.command.empty()) {
    has_worker = build_with_cmake(sandbox, tree, repository, request);
  } else {
    sandbox.run(in_shell(expand(request.recipe.command, checkout)), checkout);
  }
  if (has_worker && !fs::is_regular_file(worker_in(tree, request.recipe)))
    throw BuildFailed{"made no " + request.recipe.worker};
  keep_secrets_out_of(tree.sandbox(), secrets_for(all_choices_of(request).options), sources);
  CheckoutLease::note_contents(tree.sandbox());
}

}  // namespace

BuildJob commit_job(const Repository& repository, const BuildRequest& request,
                    const BuildPolicy& policy) {
  const Recipe& recipe = request.recipe;
  const Choices choices = all_choices_of(request);
  const auto compiler = choices.options.find("CMAKE_CXX_COMPILER");
  BuildJob job;
  job.description = recipe.worker.empty()
                        ? std::format("commit {:.12} of {}", request.commit,
                                      repository.root().filename().string())
                        : std::format("{} from commit {:.12}",
                                      fs::path(recipe.worker).filename().string(), request.commit);
  job.area = "checkouts";
  job.environment = request.modules;
  job.context = request.context;
  job.inputs = {
      request.commit,
      recipe.command,
      recipe.worker,
      recipe.source_dir,
      choices.preset,
      join(choices.initial_caches, "\n"),
      PrivateTree("/sandbox/tree/parent/checkout", repository.root(), request.build_folder)
          .build_folder(),
      std::format("{} {} {}", request.all_targets, request.submodules == Submodules::all,
                  request.may_lack_worker),
      identify_toolchain(compiler == choices.options.end() ? "" : compiler->second, request.modules,
                         policy)};
  job.inputs.append_range(request.neighbours);
  for (const Properties* facts :
       {&choices.options, &choices.flags, &request.untracked, &request.renamed_files}) {
    for (const auto& [name, value] : *facts) job.inputs.insert(job.inputs.end(), {name, value});
  }
  job.build = [repository, request](BuildSandbox& sandbox, BuildRecord& record) {
    build_in_sandbox(sandbox, repository, request);
    if (request.notes_sources)
      add_sources(record.sources.emplace(), sandbox.trace().files(),
                  sandbox.folder() / checkout_name);
    sandbox.keep();
    record.checkout = sandbox.folder().filename();
  };
  return job;
}

fs::path worker_in(const PrivateTree& tree, const Recipe& recipe) {
  return (recipe.command.empty() ? tree.build_folder() : tree.checkout()) /
         expand(recipe.worker, tree.checkout());
}

}  // namespace lockstep
