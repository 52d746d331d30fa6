#pragma once

#include "side/driver.hpp"
#include "side/probe.hpp"

namespace lockstep {

/// Runs each side's command to its end: one after another in a random order, or in slices. One
/// launch gives all its cases.
class CommandRunner : public Driver {
 public:
  CommandRunner(const std::vector<Side>& sides, std::uint64_t seed) : Driver(seed), sides_(sides) {}

  void run(std::vector<std::size_t> alive, const Placement& placement,
           const std::vector<CaseJob*>& jobs,
           const std::function<bool(const CaseJob&)>& proceed) override;

 private:
  const std::vector<Side>& sides_;
};

}  // namespace lockstep
