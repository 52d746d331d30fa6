#include "measure/probe.hpp"

#include <algorithm>
#include <map>

#include "measure/launch.hpp"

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

/// Nothing if a rank cannot use loopback, and `address` is only that.
std::optional<ProbedSide> probe_at(const std::string& address, const Side& side, Seconds timeout) {
  Launch launch(side, address, timeout);
  std::vector<protocol::Hello> ranks;
  try {
    ranks = launch.await_ranks();
  } catch (const SideFailure&) {
    if (launch.output().find(protocol::remote_rank_notice) != std::string::npos)
      return std::nullopt;
    throw;
  }
  launch.quit();
  const protocol::Hello& first = ranks.front();
  return ProbedSide{
      side,        address,          {first.hardware, shape_of(ranks), first.software},
      first.cases, first.executable, first.library_paths};
}

}  // namespace

bool ProbedSide::has_case(const std::string& name) const {
  return std::ranges::find(cases, name, &protocol::CaseEntry::name) != cases.end();
}

ProbedSide probe(const Side& side, const Settings& settings) {
  require_runnable(side);
  settings.progress("starting " + side.name, false);
  std::vector<std::string> addresses = {Reception::loopback, Reception::every_address};
  if (!settings.listen.empty()) addresses = {settings.listen};
  for (const std::string& address : addresses) {
    if (auto probed = probe_at(address, side, settings.timeout)) return std::move(*probed);
  }
  throw Error(ExitCode::failed, side.name + " has ranks on other hosts, with no way to this one",
              "Name an IPv4 address that they can reach with --listen.");
}

}  // namespace lockstep
