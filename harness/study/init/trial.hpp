#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "build/cmake_files.hpp"
#include "model/experiment.hpp"
#include "side/side.hpp"
#include "store/cache.hpp"
#include "study/init/gate_plan.hpp"

namespace lockstep::init {

/// This holds a project's benchmarks as its gates will run them: optimised, linked to Lockstep, and
/// in the folder where they find their files. The user's build is as it was once this object is
/// gone.
class TrialPrograms {
 public:
  struct Request {
    fs::path build;
    std::vector<CMakeProgram> targets;  ///< Each of them is built.
    bool needs_all = false;             ///< The user has named them, so none may be left out.
    bool takes_release = false;         ///< They are built anew for Release, in a private folder.
    std::function<LaunchSpec(const std::string& target, const fs::path& file)> side_of;
    Selection selection;
  };

  explicit TrialPrograms(const Request& request);
  TrialPrograms(const TrialPrograms&) = delete;
  TrialPrograms& operator=(const TrialPrograms&) = delete;
  ~TrialPrograms();

  /// A side's name is its target's.
  const std::vector<Side>& all() const { return programs_; }

  /// Says whether the program has to run in the current folder, and not in the build folder.
  bool runs_here(const Side& program) const;

 private:
  void start_all(const Request& request, const std::vector<CMakeProgram>& targets);
  void restore() noexcept;

  std::optional<TempDir> release_;
  fs::path build_;
  std::vector<std::string> relinked_;  ///< These targets of the user's build were not linked.
  std::vector<Side> programs_;
};

/// Finds what the programs' cases cost, for as many as `seconds` allow. It then takes twice that
/// long to compare them with themselves, for their noise. A side's name is its target's.
std::vector<CaseCost> try_cases(const std::vector<Side>& programs, const Experiment& experiment,
                                double seconds);

}  // namespace lockstep::init
