#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "build/build_cache.hpp"
#include "build/file_trace.hpp"
#include "build/layouts.hpp"
#include "model/run.hpp"
#include "side/ctest_gates.hpp"
#include "side/launch_spec.hpp"
#include "worker/machine/device.hpp"
#include "worker/protocol/messages.hpp"

namespace lockstep {

class CommitTree;
struct SideKind;

namespace footprints {
class SideFootprints;
}

/// It is not always known whether a setting is the user's choice or a part of the change. This is
/// another way in which the user may have configured the old commit.
struct OtherChoices {
  std::string doubt;     ///< A sentence says what is not known.
  std::string reading;   ///< A clause says what this way takes for true.
  Properties options{};  ///< CMake gets these too, unless the user has chosen otherwise.
  std::set<std::string> dropped_files{};  ///< CMake does not get these files of the repository.
  std::optional<std::string> preset{};    ///< It replaces the user's. It is empty for none.
};

/// This says what a change has done to the project, as far as the build of the old commit shows it.
struct OldCommit {
  std::string hash;
  bool has_program = true;
  bool is_todays = false;           ///< It is checked out, and no tracked file differs from it.
  bool has_known_gates = false;     ///< Only then do the next two fields mean something.
  std::optional<CTestGate> gate{};  ///< Today's gate continues this one.
  std::vector<CTestGate> lost_gates{};
  std::string configuration{};  ///< CMake has configured the commit with this command.

  std::vector<OtherChoices> other_choices{};
  Notes notes{};
};

/// This is one of the things that are compared. `resolve` makes it, and nothing changes it
/// afterwards.
struct Side {
  LaunchSpec launch;
  std::string description{};  ///< Reports call it this.
  Fingerprint fingerprint{};
  std::vector<protocol::CaseEntry> cases{};
  Resources resources{};
  Notes warnings{};

  /// A side that is not run has its figures here: a file's results, or a compiler's registers.
  std::optional<Run> figures{};

  // These fields say where the side comes from.
  Build build{};
  std::shared_ptr<CommitTree> tree{};  ///< A rebuilt side runs in this for as long as it lives.
  std::optional<OldCommit> commit{};
  fs::path built_at{};  ///< If the worker is a copy, this is where its build had put it.

  // A first launch tells the rest.
  const SideKind* kind = nullptr;
  std::string listen_address{};  ///< All its ranks can reach this address.
  fs::path executable{};         ///< It differs from the worker if that is a wrapper script.
  Properties library_paths{};
  std::string gpu_arch{};  ///< It is empty if rank 0 uses no GPU.
  std::string gpu_vendor{};
  std::optional<MissingGpu> missing_gpu{};  ///< Some rank needs a GPU, and has none.
  Hosts hosts{};
  std::vector<std::vector<int>> cpus{};  ///< Each rank may use these.
  bool uses_network = false;            ///< Its ranks may send through adapters that have counters.
  Properties unknown_settings{};        ///< The value says why the setting is doubted.
  Figure figure = Figure::automatic;    ///< A command is measured by this.
  std::set<std::string> minor_cases{};  ///< These are left out unless a filter asks for them.
  double min_time =
      0;  ///< Alone, each case runs for this many seconds. It is 0 if that is unknown.
  std::string last_words{};  ///< A report can quote this end of its output.
  Layouts layouts{};
  bool awaits_layouts = false;  ///< They are linked only if a case has to be timed.

  /// It is null if every case is to be timed. `footprints_of` fills it in on first use.
  std::shared_ptr<std::shared_ptr<footprints::SideFootprints>> footprints{};

  /// `files_of` remembers its answers here, by the cases that were set up.
  std::shared_ptr<std::map<std::vector<std::string>, UsedFiles>> traces =
      std::make_shared<std::map<std::vector<std::string>, UsedFiles>>();

  bool spans_hosts() const {
    return std::ranges::adjacent_find(hosts, std::not_equal_to()) != hosts.end();
  }

  bool has_case(const std::string& name) const {
    return std::ranges::contains(cases, name, &protocol::CaseEntry::name);
  }
};

/// Gives the names of stored cases or GPU kernels in the form that a worker's have.
template <class Row>
std::vector<protocol::CaseEntry> entries_of(const std::vector<Row>& rows) {
  std::vector<protocol::CaseEntry> entries;
  entries.reserve(rows.size());
  for (const Row& row : rows) entries.push_back({row.name});
  return entries;
}

}  // namespace lockstep
