#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

/// For the MPI of this build. $RANKS is the worker in worker.cpp.
class MpiTest : public CommandTest {
 protected:
  using CommandTest::CommandTest;

  static bool is_open_mpi() { return OPEN_MPI != 0; }

  static std::string on_ranks(int count) {
    return " --launcher '" MPIEXEC " -n " + std::to_string(count) + "' --env OMP_NUM_THREADS=1 ";
  }

  /// What the ranks of the last `run` saw of the variable that SHOW names.
  std::string seen() const { return row("mpi/work").at("attributes").at("seen"); }
};

}  // namespace lockstep::test
