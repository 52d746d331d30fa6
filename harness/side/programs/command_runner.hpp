#pragma once

#include "side/probe.hpp"
#include "side/driver.hpp"

namespace lockstep {

/// Runs each side's command to its end: one after another in a random order, or in slices. One
/// launch gives all its cases.
class CommandRunner : public Runner {
 public:
  CommandRunner(const std::vector<ProbedSide>& sides, std::uint64_t seed)
      : Runner(seed), sides_(sides) {}

  void run(std::vector<std::size_t> alive, const Placement& placement,
           const std::vector<Assignment*>& assignments,
           const std::function<bool(const Assignment&)>& proceed) override;

 private:
  const std::vector<ProbedSide>& sides_;
};

}  // namespace lockstep
