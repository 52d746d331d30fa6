#include "study/init/trial_programs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/process/progress.hpp"
#include "base/text.hpp"
#include "build/libraries.hpp"
#include "side/kinds.hpp"
#include "side/resolve.hpp"
#include "study/init/cmake_project.hpp"
#include "worker/protocol/endpoint.hpp"

namespace lockstep::init {
namespace {

std::vector<std::string> names_of(const std::vector<CMakeProgram>& targets) {
  std::vector<std::string> names(targets.size());
  std::ranges::transform(targets, names.begin(), &CMakeProgram::target);
  return names;
}

/// CTest runs a gate in the build folder. But a program may name its inputs from the current one,
/// where its user has run it. It stays there if it finds a file there that it otherwise does not.
Side probe_where_it_works(LaunchSpec side, const fs::path& build,
                          const TrialPrograms::Request& request) {
  const auto probe_in = [&](const fs::path& folder) -> std::optional<Side> {
    side.directory = folder;
    try {
      return resolve({side, {request.selection}});
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  const auto inputs_of = [&](const Side& probed) {
    const UsedFiles used = trace_files(probed, request.selection, from_now(side.options.timeout));
    std::set<fs::path> inputs = used.read;
    std::erase_if(inputs, [&](const fs::path& file) {
      return used.run.contains(file) || is_in_system_folder(file) || is_in_cache(file);
    });
    return inputs;
  };
  const std::optional<Side> here = probe_in(fs::current_path());
  const std::optional<Side> in_build = probe_in(build);
  if (!here) return in_build ? *in_build : resolve({side});  // That throws with the cause.
  if (!in_build) return *here;
  const std::set<fs::path> inputs = inputs_of(*here);
  return inputs.empty() || std::ranges::includes(inputs_of(*in_build), inputs) ? *in_build : *here;
}

}  // namespace

TrialPrograms::TrialPrograms(const Request& request) : build_(fs::canonical(request.build)) {
  std::vector<CMakeProgram> targets = request.targets;
  if (request.takes_release) {
    announce("building " + join(names_of(targets), ", ") + " for Release, in a folder of its own");
    const fs::path worker = build_ / targets.front().file;
    build_ = fs::canonical(release_.emplace().path());
    configure_release(worker, build_);
    const std::vector<std::string> wanted = names_of(targets);
    targets = benchmark_targets(build_);
    std::erase_if(targets, [&](const CMakeProgram& each) {
      return std::ranges::count(wanted, each.target) == 0;
    });
    build_targets(build_, wanted);
  }
  for (const CMakeProgram& each : targets) {
    if (MappedFile(build_ / each.file).bytes().find(protocol::endpoint_variable) ==
        std::string::npos)
      relinked_.push_back(each.target);
  }
  try {
    if (!relinked_.empty()) {
      show_status("linking the benchmarks to Lockstep, for the trial");
      link_to_lockstep(build_, relinked_);
    }
    start_all(request, targets);
  } catch (const Error&) {
    restore();
    throw;
  }
}

TrialPrograms::~TrialPrograms() {
  restore();
}

bool TrialPrograms::runs_here(const Side& program) const {
  return program.launch.directory != build_;
}

void TrialPrograms::start_all(const Request& request, const std::vector<CMakeProgram>& targets) {
  for (const CMakeProgram& each : targets) {
    try {
      programs_.push_back(
          probe_where_it_works(request.side_of(each.target, build_ / each.file), build_, request));
    } catch (const Error& error) {
      if (request.needs_all) throw;
      announce(std::string("left out: ") + error.what());
    }
  }
}

void TrialPrograms::restore() noexcept {
  if (relinked_.empty() || release_) return;
  try {
    unlink_from_lockstep(build_, relinked_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the next configuring does the same.
  }
}

}  // namespace lockstep::init
