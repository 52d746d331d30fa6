#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

class CudaTest : public CommandTest {
 protected:
  /// With the toolkit's stub for a driver. Later Kokkos versions cannot be loaded without any.
  Finished with_stub(const std::string& command) const {
    return sh("ln -sf " DRIVER_STUB " libcuda.so.1; LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH " +
              command);
  }

  /// The kernel in the last answer of `lockstep resources` whose name ends so.
  nlohmann::json kernel(const std::string& name, const std::string& arch = "") const {
    const nlohmann::json kernels = json().at("kernels");
    for (const nlohmann::json& each : kernels) {
      if (each.at("name").get<std::string>().ends_with(name) &&
          (arch.empty() || each.at("arch") == arch)) {
        return each;
      }
    }
    throw std::runtime_error("no kernel " + name + " in " + kernels.dump());
  }

  static nlohmann::json bounds(int threads, int blocks) {
    return nlohmann::json::array({threads, blocks});
  }
};

}  // namespace lockstep::test
