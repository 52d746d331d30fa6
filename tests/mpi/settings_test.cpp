#include "mpi/fixture.hpp"

namespace lockstep::test {
namespace {

class Settings : public MpiTest {
 protected:
  Finished against(const std::string& setting) const {
    return lockstep("compare $RANKS $RANKS --budget 1ms" + on_ranks(2) + "--b-env " + setting);
  }
};

TEST_F(Settings, AMisspeltNameOfMpisIsNotMeasured) {
  const std::string name =
      is_open_mpi() ? "OMPI_MCA_mpi_param_check" : "MPIR_CVAR_BCAST_SHORT_MSG_SIZE";
  const std::string slip = name.substr(0, name.size() - 1);
  EXPECT_THAT(against(slip + "=1"),
              AllOf(Exits(2), Says(slip + " has no effect"), Says("Did you mean " + name + "?")));
  EXPECT_THAT(against(name + "=1"), AllOf(Exits(3), Not(Says("no effect"))));
  EXPECT_THAT(against(slip + "=1 --trust-settings"), AllOf(Exits(3), Says("no effect")));
}

TEST_F(Settings, NorIsOneOfLibfabricsOrUcxs) {
  if (sh("command -v fi_info && command -v ucx_info").code != 0) {
    GTEST_SKIP() << "needs fi_info and ucx_info";
  }
  EXPECT_THAT(against("FI_OFI_RXM_BUFER_SIZE=256"),
              AllOf(Exits(2), Says("Did you mean FI_OFI_RXM_BUFFER_SIZE?")));
  EXPECT_THAT(against("UCX_RNDV_TRESH=1k"), AllOf(Exits(2), Says("Did you mean UCX_RNDV_THRESH?")));
}

TEST_F(Settings, OneThatMakesAComponentLoseIsNotMisspelt) {
  if (!is_open_mpi() || sh("ompi_info | grep 'pml: ucx'").code != 0)
    GTEST_SKIP() << "needs Open MPI with UCX";
  EXPECT_THAT(against("OMPI_MCA_pml_ucx_priority=0"), AllOf(Exits(3), Not(Says("no effect"))));
}

TEST_F(Settings, AJobsNumbersAreNoChangeOfTheSystemButAParameterFileIs) {
  const auto record = [&](const std::string& job) {
    return sh("export HOME=$PWD FI_CXI_COLL_JOB_STEP_ID=" + job + " CUDA_VISIBLE_DEVICES=" + job +
              "; $LOCKSTEP record $RANKS --budget 1ms" + (job == "1" ? "" : " --add"));
  };
  ASSERT_THAT(record("1"), Exits(0));
  EXPECT_THAT(record("2"), Exits(0));
  scratch_.write(".openmpi/mca-params.conf", "btl_vader_eager_limit = 8192  # Tuned.\r\n");
  EXPECT_THAT(record("3"), AllOf(Exits(2), Says("mpi.files")));
}

// As PALS and srun --bcast do.
TEST_F(Settings, ALauncherMayStartACopyOfTheWorker) {
  scratch_.write("launcher", R"(cp "$1" copy$$ && shift && ./copy$$ "$@"; rm copy$$)");
  EXPECT_THAT(lockstep("record $RANKS --launcher 'sh launcher' --budget 1ms"), Exits(0));
}

TEST_F(Settings, OneThatAWrapperOverridesIsAnError) {
  scratch_.write("wrapper", R"(export UCX_RNDV_THRESH=1m; exec "$RANKS" "$@")");
  EXPECT_THAT(sh("sed -i '1i #!/bin/sh' wrapper; chmod +x wrapper\n"
                 "$LOCKSTEP run wrapper --env UCX_RNDV_THRESH=1k" +
                 on_ranks(2)),
              AllOf(Exits(4), Says("UCX_RNDV_THRESH did not reach both ranks")));
}

TEST_F(Settings, EveryShippedPlanHasSeveralCells) {
  const std::vector<fs::path> files = folder_entries(SOURCE_DIR "/examples/tunables");
  int plans = 0;
  for (const fs::path& file : files) {
    if (file.extension() != ".toml") continue;
    ++plans;
    ASSERT_THAT(lockstep("matrix --dry-run --worker $KERNELS " + shell_quote(file.string())),
                Exits(0));
    EXPECT_GE(json().at("cells").size(), 2) << file;
  }
  EXPECT_GE(plans, 9);
}

}  // namespace
}  // namespace lockstep::test
