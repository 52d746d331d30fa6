#include "cuda/fixture.hpp"

namespace lockstep::test {
namespace {

/// tests/cuda/project, in a git repository of its own, built against an installed Lockstep.
class CudaProject : public CudaTest {
 protected:
  Finished build(const std::string& options) const {
    return in_project("cp -r " SOURCE_DIR
                      "/tests/cuda/project/* . && echo build > .gitignore &&"
                      "git init -q . && commit && cmake --install " BUILD_DIR
                      " --prefix ../prefix &&"
                      "cmake -B build -G '" GENERATOR
                      "' -DCMAKE_PREFIX_PATH=$PWD/../prefix "
                      "-DCMAKE_CUDA_COMPILER=" NVCC " -DCMAKE_CUDA_ARCHITECTURES='80;90' " +
                      options + " && cmake --build build --parallel 2");
  }

  Finished in_project(const std::string& script) const {
    return sh(R"(
      unset CMAKE_CXX_COMPILER_LAUNCHER
      commit() { git add -A && git -c user.name=test -c user.email=test@example.org commit -qm next; }
      mkdir -p project && cd project && )" +
              script);
  }
};

TEST_F(CudaProject, PlainCudaInASharedLibraryIsGated) {
  ASSERT_THAT(build(""), Exits(0));
  ASSERT_THAT(lockstep("resources project/build/bench"), Exits(0));
  EXPECT_EQ(kernel("blas::scale<double>", "sm_80").at("occupancy"), 1.0);
  EXPECT_TRUE(kernel("blas::scale<double>", "sm_90").at("block_size").is_null());

  // Its launches fail without a word, and would be timed as very fast.
  EXPECT_THAT(sh("CUDA_VISIBLE_DEVICES= $LOCKSTEP run project/build/bench"),
              AllOf(Exits(77), Says("LOCKSTEP_NEEDS_GPU=0")));
  EXPECT_THAT(lockstep("run project/build/bench --budget 1ms --env LOCKSTEP_NEEDS_GPU=0"),
              Exits(0));

  EXPECT_THAT(in_project("cmake --build build --target record-gate && ctest --test-dir build"),
              AllOf(Exits(0), Says("Passed")));
  EXPECT_THAT(in_project("commit && echo 'target_compile_options(plain PRIVATE -maxrregcount=32)' "
                         ">> CMakeLists.txt && cmake --build build && ctest --test-dir build -V"),
              AllOf(Not(Exits(0)), Says("capped at 32 registers")));
  EXPECT_THAT(in_project("$LOCKSTEP check build/bench --resources-only --against HEAD"),
              AllOf(Exits(1), Says("built from commit"), Says("capped at 32 registers")));
}

TEST_F(CudaProject, CodeThatWasNotCapturedIsNeverLeftOutInSilence) {
  ASSERT_THAT(build(""), Exits(0));
  scratch_.write("own.cu",
                 "__global__ void push(float* x) { *x = 1; }\nvoid scale_on_gpu();\nint main() { "
                 "scale_on_gpu(); }\n");
  ASSERT_THAT(
      sh(NVCC
         " -c own.cu && " NVCC
         " own.o -Lproject/build -lplain -Xlinker -s,-rpath,$PWD/project/build -o shared && " NVCC
         " own.o $(find project/build -name plain.cu.o) -o static"),
      Exits(0));
  EXPECT_THAT(lockstep("compare shared shared --resources-only"),
              AllOf(Exits(4), Says("no figures")));
  EXPECT_THAT(lockstep("compare static static --resources-only"),
              Says("leaves out 1 CUDA kernel of static, such as push"));
  EXPECT_THAT(lockstep("resources project/build/bench"), Not(Says("leaves out")));
}

TEST_F(CudaProject, KokkosKernelsGetReadableNames) {
  ASSERT_THAT(build("-DKokkos_DIR=" KOKKOS_DIR " -DCMAKE_CXX_COMPILER=" KOKKOS_COMPILER), Exits(0));
  ASSERT_THAT(lockstep("resources project/build/bench --filter ^md"), Exits(0));
  EXPECT_EQ(json().at("kernels").size(), 5);
  EXPECT_EQ(kernel("md::Pair<Kokkos::View<double*>>/tag:Half").at("mechanism"), "global memory");
  EXPECT_EQ(kernel("md::advance::lambda#1").at("mechanism"), "argument");
  EXPECT_EQ(kernel("md::advance::lambda#1/namesake:2").at("occupancy"), 1.0);
  EXPECT_EQ(kernel("/reduce/bounds:96x2").at("block_size"), 64);
  EXPECT_TRUE(kernel("/team").at("block_size").is_null());
}

}  // namespace
}  // namespace lockstep::test
