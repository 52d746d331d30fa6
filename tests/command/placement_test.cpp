#include <map>
#include <span>
#include <sstream>

#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// Separate builds of tests/benchmark/loops, against an installed Lockstep.
class Placement : public CommandTest {
 protected:
  void SetUp() override { ASSERT_THAT(link_to_installation(), Exits(0)); }

  void build(const std::string& folder, const std::string& options = "",
             const std::string& flags = "") const {
    ASSERT_THAT(sh("export CXX=" + shell_quote(COMPILER) +
                   " CXXFLAGS=" + shell_quote(COMPILER_FLAGS " -O3 " + flags) + "; cmake -S " +
                   shell_quote(SOURCE_DIR "/tests/benchmark/loops") + " -B " + shell_quote(folder) +
                   " -DCMAKE_PREFIX_PATH=$(realpath prefix) " + options + " && cmake --build " +
                   shell_quote(folder)),
                Exits(0));
  }

  Finished compare(const std::string& arguments) const {
    return lockstep("compare --no-explain " + arguments + " --env BENCHMARK_MIN_TIME=0.05");
  }

  /// How many places in 256 bytes, 8 bytes apart, a function has in the layouts' `file`.
  int places_of(const std::string& function, const std::string& folder,
                const std::string& file) const {
    return std::stoi(
        sh("find " + shell_quote(folder) + "/CMakeFiles/lockstep-layouts -type f -name " + file +
           " | while read -r each; do echo $((0x$(nm -DC \"$each\" | grep -m 1 ' [Tt] " + function +
           "()$' | cut -d' ' -f1) % 256 / 8)); done | sort -u | wc -l")
            .output);
  }

#ifdef __x86_64__
  static constexpr int all_places = 32;
#else
  static constexpr int all_places = 8;  // What the compiler's own alignment may leave.
#endif
};

using TimedPlacement = Placement;

TEST_F(TimedPlacement, HarmlessCommitsAreNotSlowerAndMoreWorkBesideThemIs) {
  const std::string cases = " --filter 'case:(0|2|6|8|13)/' --threshold 10% --budget 20s";
  build("old");
  build("dead", "-DCOMMIT=1 -DPLANT=2 -DPLANT_PERCENT=30");
  build("edit", "-DCOMMIT=3");
  // At 5%, an undecided case passes only if 10% is ruled out.
  EXPECT_THAT(
      compare("old/loops edit/loops --filter 'case:(0|2|6|8|13)/' --threshold 5% --budget 20s "
              "--undecided-exit-code 0"),
      AllOf(Exits(0), Not(Says("not varied"))));
  EXPECT_THAT(compare("old/loops dead/loops" + cases), Exits(1));
  const nlohmann::json rows = json().at("cases");
  for (const auto& each : rows) {
    EXPECT_EQ(each.at("verdict") == "slower", each.at("name") == "case:2/parity") << each;
    EXPECT_TRUE(each.at("as_built_ratio").is_number());
  }
  EXPECT_NEAR(ratio("case:2/"), 1.3, 0.1);

  compare("old/loops dead/loops --as-built --filter case:0/ --budget 1s");
  EXPECT_TRUE(row("case:0/").at("as_built_ratio").is_null());
}

class LinedUp : public CommandTest {
 protected:
  static bool is_sanitized() { return std::string(COMPILER_FLAGS).contains("-fsanitize"); }

  Finished compare(const std::string& before = "") const {
    return lockstep("compare $BIN/placed-0 $BIN/placed-32 --b-env EARLIER=20400" +
                        std::string(is_sanitized() ? " --env ANY_HEAP=1" : ""),
                    before);
  }
};

using TimedLinedUp = LinedUp;

TEST_F(LinedUp, AMovedLoopAndItsDataMeetTheSamePlacesInEachRound) {
  EXPECT_THAT(compare(), Exits(0));
  const std::vector<double> before = row("placed").at("old_rounds");
  const std::vector<double> after = row("placed").at("new_rounds");
  EXPECT_THAT(after, ::testing::Pointwise(::testing::DoubleNear(1e-9), before));
  EXPECT_EQ(before.size(), 8);
  EXPECT_GT(std::ranges::max(before), 1.2 * std::ranges::min(before));
}

// There, a short turn tends to fall between two of the ticks that would sample it.
TEST_F(TimedLinedUp, ABusyCpuDoesNotHideTheLoop) {
  const std::string busy = R"sh(
      for cpu in $(seq $(nproc)); do sh -c 'while :; do :; done' & busy="$busy $!"; done
      trap 'kill $busy' EXIT
      )sh";
  for (int run = 0; run < 4; ++run) {
    EXPECT_THAT(compare(busy), Exits(0));
    EXPECT_NEAR(row("placed").at("cost_ratio").get<double>(), 1, 1e-9);
  }
}

TEST_F(LinedUp, ALaunchGivesAPlainLoopTheSamePlaceTurnAfterTurn) {
  if (is_sanitized()) GTEST_SKIP() << "a sanitizer's own heap cannot be shifted";
  EXPECT_THAT(compare(), Exits(0));
  std::map<int, std::vector<std::uintptr_t>> launches;
  std::istringstream lines(scratch_.read("addresses"));
  int process = 0;
  for (std::uintptr_t address = 0; lines >> std::dec >> process >> std::hex >> address;)
    launches[process].push_back(address);
  const auto is_steady = [](const auto& launch) {
    const auto turns = std::span(launch.second).subspan(1);  // The first call is not a turn.
    const auto is_in_place = [&](std::uintptr_t each) {
      return (each - turns.front()) % 4096 == 0;
    };
    // Were no address ever repeated, the heap would grow with each turn.
    return std::ranges::all_of(turns, is_in_place) &&
           std::ranges::adjacent_find(turns) != turns.end();
  };
  EXPECT_GE(std::ranges::count_if(launches, is_steady), 16);
}

TEST_F(Placement, EveryGeneratorAndLinkerMovesEveryLibrary) {
  struct Way {
    std::string tool, options, flags, library;
  };
  for (const auto& [tool, options, flags, library] :
       {Way{"ld.bfd", "-DLIBRARY_TYPE=SHARED -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags",
            "-falign-functions=64", "libsearches.so"},
        Way{"ld.lld", "-G Ninja -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON", "-fuse-ld=lld", "loops"},
        Way{"mold", "-G Ninja -DLIBRARY_TYPE=SHARED", "-fuse-ld=mold", "libsearches.so"}}) {
    SCOPED_TRACE(tool);
    if (sh("command -v ninja && command -v " + tool).code != 0)
      GTEST_SKIP() << "needs ninja and " << tool;
    const std::string folder = "with " + tool;
    build(folder, options, flags + " -rdynamic");
    const std::string worker = shell_quote(folder + "/loops");
    const std::string shipped = sh("cksum " + worker).output;
    EXPECT_THAT(compare(join({worker, worker, "--filter case:13/ --budget 2s"}, " ")),
                Says("case:13/"));
    EXPECT_TRUE(row("case:13/").at("as_built_ratio").is_number());
    EXPECT_GE(places_of("dead_code", folder, "loops"), all_places);
    EXPECT_GE(places_of("add_searches", folder, library), all_places);
    EXPECT_EQ(sh("cksum " + worker).output, shipped);
  }
}

TEST_F(Placement, LayoutsFollowTheBuildAndAreKeptWithABaseline) {
  const std::string flags = " --filter case:13/ --env BENCHMARK_MIN_TIME=0.05";
  build("build", "-DLIBRARY_TYPE=SHARED");
  ASSERT_THAT(lockstep("record build/loops" + flags), Exits(0));
  build("build", "-DPLANT=13 -DPLANT_PERCENT=100");
  EXPECT_THAT(lockstep("check build/loops --no-build" + flags), Says("--no-build forbids"));
  EXPECT_THAT(lockstep("check build/loops --no-explain" + flags),
              AllOf(Exits(1), Not(Says("not varied"))));
  EXPECT_NEAR(ratio("case:13/"), 2, 0.2);
  EXPECT_TRUE(row("case:13/").at("as_built_ratio").is_number());
}

TEST_F(Placement, AReportSaysWhyItWasNotVaried) {
  const std::string flags = " --filter case:0/ --budget 1s";
  build("build");
  ASSERT_THAT(sh("cp build/loops copy && cp copy build/first"), Exits(0));
  build("build", "-DCOMMIT=1 -DPLANT=0 -DPLANT_PERCENT=100");
  EXPECT_THAT(compare("./copy build/loops" + flags),
              AllOf(Says("Placement was not varied"), Says("in no CMake build folder")));
  EXPECT_TRUE(row("case:0/").at("as_built_ratio").is_null());
  EXPECT_THAT(compare("build/first build/loops" + flags), Says("no command that links it"));

  // The objects are now those of another commit.
  ASSERT_THAT(sh("mv build/loops later && mv build/first build/loops"), Exits(0));
  EXPECT_THAT(compare("./later build/loops" + flags), Says("is not what the objects"));
  // A profile needs no layouts.
  EXPECT_THAT(sh("timeout 60 $LOCKSTEP compare build/loops ./later --filter case:0/"),
              AllOf(Exits(1), Says("Where the time went")));
}

}  // namespace
}  // namespace lockstep::test
