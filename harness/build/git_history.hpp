#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build/git.hpp"
#include "model/bisection.hpp"

/// This file finds the ways through a git history. All commits are full hashes.
namespace lockstep {

/// It goes along first parents. If `from` is no ancestor of `to`, the line first goes back to where
/// they part, undoing commits.
RevisionList line_between(const Repository& repository, const std::string& from,
                          const std::string& to);

/// Gives, for each other parent of `merge`, the line to it from where it parts from `parent`.
std::vector<RevisionList> merged_branches(const Repository& repository, const std::string& parent,
                                          const std::string& merge);

/// Gives the commit on the development branch that a release was cut from: their merge base or, if
/// the release was squashed, a later commit whose files are nearer to it.
std::string origin_on(const Repository& repository, const std::string& branch,
                      const std::string& release);

bool is_ancestor(const Repository& repository, const std::string& older, const std::string& newer);

/// Adds the subject, the author and the files.
void describe_commit(const Repository& repository, Suspect& commit);

}  // namespace lockstep
