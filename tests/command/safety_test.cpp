#include "command/suite.hpp"

namespace lockstep::test {
namespace {

/// A run loses none of the user's files, and leaves neither secrets nor wrong builds in the cache.
using Safety = Suite;

TEST_F(Safety, TheOldSideNeverWritesToTheUsersInput) {
  ASSERT_THAT(
      in_project(R"(set_to SET_UP 'std::ofstream("mesh.dat") << "made up"' && commit && build &&
      lockstep record build/suite/bench --as-built &&
      set_to SET_UP 'std::ifstream("mesh.dat").get()' && echo precious > mesh.dat)"),
      Exits(0));
  for (const char* old_side : {"--against main", ""}) {
    EXPECT_THAT(in_project(std::string("check build/suite/bench ") + old_side), Exits(0));
    EXPECT_EQ(scratch_.read("project/mesh.dat"), "precious\n") << old_side;
  }
  EXPECT_EQ(sh("find \"$LOCKSTEP_CACHE\" -name mesh.dat").output, "");
}

TEST_F(Safety, TwoRunsAtOnceEachGiveTheOldSideTheirOwnInput) {
  ASSERT_THAT(in_project(R"(set_to SET_UP 'double cost = 0; std::ifstream("cost.dat") >> cost' &&
      set_to COST cost && commit && git worktree add -q ../other && echo 1 > cost.dat &&
      echo 5 > ../other/cost.dat && build && cd ../other && build)"),
              Exits(0));
  EXPECT_THAT(in_project(R"(run() { lockstep check build/suite/bench --against main --json $1; }
      run one.json & first=$!; run two.json & second=$!
      (cd ../other && run three.json) && wait $first && wait $second &&
      ! grep -E 'not varied|"faster"' *.json ../other/*.json)"),
              Exits(0));
}

TEST_F(Safety, NoSecretStaysInTheCache) {
  const std::string check =
      "check build/suite/bench --against main && ! grep -r hunter \"$LOCKSTEP_CACHE\"";
  ASSERT_THAT(
      in_project(R"(echo 'add_custom_target(fetch COMMAND echo ${DEPS_TOKEN} ${LICENSE_KEY})' \
      >> CMakeLists.txt && commit && build -DDEPS_TOKEN=hunter-one -DLICENSE_KEY=hunter-two)"),
      Exits(0));
  EXPECT_THAT(in_project(check), AllOf(Exits(0), Says("building bench")));
  EXPECT_THAT(in_project(check), AllOf(Exits(0), Not(Says("building bench"))));

  // This one is compiled into the program, where it cannot be masked.
  ASSERT_THAT(
      in_project(R"sh(echo 'target_compile_definitions(bench PRIVATE "T=\"${DEPS_TOKEN}\"")' \
      >> CMakeLists.txt && set_to SET_UP 'state.SetLabel(T)' && commit)sh"),
      Exits(0));
  EXPECT_THAT(in_project(check), AllOf(Exits(0), Says("the cache will not keep this build")));
}

TEST_F(Safety, AHeaderThatChangesDuringABuildMakesItStale) {
  scratch_.write("outside/cost.h", "#undef COST\n#define COST 1\n");
  scratch_.write("outside/edit", "if [ -n \"$EDIT\" ]; then sed -i 's/COST 1/COST 2/' $EDIT; fi");
  ASSERT_THAT(in_project(R"sh(echo "#include \"$top/outside/cost.h\"" >> suite/settings.h &&
      echo "add_custom_command(TARGET bench POST_BUILD COMMAND sh $top/outside/edit)" >> suite/CMakeLists.txt &&
      commit && build && EDIT=$top/outside/cost.h lockstep check build/suite/bench --against main --build-only)sh"),
              Exits(0));
  EXPECT_THAT(in_project("check build/suite/bench --against main"),
              AllOf(Exits(0), Says("building bench")));
}

TEST_F(Safety, ASlowLinkDoesNotCostThePlacements) {
  scratch_.write("slow-link",
                 "#!/bin/sh\nif rm \"$0.once\" 2>/dev/null; then sleep 21; fi\nexec \"$@\"");
  ASSERT_THAT(
      in_project("chmod +x ../slow-link && build -DCMAKE_CXX_LINKER_LAUNCHER=$top/slow-link && "
                 "touch ../slow-link.once"),
      Exits(0));
  EXPECT_THAT(in_project("lockstep compare build/suite/bench build/suite/bench --json ../out.json"),
              AllOf(Exits(0), Says("--as-built does without them")));
  EXPECT_TRUE(row("step").at("as_built_ratio").is_number());
}

}  // namespace
}  // namespace lockstep::test
