#pragma once

#include <set>

#include "model/experiment.hpp"
#include "side/driver.hpp"
#include "side/kinds.hpp"
#include "side/side.hpp"
#include "side/workers/gpu_monitor.hpp"
#include "side/workers/long_run.hpp"
#include "side/workers/start_up.hpp"

namespace lockstep {

/// Launches workers together, and gives them their turns.
class WorkerDriver : public Driver {
 public:
  explicit WorkerDriver(DriverSetup setup);

  void run(std::vector<std::size_t> alive, const Placement& placement,
           const std::vector<CaseJob*>& jobs, const Proceed& proceed) override;
  void touch_cases(std::size_t side, const std::vector<std::string>& names,
                   Clock::time_point deadline) override;
  std::vector<Status> run_whole(std::size_t side, const std::vector<std::string>& names) override;

  /// Says what disturbed the GPUs, and how the sides' placement differed where the user asked for
  /// that.
  Notes notes() const override;

 private:
  /// This holds the launches of one call to run, and how far they have come.
  struct Running {
    enum class Stage { starting, opening, sampling, ending };

    Placement placement;
    Launches launches{};
    Stage stage = Stage::starting;
    bool shares_cpus = false;
    bool is_trying_length = false;  ///< The case that is being opened has a shortened first run.
    double launch_share = 0;        ///< Each case is charged these seconds of the start.
    Seconds saved_by_sharing{0};  ///< The next case would take this much longer in its own launch.

    /// These are the sides that run the open case, and what each said when it was ready.
    std::vector<std::pair<std::size_t, protocol::Reply>> active{};
    std::set<std::string> opened{};  ///< These are the cases that these launches have set up.
  };

  void start(Running& running, const std::vector<std::size_t>& alive);
  void blame(const Running& running, const SideFailure& failure,
             const std::vector<CaseJob*>& at_stake);
  void check_binding(std::size_t side);

  // These are in worker_job.cpp.
  void sample(Running& running, CaseJob& job);
  void run_earlier_cases(Running& running, const std::string& name);
  bool tries_shortening(const Running& running, const CaseJob& job) const;
  static bool choose_length(const Running& running, CaseJob& job);
  ActiveSides open(Running& running, CaseJob& job);
  Sampled take_job(const Running& running, const ActiveSides& active, CaseJob& job);

  std::vector<Side> sides_;
  std::size_t cases_;
  Experiment experiment_;
  Timeouts timeouts_;
  StartUp start_up_;
  FairOrder other_launch_order_;  ///< For launches that are no rounds, which go in pairs.
  std::map<std::size_t, std::vector<std::string>> bindings_;  ///< This holds each rank's, by side.
  std::map<std::size_t, std::set<std::string>> hosts_;
  std::string binding_note_;
  std::map<std::string, int> set_up_votes_;  ///< This counts, by case, the rounds that were mostly
                                             ///< set-up, less the others.
  GpuMonitor gpus_;
};

std::unique_ptr<Driver> make_worker_driver(DriverSetup setup);

}  // namespace lockstep
