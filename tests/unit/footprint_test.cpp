#include <gmock/gmock.h>

#include <cstdlib>

#include "build/libraries.hpp"
#include "helpers/scratch.hpp"
#include "store/footprint_cache.hpp"

namespace lockstep::test {
namespace {

TEST(Footprints, TwoTracesOfOneStartUpShareTheirCases) {
  const Scratch scratch;
  ::setenv("LOCKSTEP_CACHE", scratch.path().c_str(), 1);
  const Fact first{Fact::Kind::function, "", "first", "1"};
  const Fact second{Fact::Kind::function, "", "second", "2"};
  save_footprints("key", {{first, second}, {0, 1}, {{"old", {}}}});
  save_footprints("key", {{second, first}, {0, 1}, {{"new", {}}}});
  const auto found = find_footprints("key", [](const FootprintSet&) { return true; });
  ::unsetenv("LOCKSTEP_CACHE");
  EXPECT_THAT(found.value().cases, ::testing::SizeIs(2));
}

TEST(Footprints, TheCompilersRuntimeIsNoPartOfAProgram) {
  const Properties linked = {{"libstdc++.so.6", "/opt/gcc-16/lib/libstdc++.so.6"},
                             {"libsolver.so", "/opt/gcc-16/lib/libsolver.so"}};
  EXPECT_THAT(own_libraries_among(linked, {}),
              ::testing::ElementsAre(::testing::Key("libsolver.so")));
}

}  // namespace
}  // namespace lockstep::test
