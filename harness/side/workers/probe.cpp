#include "side/workers/probe.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "base/elf.hpp"
#include "base/launchers.hpp"
#include "base/process/console.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "gpu/read.hpp"
#include "side/settings.hpp"
#include "side/workers/launch.hpp"
#include "worker/machine/device.hpp"

namespace lockstep {
namespace {

Shape shape_of(const std::vector<protocol::Hello>& ranks) {
  std::map<std::string, int> ranks_on_host;
  Shape shape{ranks.front().backend, 0, 0, 0};
  for (const protocol::Hello& rank : ranks) {
    shape.ranks_per_node = std::max(shape.ranks_per_node, ++ranks_on_host[rank.host]);
    shape.threads = std::max(shape.threads, rank.threads);
  }
  shape.nodes = static_cast<int>(ranks_on_host.size());
  return shape;
}

/// A worker may need the driver to be loaded at all, or start Kokkos before it calls Lockstep.
Error cause_of_death(const LaunchSpec& side, const SideFailure& failure,
                     const std::string& output) {
  for (Device* device : devices()) {
    if (const auto missing = device->explain_death(side.worker, output))
      return lack_of_gpu(side, *device, *missing);
  }
  return {failure.code(), failure.what(), failure.next_step()};
}

Side describe(const LaunchSpec& side, const std::string& address,
              const std::vector<protocol::Hello>& ranks) {
  const protocol::Hello& first = ranks.front();
  Side probed{.launch = side,
              .fingerprint = {first.hardware, shape_of(ranks), first.software},
              .cases = first.cases,
              .listen_address = address,
              .executable = first.executable,
              .library_paths = first.library_paths};
  probed.gpu_arch = first.gpu_arch;

  probed.min_time = first.min_time;
  for (const protocol::Hello& rank : ranks) {
    if (!rank.missing_gpu.empty() && (!probed.missing_gpu || rank.broken_driver)) {
      probed.missing_gpu = {rank.missing_gpu, rank.broken_driver};
      probed.gpu_vendor = rank.gpu_vendor;
    }
    probed.hosts.push_back(rank.host);
    probed.cpus.push_back(rank.cpus);
    const bool has_wires = rank.has_fabric || rank.host != first.host;
    probed.uses_network = probed.uses_network || (has_wires && ranks.size() > 1);
  }
  for (const auto& [name, value] : side.environment) {  // Rank 0 knows only its own value.
    if (depends_on_local_rank(value)) {
      probed.fingerprint.software["env." + name] = hide_secrets(name, value);
    }
  }
  probed.resources = resources::read_if_any(first.executable, first.library_paths);
  probed.fingerprint.software.merge(Properties(probed.resources.toolchain));
  return probed;
}

/// Gives nothing if a rank cannot reach `address`, or with a `refusal` if the program is no worker.
std::optional<Side> probe_at(const std::string& address, const LaunchSpec& side,
                             std::optional<Error>& refusal) {
  Launch launch(side, address, side.options.timeout);
  std::vector<protocol::Hello> ranks;
  try {
    ranks = launch.await_ranks();
  } catch (const SideFailure& failure) {
    if (launch.group().output().contains(protocol::remote_rank_notice)) return std::nullopt;
    refusal = cause_of_death(side, failure, launch.group().output());
    if (launch.group().cannot_be_driven()) return std::nullopt;
    throw Error(*refusal);
  }
  protocol::Request questions;
  questions.settings = settings_to_confirm(side);
  questions.list_tunables = has_mpi_settings(side);
  const std::vector<protocol::Reply> answers = launch.inspect(questions);
  launch.quit();
  launch.await_end();

  // PALS and srun --bcast start a copy, which is gone by now.
  if (answers.front().executable_digest == digest_of_file(side.worker)) {
    ranks.front().executable = fs::canonical(side.worker);
  }
  Side probed = describe(side, address, ranks);
  probed.warnings = confirm_settings(side, probed.hosts, answers);
  check_spelling(probed, answers.front().tunables);
  return probed;
}

}  // namespace

std::optional<Side> probe_worker(const LaunchSpec& side, std::optional<Error>& refusal) {
  if (side.options.figure != Figure::automatic) {
    throw Error(ExitCode::usage,
                "--figure, --regex and --time-slice are for commands, not workers");
  }
  std::vector<std::string> addresses = {protocol::Listener::loopback,
                                        protocol::Listener::every_address};
  if (!side.options.listen.empty()) addresses = {side.options.listen};
  for (const std::string& address : addresses) {
    std::optional<Side> probed = probe_at(address, side, refusal);
    if (probed || refusal) return probed;
  }
  throw Error(ExitCode::failed, side.name + " has ranks on other hosts, with no way to this one",
              "Name an IPv4 address that they can reach with --listen.");
}

Error lack_of_gpu(const LaunchSpec& side, const Device& device, const MissingGpu& missing) {
  const Device::Names& names = device.names();
  if (missing.broken_driver) {
    return {ExitCode::failed,
            std::format("{} cannot use the {} driver: {}", side.name, names.vendor, missing.reason),
            "See whether " + names.tool +
                " works, and whether the driver is new enough for the build."};
  }
  return {
      ExitCode::absent,
      std::format("{} needs {}, and there is none ({}){}", side.name, names.wanted, missing.reason,
                  names.backend == "SYCL" ? "" : "; --resources-only gates it without one")};
}

}  // namespace lockstep
