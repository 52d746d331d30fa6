#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"

/// This file reads the gates that lockstep_add_gate has registered in a build folder.
namespace lockstep {

struct CTestGate {
  std::string name;
  fs::path directory;              ///< CTest runs it there.
  fs::path worker;                 ///< This is a whole path.
  std::vector<std::string> flags;  ///< These are those of its `lockstep check`.
};

std::vector<CTestGate> gates_in(const fs::path& build);

struct GatePairs {
  std::map<std::string, CTestGate> old_gates;  ///< The key is the name of today's gate.
  std::vector<CTestGate> lost;                 ///< None of today's gates goes on with these.
};

/// Finds the gate of an old commit that each of today's goes on with. That is the one of the same
/// name, or else of the same program. If one is then left on each side, it has been renamed, unless
/// `dropped` names it.
GatePairs pair_gates(std::vector<CTestGate> old_gates, std::vector<CTestGate> todays,
                     const std::map<std::string, std::string>& dropped);

}  // namespace lockstep
