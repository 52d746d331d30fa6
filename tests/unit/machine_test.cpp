#include <gtest/gtest.h>

#include "base/secrets.hpp"
#include "helpers/scratch.hpp"
#include "worker/machine/hardware.hpp"
#include "worker/machine/software.hpp"

namespace lockstep {
namespace {

TEST(Hardware, NamesTheClassAndNotTheClock) {
  const test::Scratch root;
  const std::string cpu =
      "cpu family\t: 6\nmodel\t\t: 85\nmodel name\t: Xeon\ncpu MHz\t: 1234.5\n\n";
  root.write("proc/cpuinfo", "processor\t: 0\n" + cpu + "processor\t: 1\n" + cpu);
  EXPECT_EQ(probe_hardware(root.path()),
            (Properties{{"cpu", "Xeon 6/85"}, {"cpus", "2"}, {"fabric", "Ethernet"}}));

  root.write("proc/cpuinfo", "processor : 0\nCPU implementer : 0x41\nCPU part : 0xd4f\n");
  root.write("proc/driver/nvidia/gpus/0000:01:00.0/information", "Model: \t GH200\nIRQ: 7\n");
  root.write("sys/class/infiniband/mlx5_0/node_type", "");
  EXPECT_EQ(
      probe_hardware(root.path()),
      (Properties{
          {"cpu", "Arm 0x41/0xd4f"}, {"cpus", "1"}, {"fabric", "InfiniBand"}, {"gpu", "GH200"}}));
}

TEST(Software, HoldsSettingsButNotALaunchersBookkeeping) {
  for (const char* name :
       {"OMP_PLACES", "KOKKOS_NUM_THREADS", "OMPI_MCA_pml", "MPICH_ASYNC_PROGRESS", "UCX_TLS",
        "FI_PROVIDER", "CUDA_VISIBLE_DEVICES"}) {
    EXPECT_TRUE(is_performance_setting(name)) << name;
  }
  for (const char* name :
       {"HOME", "OMPI_MCA_orte_precondition_transports", "OMPI_MCA_ess_base_jobid",
        "OMPI_COMM_WORLD_RANK", "LOCKSTEP_TOKEN", "OMPI_LOCKSTEP_TOKEN"}) {
    EXPECT_FALSE(is_performance_setting(name)) << name;
  }
}

TEST(Secrets, AreHiddenByNameOrShape) {
  EXPECT_EQ(hide_secrets("UCX_AUTH_KEY", "abc"), "(hidden)");
  EXPECT_EQ(hide_secrets("FI_X", "ghp_" + std::string(20, 'x')), "(hidden)");
  EXPECT_EQ(hide_secrets("FI_X", std::string(15, 'a') + std::string(15, 'B') + "123"), "(hidden)");
  EXPECT_EQ(hide_secrets("-O3 -DKEY=abc -DN=4"), "-O3 -DKEY=(hidden) -DN=4");
  EXPECT_EQ(hide_secrets("make PASSWORD='a b' all"), "make PASSWORD='(hidden)' all");
  EXPECT_EQ(hide_secrets(R"(sh -c "curl -H \"X-Api-Key: a b\" -u me:pw x")"),
            R"(sh -c "curl -H \"X-Api-Key: (hidden)\" -u me:(hidden) x")");
  EXPECT_EQ(hide_secrets("fetch --token abc --jobs 4"), "fetch --token (hidden) --jobs 4");
  EXPECT_EQ(hide_secrets("URL=https://me:pw@example.org/a@b"),
            "URL=https://(hidden)@example.org/a@b");
}

TEST(Secrets, LeaveOrdinarySettingsAlone) {
  EXPECT_EQ(hide_secrets("UCX_IB_PKEY", "0x8001"), "0x8001");
  EXPECT_EQ(hide_secrets("FI_CXI_BYPASS", "1"), "1");
  const std::string command = "cmake -DSORT_BY_KEY=ON --token $TOKEN && python -u a.py";
  EXPECT_EQ(hide_secrets(command), command);
  const std::string flags = " -O3  -march=znver3 -I/opt/Kokkos4AndManyMoreLettersInAFolder/include";
  EXPECT_EQ(hide_secrets(flags), flags);
}

TEST(Machine, AnAcceleratorIsInItsKeyAndALaptopsGraphicsAreNot) {
  const test::Scratch root;
  root.write("sys/class/kfd/kfd/topology/nodes/0/properties", "gfx_target_version 110003\n");
  EXPECT_FALSE(probe_hardware(root.path()).contains("gpu"));
  root.write("sys/class/drm/card1/device/vendor", "0x8086\n");
  root.write("sys/class/drm/card1/device/class", "0x038000\n");
  root.write("sys/class/drm/card1/device/device", "0x0bd6\n");
  EXPECT_EQ(probe_hardware(root.path()).at("gpu"), "Intel GPU 0x0bd6");
  fs::remove_all(root.path() / "sys/class/drm");
  root.write("sys/class/kfd/kfd/topology/nodes/1/properties",
             "simd_count 440\ngfx_target_version 90010\n");
  EXPECT_EQ(probe_hardware(root.path()).at("gpu"), "AMD gfx90a");
}

}  // namespace
}  // namespace lockstep
