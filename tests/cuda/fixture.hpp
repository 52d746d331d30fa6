#pragma once

#include "helpers/resources_fixture.hpp"

namespace lockstep::test {

class CudaTest : public ResourcesTest {
 protected:
  /// With the toolkit's stub for a driver. Later Kokkos versions cannot be loaded without any.
  Finished with_stub(const std::string& command) const {
    return sh("ln -sf " DRIVER_STUB " libcuda.so.1; LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH " +
              command);
  }
};

}  // namespace lockstep::test
