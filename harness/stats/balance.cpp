#include "stats/balance.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace lockstep::stats {
namespace {

using Direction = std::optional<double> AdapterTraffic::*;
using Port = std::pair<std::string, std::string>;  ///< Host and name.

constexpr double fewest_real_bytes = 16 << 10;
constexpr double real_part_of_busiest = 0.1;
constexpr double idle_part_of_share = 0.05;

/// A counter of 32 bits wraps, or sticks at its end. One that falls otherwise has been reset.
std::optional<double> counts_between(std::uint64_t before, std::uint64_t after) {
  constexpr std::uint64_t span = std::uint64_t{1} << 32U;
  if (after == span - 1 || after == std::numeric_limits<std::uint64_t>::max()) return std::nullopt;
  if (after >= before) return static_cast<double>(after - before);
  if (before >= span || before - after < span / 2) return std::nullopt;
  return static_cast<double>(after + span - before);
}

/// This is one survey, with each adapter's standing on its host.
class Survey {
 public:
  explicit Survey(const Traffic& traffic) {
    for (const AdapterTraffic& port : traffic) {
      ports_[{port.host, port.name}] = &port;
      Host& host = hosts_[port.host];
      host.sent += port.sent.value_or(0);
      host.received += port.received.value_or(0);
      if (port.management) continue;
      host.busiest = std::max({host.busiest, port.sent.value_or(0), port.received.value_or(0)});
    }
  }

  const AdapterTraffic* find(const AdapterTraffic& like) const {
    const auto found = ports_.find({like.host, like.name});
    return found == ports_.end() ? nullptr : found->second;
  }

  bool has_host(const std::string& host) const { return hosts_.contains(host); }

  double share(const AdapterTraffic& port, Direction way) const {
    const Host& host = hosts_.at(port.host);
    const double all = way == &AdapterTraffic::sent ? host.sent : host.received;
    return (port.*way).value_or(0) / std::max(all, 1.0);
  }

  bool has_real_share(const AdapterTraffic& port, Direction way) const {
    return port.*way >=
           std::max(fewest_real_bytes, real_part_of_busiest * hosts_.at(port.host).busiest);
  }

 private:
  struct Host {
    double sent = 0;
    double received = 0;
    double busiest = 0;
  };

  std::map<Port, const AdapterTraffic*> ports_;
  std::map<std::string, Host> hosts_;
};

/// It gives nothing if a counter did not tell.
std::optional<bool> went_idle(const AdapterTraffic& like, Direction way, const Survey& before,
                              const Survey& after) {
  const AdapterTraffic* was = before.find(like);
  const AdapterTraffic* now = after.find(like);
  if (was == nullptr || now == nullptr || !(was->*way) || !(now->*way)) return std::nullopt;
  // Its share may also shrink because others swell, which is not for this check.
  return before.has_real_share(*was, way) && *(now->*way) < *(was->*way) / 2 &&
         after.share(*now, way) < idle_part_of_share * before.share(*was, way);
}

Verdict judge_direction(const AdapterTraffic& like, Direction way,
                        const std::vector<Survey>& before, const std::vector<Survey>& after) {
  std::size_t idle = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::optional<bool> found = went_idle(like, way, before.at(i), after[i]);
    if (found && !*found) return Verdict::same;
    if (found) ++idle;
  }
  if (idle == 0) return Verdict::skipped;
  if (after.size() < surveys_to_confirm) return Verdict::undecided;
  return 2 * idle > after.size() ? Verdict::slower : Verdict::skipped;
}

void excuse(AdapterChange& row, bool is_there) {
  Finding& finding = row.finding;
  if (finding.verdict == Verdict::skipped)
    finding.reason = "its counters are stuck, reset or unreadable";
  if (!is_there || !row.after.up || !row.before.up) {
    finding.verdict = Verdict::skipped;
    finding.reason = is_there ? "its port is down" : "it is gone";
  } else if (row.before.management || row.after.management) {
    finding.verdict = Verdict::skipped;
    finding.reason = "the management network";
  }
  finding.gates = finding.verdict != Verdict::skipped;
}

}  // namespace

Traffic traffic_between(const std::string& host, const std::vector<AdapterCounters>& before,
                        const std::vector<AdapterCounters>& after, const IsManagement& named) {
  const bool has_fabric = std::ranges::any_of(
      after, [](const AdapterCounters& port) { return port.up && port.fabric != "Ethernet"; });
  Traffic traffic;
  for (const AdapterCounters& now : after) {
    const bool guess = now.fabric == "Ethernet" && (has_fabric || now.default_route);
    traffic.push_back({host, now.name, now.fabric, now.up, named ? named(now.name) : guess});
    const auto was = std::ranges::find(before, now.name, &AdapterCounters::name);
    if (was == before.end() || !was->readable || !now.readable) continue;
    if (const auto counts = counts_between(was->sent, now.sent)) {
      traffic.back().sent = *counts * now.unit;
    }
    if (const auto counts = counts_between(was->received, now.received)) {
      traffic.back().received = *counts * now.unit;
    }
  }
  return traffic;
}

Traffic summed_by_name(const Traffic& traffic) {
  Traffic sums;
  for (const AdapterTraffic& port : traffic) {
    const auto sum = std::ranges::find(sums, port.name, &AdapterTraffic::name);
    if (sum == sums.end()) {
      sums.emplace_back(port).host.clear();
      continue;
    }
    sum->up = sum->up || port.up;
    sum->management = sum->management || port.management;
    for (const Direction way : {&AdapterTraffic::sent, &AdapterTraffic::received}) {
      std::optional<double>& bytes = *sum.*way;
      bytes = bytes && port.*way ? std::optional(*bytes + *(port.*way)) : std::nullopt;
    }
  }
  return sums;
}

Traffic least_of(const std::vector<Traffic>& surveys) {
  Traffic least = surveys.front();
  for (const Traffic& traffic : surveys) {
    const Survey survey(traffic);
    for (AdapterTraffic& port : least) {
      const AdapterTraffic* seen = survey.find(port);
      for (const Direction way : {&AdapterTraffic::sent, &AdapterTraffic::received}) {
        if (seen == nullptr || !(seen->*way)) continue;
        port.*way = std::min(*(seen->*way), (port.*way).value_or(*(seen->*way)));
      }
    }
  }
  return least;
}

std::vector<AdapterChange> judge_balance(const std::vector<Traffic>& before,
                                         const std::vector<Traffic>& after) {
  const std::vector<Survey> old_surveys(before.begin(), before.end());
  const std::vector<Survey> new_surveys(after.begin(), after.end());
  const Traffic old_least = least_of(before);
  const Traffic new_least = least_of(after);
  const Survey old_shown(old_least);
  const Survey new_shown(new_least);

  std::vector<AdapterChange> rows;
  for (const AdapterTraffic& was : old_least) {
    if (!new_shown.has_host(was.host)) continue;
    const AdapterTraffic* now = new_shown.find(was);
    const AdapterTraffic after_or_none =
        now == nullptr ? AdapterTraffic{was.host, was.name, was.fabric} : *now;
    const Verdict out = judge_direction(was, &AdapterTraffic::sent, old_surveys, new_surveys);
    const Verdict in = judge_direction(was, &AdapterTraffic::received, old_surveys, new_surveys);
    const Direction way = in < out ? &AdapterTraffic::received : &AdapterTraffic::sent;
    AdapterChange row(was, after_or_none, old_shown.share(was, way),
                      new_shown.share(after_or_none, way));
    row.finding.verdict = std::min(in, out);
    if (row.finding.verdict == Verdict::slower) row.finding.reason = in < out ? "received" : "sent";
    excuse(row, now != nullptr);
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace lockstep::stats
