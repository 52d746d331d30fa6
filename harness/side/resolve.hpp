#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>

#include "build/git.hpp"
#include "build/kokkos_source.hpp"
#include "build/recipe.hpp"
#include "model/experiment.hpp"
#include "model/setup.hpp"
#include "side/side.hpp"
#include "store/baseline_folder.hpp"

namespace lockstep {

/// This says how far `resolve` takes a side.
enum class Stage {
  built,   ///< It is in the cache with its layouts, and nothing has been run.
  listed,  ///< It has told its cases, for which it needs no GPU.
  ready    ///< It can be compared.
};

/// This says what a side is wanted for. That is the same for all the sides of one command.
struct SideUse {
  Selection selection{};
  bool as_built = false;        ///< It needs no layouts.
  bool resources_only = false;  ///< Its GPU kernels are read from it, and it is never run.
  Stage stage = Stage::ready;
  bool time_all = true;          ///< It needs no footprints.
  bool is_always_timed = false;  ///< It has footprints, but stored figures need its times anyway.
};

/// This is the worker or the command that the launch names, as it is.
struct AtPath {
  bool builds_first = false;  ///< CMake brings the worker up to date.
};

/// This is the file or folder of results that the launch names in place of a worker.
struct FromResults {};

/// This is a cell of a matrix, or an environment of a bisect. It is built with its Kokkos, unless
/// it names a ready worker.
struct FromSetup {
  Setup setup;
  KokkosSource kokkos{};
};

/// This is a commit of a bisect, which the user's command builds. The setup's paths start in its
/// checkout.
struct FromRevision {
  Setup setup;
  Repository repository;
  std::string commit;
  std::string build_command;
  bool is_checked = true;  ///< Its files are traced, to see that it runs its own code.
};

/// This is the counterpart of today's side in another commit.
struct FromCommit {
  const Side* today = nullptr;
  BuildFlags flags;
  std::string ref;
  bool at_fork_point = false;
  std::string gate{};  ///< This check is the CTest gate of that name.
  std::map<std::string, std::string> dropped_gates{};  ///< See Rules.

  OtherChoices other_choices{};

  /// The commit's own rules can widen the selection. So this is asked once the commit is built.
  std::function<Selection(const Side& built)> selection_for{};
};

/// This is the side that a baseline was recorded of.
struct FromBaseline {
  const Side* today = nullptr;
  BuildFlags flags;
  StoredBaseline stored;
  Environment own_settings{};  ///< The user has given these for the old side alone.
};

struct SideSpec {
  LaunchSpec launch;  ///< A setup takes only the options from this, and says the rest itself.
  SideUse use{};
  std::variant<AtPath, FromResults, FromSetup, FromRevision, FromCommit, FromBaseline> source{};
};

/// This is the only way to get a side. It builds the side if need be, launches it to learn what it
/// is, checks that it uses nothing of the other side's, and links its layouts.
///
/// It throws a BuildError if the side cannot be built, and another Error if it cannot be used.
Side resolve(const SideSpec& spec);

/// Does that only as far as `stage`.
inline Side resolve(SideSpec spec, Stage stage) {
  spec.use.stage = stage;
  return resolve(spec);
}

}  // namespace lockstep
