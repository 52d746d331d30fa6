#pragma once

#include "command/fixture.hpp"

namespace lockstep::test {

class ResourcesTest : public CommandTest {
 protected:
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
