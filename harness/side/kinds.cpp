#include "side/kinds.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/benchmark_names.hpp"
#include "base/process/console.hpp"
#include "base/process/environment.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "side/footprints/footprints.hpp"
#include "side/programs/benchmark_program.hpp"
#include "side/programs/command.hpp"
#include "side/workers/probe.hpp"
#include "side/workers/worker_driver.hpp"

namespace lockstep {
namespace {

/// A program is of the first kind that accepts it. Among the kinds of one source, a later row's
/// driver can also drive the programs of an earlier row.
constexpr std::array side_kinds = {
    SideKind{Source::commands, false, probe_command, make_command_driver},
    SideKind{Source::workers, true, probe_worker, make_worker_driver},
    SideKind{Source::workers, false, probe_benchmark_program, make_benchmark_program_driver}};

/// Reports and baselines must show these whole, whatever a setting's value has in common with them.
void learn_public_names(const Side& side) {
  learn_public_name(side.launch.worker.filename().string());
  learn_public_name(side.fingerprint.shape.backend);
  for (const protocol::CaseEntry& entry : side.cases) learn_public_name(entry.name);
  for (const auto& [name, value] : side.fingerprint.hardware) learn_public_name(value);
  for (const std::string& host : side.hosts) learn_public_name(host);
}

std::vector<std::string> cases_to_trace(const Side& side, const Selection& selection) {
  const auto is_selected = selection.matcher();
  std::vector<std::string> names;
  for (const protocol::CaseEntry& entry : side.cases) {
    if (is_selected(entry.name) && (!entry.large || selection.takes_large(entry.name)))
      names.push_back(entry.name);
  }
  return names;
}

/// GPU drivers keep the kernels that they have compiled. Those are no input of the program.
bool is_in_a_drivers_cache(const fs::path& file, const LaunchSpec& side) {
  constexpr std::array variables = {"SYCL_CACHE_DIR", "NEO_CACHE_DIR", "CUDA_CACHE_PATH",
                                    "AMD_COMGR_CACHE_DIR"};
  constexpr std::array usual_folders = {"/libsycl_cache/", "/neo_compiler_cache/",
                                        "/.nv/ComputeCache/", "/.cache/comgr"};
  const auto names_its_folder = [&](const char* variable) {
    const std::string folder = side.variable(variable);
    // One that is also where the program runs would hide its inputs.
    return !folder.empty() && is_inside(file, fs::weakly_canonical(folder)) &&
           !is_inside(fs::current_path(), fs::weakly_canonical(folder));
  };
  return std::ranges::any_of(variables, names_its_folder) ||
         std::ranges::any_of(usual_folders,
                             [&](const char* folder) { return file.string().contains(folder); });
}

}  // namespace

Side probe(const LaunchSpec& launch) {
  require_runnable(launch);
  show_status("starting " + launch.name);
  std::optional<Error> refusal;
  for (const SideKind& kind : side_kinds) {
    std::optional<Side> side = kind.probe(launch, refusal);
    if (!side) continue;
    side->kind = &kind;
    side->description = launch.title();
    if (!launch.options.arguments.empty())
      side->fingerprint.software["arguments"] = hide_secrets(join(launch.options.arguments, " "));
    learn_public_names(*side);
    return std::move(*side);
  }
  throw Error(refusal.value());
}

void require_hardware(Side& side) {
  if (side.missing_gpu)
    throw lack_of_gpu(side.launch, device_of(side.gpu_vendor), *side.missing_gpu);
  if (!side.launch.options.cold_cache) return;
  if (!side.kind->is_linked)
    throw Error(ExitCode::usage, "--cold-cache needs a worker that is linked to Lockstep");
  if (side.gpu_arch.empty()) {
    throw Error(ExitCode::usage,
                "--cold-cache flushes a GPU's cache, and " + side.launch.name + " uses none");
  }
  side.fingerprint.shape.backend += " with a cold cache";  // That gives it baselines of its own.
}

judge::Pairing::Kind pairing_of(const Side& before, const Side& after) {
  using enum judge::Pairing::Kind;
  if (can_be_run(before)) return lock_step;
  if (can_be_run(after)) return since_baseline;
  return after.figures->cases.empty() ? untimed : separate_runs;
}

std::unique_ptr<Driver> driver_for(DriverSetup setup) {
  const SideKind* last = std::ranges::max(setup.sides, {}, &Side::kind).kind;
  for (const Side& side : setup.sides) {
    if (side.kind->source != last->source)
      throw Error(ExitCode::usage, "a command cannot be compared with a worker");
  }
  return last->make_driver(std::move(setup));
}

namespace {

UsedFiles trace_cases(Side side, const std::vector<std::string>& names, Clock::time_point deadline,
                      bool with_calls = false) {
  show_status("seeing which files " + side.launch.name + " uses");
  FileTrace trace;
  if (with_calls) trace.follow_calls();
  side.launch.rank_environment = trace.settings(side.launch.environment);
  driver_for({{side}})->touch_cases(0, names, deadline);
  UsedFiles used = trace.files();
  const bool runs_elsewhere =
      side.spans_hosts() || (used.read.empty() && !side.launch.launcher.empty());
  if (runs_elsewhere && !trace.reaches_other_hosts()) {
    throw Error(ExitCode::failed,
                "cannot write to the cache, through which ranks on other hosts say which files " +
                    side.launch.name + " uses",
                "Set LOCKSTEP_CACHE to a shared folder that you can write to.");
  }
  return used;
}

/// A footprint knows its case's files, so only the cases that have none are set up.
UsedFiles recall_or_trace(const Side& side, std::vector<std::string> names) {
  footprints::SideFootprints* prints = footprints::footprints_of(side);
  if (prints == nullptr) return trace_cases(side, names, Clock::time_point::max());
  // To set up such a case is to run all of it, so its footprint costs no more.
  std::vector<std::string> fixed = names;
  std::erase_if(fixed, [](const std::string& name) { return !own_iterations(name); });
  if (!fixed.empty()) prints->take(fixed);
  std::vector<const Footprint*> known;
  std::erase_if(names, [&](const std::string& name) {
    const Footprint* own = prints->find(name);
    if (own != nullptr) known.push_back(own);
    return own != nullptr;
  });
  UsedFiles used = names.empty() && !known.empty()
                       ? UsedFiles()
                       : trace_cases(side, names, Clock::time_point::max());
  if (!known.empty()) prints->add_files(known, used);
  return used;
}

UsedFiles without_drivers_caches(UsedFiles used, const LaunchSpec& side) {
  std::erase_if(used.read, [&](const fs::path& file) { return is_in_a_drivers_cache(file, side); });
  return used;
}

}  // namespace

UsedFiles trace_files(const Side& side, const Selection& selection, Clock::time_point deadline) {
  return without_drivers_caches(trace_cases(side, cases_to_trace(side, selection), deadline),
                                side.launch);
}

UsedFiles trace_paths(const Side& side, const Selection& selection) {
  return trace_cases(side, cases_to_trace(side, selection), Clock::time_point::max(), true);
}

void take_footprints(const Side& side, const Selection& selection) {
  if (footprints::SideFootprints* prints = footprints::footprints_of(side))
    prints->take(cases_to_trace(side, selection));
}

const UsedFiles& files_of(const Side& side, const Selection& selection) {
  const std::vector<std::string> names = cases_to_trace(side, selection);
  if (!side.traces->contains(names))
    side.traces->emplace(names, without_drivers_caches(recall_or_trace(side, names), side.launch));
  return side.traces->at(names);
}

}  // namespace lockstep
