#pragma once

#include "measure/gpu_census.hpp"
#include "measure/probe.hpp"
#include "measure/runner.hpp"

namespace lockstep {

/// Launches workers together, and gives them their turns.
class RoundRunner : public Runner {
 public:
  RoundRunner(const std::vector<ProbedSide>& sides, const Settings& settings);

  void run(std::vector<std::size_t> alive, const std::vector<Assignment*>& assignments,
           const std::function<bool(const Assignment&)>& proceed) override;

  /// What disturbed the GPUs, and how the sides' placement differed where the user asked for that.
  std::vector<std::string> notes() const override;

 private:
  struct Running;

  void start(Running& running, const std::vector<std::size_t>& alive);
  void sample(Running& running, Assignment& assignment, std::size_t side_cases);
  void check_placement(std::size_t side);

  const std::vector<ProbedSide>& sides_;
  const Settings& settings_;
  std::map<std::size_t, std::vector<std::string>> placements_;  ///< Each rank's, by side.
  std::string placement_note_;
  std::map<std::string, int>
      set_up_votes_;  ///< By case: rounds that were mostly set-up, less others.
  GpuCensus gpus_;
};

}  // namespace lockstep
