#include "side/workers/shortened_runs.hpp"

#include <algorithm>

#include "side/run_length.hpp"

namespace lockstep {

bool gains_from_shortening(const std::string& name, const protocol::Reply& ready) {
  return ready.is_shortened && ready.iterations_per_step == 1 &&
         is_worth_shortening(name, total_of(ready.turn));
}

Sampled take_shortened_job(const ActiveSides& active, CaseJob& job, std::mt19937_64& random) {
  protocol::Request request;
  request.iterations = 1;
  request.own_iterations = shortened_iterations(job.name);
  request.sharing = std::min(job.sharing, active.sharing);
  const std::vector<Turn> first = take_turn_on_all(active, request, Seconds(0), random);
  job.long_run_seconds = 0;
  for (const Turn& turn : first)
    job.long_run_seconds =
        std::max(job.long_run_seconds, seconds_of_whole_run(job.name, total_of(turn)));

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
