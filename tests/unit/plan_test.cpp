#include <gmock/gmock.h>

#include "helpers/saved_as.hpp"
#include "helpers/scratch.hpp"
#include "store/plan_toml.hpp"

namespace lockstep {
namespace {

using ::testing::HasSubstr;

Plan plan_of(const std::string& text, const Setup& flags = {}) {
  const test::Scratch scratch;
  scratch.write("plan.toml", text);
  return read_plan(scratch.path() / "plan.toml", flags);
}

std::string fault_in(const std::string& text) {
  try {
    plan_of(text);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::usage);
    return error.full_text();
  }
  return "no fault";
}

constexpr const char* sample = R"(filter = "primitives/"
budget = "2m"
preset = "serial"
compiler = ["g++", "clang++"]

[kokkos]
old = "debian"
"4.7" = "../kokkos@4.7.01"

[cmake]
Kokkos_ENABLE_DEBUG = [false, true]

[[exclude]]
compiler = "clang++"
kokkos = "old"

[[exclude]]
cmake.Kokkos_ENABLE_DEBUG = true
kokkos = ["debian"]

[reference]
kokkos = "4.7"
)";

TEST(Plan, CellsAreTheProductLessTheExclusionsWithTheReferenceFirst) {
  const Plan plan = plan_of(sample);
  std::vector<std::string> names;
  names.reserve(plan.cells.size());
  for (const auto& cell : plan.cells) names.push_back(cell.name);
  EXPECT_THAT(names,
              ::testing::ElementsAre("compiler=g++, kokkos=4.7, Kokkos_ENABLE_DEBUG=OFF",
                                     "compiler=g++, kokkos=old, Kokkos_ENABLE_DEBUG=OFF",
                                     "compiler=g++, kokkos=4.7, Kokkos_ENABLE_DEBUG=ON",
                                     "compiler=clang++, kokkos=4.7, Kokkos_ENABLE_DEBUG=OFF",
                                     "compiler=clang++, kokkos=4.7, Kokkos_ENABLE_DEBUG=ON"));
  EXPECT_EQ(plan.cells[0].kokkos, "../kokkos@4.7.01");
  EXPECT_EQ(plan.cells[0].preset, "serial");
  EXPECT_EQ(plan.budget, 120);
}

TEST(Plan, AFlagHoldsUnlessThePlanVariesIt) {
  lockstep::Setup flags;
  flags.preset = "cuda";
  flags.compiler = "icpx";
  const auto cell = plan_of(sample, flags).cells.front();
  EXPECT_EQ(cell.preset, "cuda");
  EXPECT_EQ(cell.compiler, "g++");
}

TEST(Plan, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
  EXPECT_EQ(plan_of("\xEF\xBB\xBFpreset = ['a', 'b']\r\n").cells.back().preset, "b");
}

TEST(Plan, AMistakeGetsItsLineAndTheWayOut) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"\nkokos = ['a']", "plan.toml:2: there is no key 'kokos' here\nDid you mean 'kokkos'?"},
      {"preset = ['one', 'two']\n[[exclude]]\npreset = 'tow'",
       ":3: preset is never 'tow'\nDid you mean 'two'?"},
      {"env.AB = [1, 2]\n[reference]\nenv.AC = 1",
       ":3: the plan has no axis env.AC\nDid you mean 'env.AB'?"},
      {"[env]\nA = [1, 2]\nlauncher = 'srun'", ":3: launcher is inside the table [env]"},
      {"[kokkos]\na = 'x'\nbudget = '5m'", ":3: budget is inside the table [kokkos]"},
      {"kokkos = [4.10]", ":1: kokkos takes a string"},
      {"preset = []", ":1: preset has no value"},
      {"preset = 'a'\nthreshold = 2", ":2: threshold '2' is not a positive percentage"},
      {"preset = 'a'\n[[exclude]]\npreset = 'a'", ":2: this exclusion leaves no cell"},
      {"preset = ['a', 'b']\nreference.preset = 'a'\nexclude.preset = 'a'",
       ":2: the reference is excluded"},
      {"worker = 'w'\ncompiler = ['a', 'b']", ":2: compiler needs a build"},
      {"\n\npreset = ['a'", "plan.toml:3: "},
      {std::string("p\0r\0", 4), ":1: there is a zero byte"},
      {test::as_utf16("Mine:\r\n```toml\r\n  preset = []\r\n```\r\n"), ":3: preset has no value"},
      {"", "no axis"}};
  for (const auto& [plan, message] : mistakes) EXPECT_THAT(fault_in(plan), HasSubstr(message));
}

}  // namespace
}  // namespace lockstep
