#include "side/workers/traffic.hpp"

#include <algorithm>
#include <cmath>

#include "base/process/console.hpp"
#include "side/workers/launch.hpp"
#include "stats/balance.hpp"

namespace lockstep {
namespace {

void run_untimed(Launch& launch, const CaseRun& row, Seconds length) {
  protocol::Request request;
  request.case_name = row.name;
  const protocol::Reply opened = launch.open(request);
  if (opened.kind != protocol::Reply::Kind::ready) return;
  const double step_seconds = row.cost.typical * static_cast<double>(opened.iterations_per_step);
  request.iterations = std::max<std::int64_t>(1, std::llround(length.count() / step_seconds));
  request.rewind = true;
  launch.take_turn(request);
  launch.close();
}

}  // namespace

Traffic survey_traffic(const Side& side, const std::vector<const CaseRun*>& cases,
                       const Method& method) {
  show_status("counting the network traffic of " + side.launch.name);
  const Seconds each = std::max(Seconds(0.1) / cases.size(), Seconds(0.002));
  Launch launch(side.launch, side.listen_address, side.launch.options.timeout);
  launch.await_ranks();
  const std::vector<protocol::RankReport> before = launch.count_traffic();
  for (const CaseRun* row : cases) run_untimed(launch, *row, each);
  const std::vector<protocol::RankReport> after = launch.count_traffic();
  launch.quit();
  launch.await_end();

  Traffic traffic;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::string& host = launch.group().hosts().at(static_cast<std::size_t>(after[i].rank));
    std::ranges::move(stats::traffic_between(host, before.at(i).adapters, after[i].adapters,
                                             method.is_management_adapter),
                      std::back_inserter(traffic));
  }
  return traffic;
}

}  // namespace lockstep
