#pragma once

#include <memory>
#include <optional>
#include <string>

#include "side/commit_tree.hpp"
#include "side/ctest_gates.hpp"

/// The commit that `check --against` compares with. The change may have moved, renamed or added
/// the program, so the commit's own is looked for.
namespace lockstep {

struct CommitRequest {
  std::string ref;
  bool at_fork_point = false;
  std::string gate{};  ///< The CTest gate that this check is, if it is one.
  std::map<std::string, std::string> dropped_gates{};  ///< See Rules.
};

struct OldCommit {
  std::shared_ptr<CommitTree> tree;
  std::string description;
  bool has_program = true;
  bool is_todays = false;           ///< It is checked out, and no tracked file differs from it.
  bool has_known_gates = false;     ///< The next two fields mean something.
  std::optional<CTestGate> gate{};  ///< Today's gate goes on with this one.
  std::vector<CTestGate> lost_gates{};
  Notes notes{};
};

/// `today` is the side that the commit should have one like. A build in the cache is used only if
/// it has today's `toolchain`.
OldCommit build_old_commit(const CommitRequest& request, const LaunchSpec& today,
                           const ProjectTree& project, const Properties& toolchain);

}  // namespace lockstep
