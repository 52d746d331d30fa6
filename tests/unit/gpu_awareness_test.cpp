#include <gtest/gtest.h>

#include <cstdlib>
#include <lockstep/gpu.hpp>
#include <map>

namespace {
int built_for_cuda = 0;
}

/// Stands in for MPI's, which the worker looks up by name.
extern "C" int MPIX_Query_cuda_support() {
  return built_for_cuda;
}

namespace lockstep {
namespace {

bool is_aware(const std::string& library, const std::map<const char*, const char*>& settings = {},
              const std::string& backend = "Cuda") {
  for (const auto& [name, value] : settings) ::setenv(name, value, 1);
  const bool aware = mpi_gpu_awareness(backend, library).aware;
  for (const auto& [name, value] : settings) ::unsetenv(name);
  return aware;
}

TEST(GpuAwareness, AsksMpiAndYieldsToTheUser) {
  built_for_cuda = 0;
  EXPECT_FALSE(is_aware("Open MPI v5.0.10"));
  EXPECT_TRUE(is_aware("Open MPI v5.0.10", {{"LOCKSTEP_GPU_AWARE_MPI", "1"}}));
  EXPECT_TRUE(is_aware("Open MPI v5.0.10", {}, "OpenMP"));
  built_for_cuda = 1;
  EXPECT_TRUE(is_aware("MPICH Version: 4.2.0"));
  EXPECT_FALSE(is_aware("MPICH Version: 4.2.0", {{"LOCKSTEP_GPU_AWARE_MPI", "0"}}));
  EXPECT_FALSE(is_aware("MPICH Version: 4.2.0", {}, "HIP"));
}

TEST(GpuAwareness, KnowsTheSwitchesThatTheQueryOverlooks) {
  built_for_cuda = 1;
  EXPECT_FALSE(is_aware("Open MPI v4.1.4", {{"OMPI_MCA_opal_cuda_support", "0"}}));
  EXPECT_FALSE(is_aware("MPI VERSION    : CRAY MPICH version 8.1.28"));
  EXPECT_TRUE(
      is_aware("MPI VERSION    : CRAY MPICH version 8.1.28", {{"MPICH_GPU_SUPPORT_ENABLED", "1"}}));
  EXPECT_FALSE(is_aware("MVAPICH2 Version : 2.3.7"));
  EXPECT_TRUE(is_aware("MVAPICH2 Version : 2.3.7", {{"MV2_USE_CUDA", "1"}}));
}

}  // namespace
}  // namespace lockstep
