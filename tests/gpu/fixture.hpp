#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

class Gpu : public CommandTest {
 protected:
  /// Runs `command` with the stand-ins that `libraries` names, and the worker $GPU.
  Finished with(const std::string& libraries, const std::string& command) const {
    return sh("GPU=$BIN/gpu-worker LD_LIBRARY_PATH=\nfor name in " + libraries +
              "; do LD_LIBRARY_PATH=$LD_LIBRARY_PATH" BUILD_DIR "/tests/gpu/$name:; done\n" +
              "export LD_LIBRARY_PATH\n" + command);
  }

  Finished on_gpu(const std::string& arguments) const {
    return with("cuda nvml", "\"$LOCKSTEP\" " + arguments + " --json out.json");
  }
};

}  // namespace lockstep::test
