#pragma once

#include "build/build_actions.hpp"
#include "model/experiment.hpp"
#include "side/commit_tree.hpp"

/// This file holds what a baseline notes of its side, and how a later run holds a side against
/// that.
namespace lockstep {

/// Throws if the side is older than its sources, and so is not of the commit that is checked out.
/// `commit` is empty if it cannot be rebuilt.
SideIdentity identify(const Side& probed, const ProjectTree& project, const std::string& commit,
                      const UsedFiles& used);

/// Throws if a source of the program has changed since `steps` built it.
void require_up_to_date(const fs::path& program, const std::vector<BuildAction>& actions,
                        const ProjectTree& project);

/// Does that for each program and plug-in of the project that a side has used.
void require_up_to_date(const UsedFiles& used, const ProjectTree& project);

/// Gives them less the executable and the libraries that it is linked to, which are kept or built
/// with it.
UsedFiles without_linked(UsedFiles used, const Side& probed);

/// Gives the settings that it was recorded with, and `own` on top. Withheld values come from
/// `today`.
Environment recorded_settings(const Baseline& baseline, const Properties& today,
                              const Properties& own, const ProjectTree& project);

/// It gives false if the user has given the old side other settings, under which its stored figures
/// need not hold.
bool are_as_recorded(const Environment& own, const Baseline& baseline);

/// Says how to build it as it was built. Withheld values come from today's build.
BuildRequest recorded_request(const Baseline& baseline, const ProjectTree& project);

/// Gives one of the project's files that the kept worker used, and that is not known to be as it
/// was.
std::optional<fs::path> changed_since_recorded(const Baseline& baseline, const UsedFiles& used,
                                               const ProjectTree& project, bool can_rebuild);

/// Throws unless the rebuild was made of what the recorded build was. One against today's Kokkos
/// would measure the same as today's worker, whatever Kokkos did.
void require_recorded_build(const Baseline& baseline, const CommitTree& tree,
                            const Fingerprint& rebuilt);

/// Gives the compiler, Kokkos and MPI of a build. An earlier rebuild holds only while they do.
Properties toolchain_of(const Fingerprint& print);

/// Says why the baseline's worker cannot be rebuilt, if it cannot.
std::optional<std::string> rebuild_obstacle(const Baseline& baseline);

/// Says whether the baseline is of a command, and was recorded with no way to build that.
bool has_only_figures(const Baseline& baseline, const BuildFlags& hints);

}  // namespace lockstep
