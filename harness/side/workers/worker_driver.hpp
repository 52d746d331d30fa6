#pragma once

#include <set>

#include "model/experiment.hpp"
#include "side/driver.hpp"
#include "side/probe.hpp"
#include "side/workers/gpu_monitor.hpp"
#include "side/workers/long_run.hpp"
#include "side/workers/start_up.hpp"
#include "side/workers/timeouts.hpp"

namespace lockstep {

/// How long one side's turns in a round usually last, in a suite of `cases`. Launches differ more
/// than turns do, so many short rounds tell more than few long ones.
Seconds round_length(std::size_t cases);

/// Launches workers together, and gives them their turns.
class WorkerDriver : public Driver {
 public:
  WorkerDriver(const std::vector<Side>& sides, std::size_t cases, const Experiment& experiment,
               std::uint64_t seed);

  void run(std::vector<std::size_t> alive, const Placement& placement,
           const std::vector<CaseJob*>& jobs,
           const std::function<bool(const CaseJob&)>& proceed) override;

  /// What disturbed the GPUs, and how the sides' placement differed where the user asked for that.
  Notes notes() const override;

 private:
  struct Running;

  void start(Running& running, const std::vector<std::size_t>& alive);
  ActiveSides open(Running& running, CaseJob& job);
  Sampled take_job(const Running& running, const ActiveSides& active, CaseJob& job);
  void run_earlier_cases(Running& running, const std::string& name);
  void sample(Running& running, CaseJob& job);
  void blame(const Running& running, const SideFailure& failure,
             const std::vector<CaseJob*>& at_stake);
  void check_binding(std::size_t side);

  const std::vector<Side>& sides_;
  std::size_t cases_;
  const Experiment& experiment_;
  Timeouts timeouts_;
  StartUp start_up_;
  FairOrder other_launch_order_;  ///< For launches that are no rounds, which go in pairs.
  std::map<std::size_t, std::vector<std::string>> bindings_;  ///< Each rank's, by side.
  std::map<std::size_t, std::set<std::string>> hosts_;
  std::string binding_note_;
  std::map<std::string, int>
      set_up_votes_;  ///< By case: rounds that were mostly set-up, less others.
  GpuMonitor gpus_;
};

}  // namespace lockstep
