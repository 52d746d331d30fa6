#include "study/bisect/revision_sides.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "base/process/console.hpp"
#include "base/text.hpp"
#include "side/commit_tree.hpp"
#include "side/kinds.hpp"
#include "side/selection.hpp"
#include "side/separation.hpp"
#include "side/setups.hpp"

namespace lockstep {

std::optional<std::string> RevisionSides::prepare(const std::string& id) {
  if (with_followed(id) != nullptr) return "";
  const bool may_be_part =
      builds_in_parts_ && !followed_.empty() && !is_end(id) && !has_whole_build(id);
  return prepare(id, may_be_part ? builtin_benchmarks_for({followed_}) : "");
}

std::optional<std::vector<Side>> RevisionSides::pair(const std::string& from, const std::string& to,
                                                     const std::vector<std::string>& cases) {
  for (const std::string& id : {from, to}) {
    first(id);
    if (prepare(id) != "") return std::nullopt;
  }
  const auto both = [&](const Ready* before, const Ready* after) {
    return std::vector{before->probed, after->probed};
  };
  if (find(from, "") != nullptr && find(to, "") != nullptr)
    return both(find(from, ""), find(to, ""));
  if (!cases.empty()) {
    const std::string kernels = builtin_benchmarks_for(cases);
    const auto has_them = [&](const std::string& id) {
      return find(id, kernels) != nullptr || prepare(id, kernels) == "";
    };
    if (has_them(from) && has_them(to)) return both(find(from, kernels), find(to, kernels));
  }
  return both(with_followed(from), with_followed(to));
}

std::string RevisionSides::identity(const std::string& id) {
  if (!ready_[id].empty() && !ready_[id].front().is_shared &&
      build_of(spec_of(id, ready_[id].front().kernels)).fresh)
    ready_.erase(id);
  const Ready& own = first(id);
  std::string text;
  for (const auto& [name, value] : own.probed.fingerprint.software) {
    if (name.starts_with("library.")) text += value;
  }
  for (const BuildInput& input : own.probed.build.inputs) text += input.digest;
  return " " + digest(text);
}

SideSpec RevisionSides::spec_of(const std::string& id, const std::string& kernels) const {
  SideSpec spec = space_.spec_of(id);
  if (!kernels.empty()) std::get<FromSetup>(spec.source).setup.cmake["LOCKSTEP_KERNELS"] = kernels;
  return spec;
}

bool RevisionSides::has_whole_build(const std::string& id) const {
  SideSpec spec = space_.spec_of(id);
  spec.launch.options.may_build = false;
  return build_of(spec).state == Build::State::built;
}

std::optional<std::string> RevisionSides::prepare(const std::string& id,
                                                  const std::string& kernels) {
  std::optional<std::string> problem;
  try {
    problem = start(id, kernels);
  } catch (const Error& error) {
    // A module that will not load is one environment's fault. For a commit, it is nobody's.
    if (space_.is_of_commits || error.code() != ExitCode::usage) throw;
    problem = "cannot be set up: " + error.full_text();
  }
  if (problem && !problem->empty())
    announce(short_name(id) + " " + problem->substr(0, problem->find('\n')));
  return problem;
}

std::optional<std::string> RevisionSides::start(const std::string& id, const std::string& kernels) {
  if (const Side* shared = is_end(id) ? nullptr : shared_.side_for(id)) {
    announce(std::format("{} needs no build: it has changed nothing that {} uses", short_name(id),
                         short_name(shared->tree->request().commit)));
    ready_[id].push_back({*shared, kernels, true});
    return "";
  }
  const SideSpec spec = spec_of(id, kernels);
  const Build made = build_of(spec);
  bisection_.builds += made.fresh ? 1 : 0;
  if (made.state == Build::State::missing) return std::nullopt;
  if (made.state == Build::State::broken) return made.problem;
  Side probed;
  try {
    probed = resolve(spec);
  } catch (const Error& error) {
    if (error.code() == ExitCode::absent && is_end(id)) throw;
    return "does not run: " + error.full_text();
  }
  bisection_.timed = pairing_of(probed, probed) != judge::Pairing::Kind::untimed;
  if (is_end(id) || !space_.is_of_commits)
    add_notes(bisection_.notes, unused_option_warnings(space_.setup(id), made));
  if (id == bisection_.bad.id && kernels.empty() && bisection_.timed)
    bisection_.fingerprint = probed.fingerprint;
  if (shares_builds_) shared_.add(probed);
  ready_[id].push_back({std::move(probed), kernels});
  const Ready* good = find(bisection_.good.id, "");
  const Ready* bad = find(bisection_.bad.id, "");
  if (is_end(id) && good != nullptr && bad != nullptr) {
    require_use_of_options({{space_.setup(bisection_.good.id), good->probed.build},
                            {space_.setup(bisection_.bad.id), bad->probed.build}});
  }
  return "";
}

const RevisionSides::Ready* RevisionSides::find(const std::string& id, const std::string& kernels) {
  const auto found = std::ranges::find(ready_[id], kernels, &Ready::kernels);
  return found == ready_[id].end() ? nullptr : &*found;
}

const RevisionSides::Ready* RevisionSides::with_followed(const std::string& id) {
  const auto found = std::ranges::find_if(ready_[id], [&](const Ready& each) {
    return each.kernels.empty() || each.probed.has_case(followed_) ||
           each.kernels == builtin_benchmarks_for({followed_});
  });
  return found == ready_[id].end() ? nullptr : &*found;
}

/// After a restart, the state knows that a revision is fine before this run has seen it.
const RevisionSides::Ready& RevisionSides::first(const std::string& id) {
  const std::string problem =
      !ready_[id].empty()
          ? ""
          : prepare(id).value_or("is no longer in the cache, and --no-build is set");
  if (problem.empty()) return ready_[id].front();
  throw Error(ExitCode::failed, short_name(id) + " was fine earlier, but " + problem,
              "Mend that and run the same command again, or add --restart.");
}

}  // namespace lockstep
