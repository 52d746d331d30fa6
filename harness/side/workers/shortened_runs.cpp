#include "side/workers/shortened_runs.hpp"

#include <algorithm>
#include <cmath>

#include "base/benchmark_names.hpp"

namespace lockstep {
namespace {

double seconds_of_whole_run(const std::string& name, const Turn& shortened) {
  const Sample sample = total_of(shortened);
  return own_iterations(name).value_or(0) * sample.seconds / static_cast<double>(sample.iterations);
}

}  // namespace

std::int64_t shortened_iterations(const std::string& name) {
  constexpr double fewest = 3;
  constexpr double share = 0.05;
  const double own = own_iterations(name).value_or(0);
  return own < fewest ? 0 : std::llround(std::ceil(share * own));
}

bool gains_from_shortening(const std::string& name, const protocol::Reply& ready) {
  constexpr double long_enough = 0.25;
  return ready.is_shortened && ready.iterations_per_step == 1 &&
         total_of(ready.turn).iterations > 0 &&
         seconds_of_whole_run(name, ready.turn) > long_enough;
}

Sampled take_shortened_job(const ActiveSides& active, CaseJob& job, std::mt19937_64& random) {
  protocol::Request request;
  request.iterations = 1;
  request.own_iterations = shortened_iterations(job.name);
  request.sharing = std::min(job.sharing, active.sharing);
  const std::vector<Turn> first = take_turn_on_all(active, request, Seconds(0), random);
  job.long_run_seconds = 0;
  for (const Turn& turn : first)
    job.long_run_seconds = std::max(job.long_run_seconds, seconds_of_whole_run(job.name, turn));

  Sampled sampled;
  for (const Turn& turn : first) sampled.runs.push_back({{turn}, {}});
  if (job.kind != JobKind::long_run) return sampled;
  request.own_iterations = 0;
  const std::vector<Turn> whole =
      take_turn_on_all(active, request, Seconds(job.long_run_seconds), random);
  for (std::size_t side = 0; side < whole.size(); ++side) sampled.runs[side].whole = {whole[side]};
  return sampled;
}

}  // namespace lockstep
