#include "study/bisect/search_space.hpp"

#include <algorithm>
#include <format>

#include "base/text.hpp"
#include "build/git_history.hpp"
#include "build/rebuild.hpp"
#include "build/recipe.hpp"
#include "store/plan_toml.hpp"

namespace lockstep {
namespace {

/// A ready worker that is rebuilt between two runs is another one, unless each commit has its own.
std::string identity_of(const Setup& setup, bool of_commits) {
  std::string identity = setup.name + "\n";
  for (const auto& [key, value] : setup.values()) identity += std::format("{}={}\n", key, value);
  if (setup.is_built() || setup.worker.empty() ||
      (of_commits && fs::path(setup.worker).is_relative()))
    return identity;
  return identity + digest(read_file(resolve_path(setup.worker, setup.folder)).value_or(""));
}

std::optional<std::string> development_branch(const Repository& repository,
                                              const std::string& named) {
  if (!named.empty()) return repository.require_commit(named);
  for (const char* name : {"upstream/develop", "origin/develop", "develop"}) {
    if (auto tip = repository.find_commit(name)) return tip;
  }
  return std::nullopt;
}

void add_routes(const Repository& repository, const BisectRequest& request, SearchSpace& space) {
  const std::string good = repository.require_commit(request.good);
  const std::string bad = repository.require_commit(request.bad);
  if (is_ancestor(repository, bad, good)) {
    throw Error(ExitCode::usage,
                good == bad ? "--good and --bad are the same commit" : "--bad is older than --good",
                "--good is the older end. To find what made it faster, add --faster.");
  }
  if (const auto branch = development_branch(repository, request.develop)) {
    const std::string from = origin_on(repository, *branch, good);
    const std::string to = origin_on(repository, *branch, bad);
    if ((from != good || to != bad) && from != to && is_ancestor(repository, from, to)) {
      space.paths.routes.push_back(line_between(repository, from, to));
      space.notes.emplace_back(std::format(
          "On the development branch, which is searched first, the ends were cut from {} and {}.",
          short_name(from), short_name(to)));
    }
  }
  space.paths.routes.push_back(line_between(repository, good, bad));
  space.paths.branches = [repository](const Revision& from, const Revision& to) {
    return to.undone ? std::vector<RevisionList>() : merged_branches(repository, from.id, to.id);
  };
  space.identity += good + bad + request.develop;
}

/// The setup must use something that the commit builds. Otherwise every commit would measure the
/// same.
void require_use_of_checkout(const Setup& setup) {
  if ((fs::path(setup.worker).is_relative() && !setup.command.starts_with('/')) ||
      (!setup.libraries.empty() && fs::path(setup.libraries).is_relative()))
    return;
  for (const auto& each : setup.values()) {
    if (each.second.contains("{checkout}")) return;
  }
  throw Error(ExitCode::usage, "nothing that is run comes from the commit's own build",
              "Give --worker a path within the checkout, or name {checkout} in --command, "
              "--libraries, --env or --launcher.");
}

template <class Source>
SideSpec spec_for(Source source, const BisectRequest& request) {
  SideSpec spec{{}, request.use, std::move(source)};
  spec.launch.options = request.launch;
  return spec;
}

SearchSpace history_of(const BisectRequest& request) {
  const BuildPolicy policy{request.launch.may_build};
  const std::string& place = request.kokkos.empty() ? request.repository : request.kokkos;
  if (request.kokkos.empty()) require_use_of_checkout(request.setup);
  const Repository repository = Repository::at(place, policy);
  const fs::path folder = folder_within(repository, place);

  SearchSpace space;
  space.noun = "commit";
  space.is_of_commits = true;
  space.identity = identity_of(request.setup, true) + request.build + "\n" + folder.string();
  add_routes(repository, request, space);
  space.id_of = [repository](const std::string& ref) { return repository.require_commit(ref); };
  space.describe = [repository](Suspect& commit) { describe_commit(repository, commit); };
  const auto named = [setup = request.setup](const std::string& id) {
    Setup own = setup;
    own.name = "commit " + short_name(id);
    return own;
  };
  space.setup = named;
  space.spec_of = [=, &request, whole = space.paths.routes.back()](const std::string& id) {
    if (!request.kokkos.empty())
      return spec_for(FromSetup{named(id), kokkos_at(repository, id, folder)}, request);
    const bool is_end = id == whole.front().id || id == whole.back().id;
    return spec_for(FromRevision{named(id), repository, id, request.build, is_end}, request);
  };
  return space;
}

SearchSpace list_of(const BisectRequest& request) {
  const std::vector<Setup> all = read_environments(request.environments, request.setup);
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Setup::name);
  const auto index_of = [names, file = request.environments](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    throw Error(ExitCode::usage, std::format("{} has no environment '{}'", file, name),
                suggest(name, names));
  };
  const std::size_t good = request.good.empty() ? 0 : index_of(request.good);
  const std::size_t bad = request.bad.empty() ? all.size() - 1 : index_of(request.bad);
  if (good >= bad) {
    throw Error(ExitCode::usage, "--good must come before --bad in " + request.environments,
                "To find what made it faster, add --faster.");
  }

  SearchSpace space;
  space.noun = "environment";
  RevisionList& line = space.paths.routes.emplace_back();
  for (std::size_t i = good; i <= bad; ++i) {
    line.push_back({names[i], names[i]});
    space.identity += identity_of(all[i], false);
  }
  space.id_of = [=](const std::string& name) { return names[index_of(name)]; };
  space.setup = [=](const std::string& id) { return all[index_of(id)]; };
  space.spec_of = [=, &request](const std::string& id) {
    return spec_for(FromSetup{all[index_of(id)]}, request);
  };
  return space;
}

}  // namespace

SearchSpace search_space_of(const BisectRequest& request) {
  return request.environments.empty() ? history_of(request) : list_of(request);
}

Build build_of(const SideSpec& spec) {
  try {
    Build build = resolve(spec, Stage::built).build;
    build.state = Build::State::built;  // A ready worker has no build of its own.
    return build;
  } catch (const BuildError& error) {
    return *error.build;
  }
}

}  // namespace lockstep
