#include <gmock/gmock.h>

#include <cstdlib>
#include <format>

#include "binary/image.hpp"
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

// mold sorts all strings by their hashes and lengths, so a new one can land anywhere.
TEST(Footprints, AShortStringDoesNotDependOnItsNeighboursButAWideOneCountsToItsEnd) {
  const Scratch scratch;
  if (scratch.sh("command -v mold").code != 0) GTEST_SKIP() << "mold is not installed";
  std::string used;
  std::string unused;
  std::string added;
  for (int i = 100; i < 200; ++i) {
    // Long ones come last. Padding right behind the short ones would make them look wide.
    used += std::format(R"(use("{}a");use("{} is a long one");)", i, i);
    unused += std::format(R"(.string \"{}b\";)", i);
    added += std::format(R"(use("{}a+");use("{}A");)", i, i);
  }
  scratch.write("main.cpp", std::format(R"source(void (*volatile use)(const void*);
asm(".pushsection .rodata.str1.1,\"aMS\",@progbits,1; {} .popsection");
extern "C" void narrow() {{ {} }}
extern "C" void utf16() {{ use(u"count " COUNT); }}
extern "C" void mixed() {{ use(u"a\u4e2d\u6587 " COUNT); }}
extern "C" void utf32() {{ use(U"count " COUNT); }}
#ifdef MORE
void more() {{ {} }}
#endif
int main() {{}}
)source",
                                        unused, used, added));
  const Finished built = scratch.sh(R"(build() { c++ -O2 -fuse-ld=mold main.cpp "$@"; }
      build -o before -DCOUNT='"1"' && build -o after -DCOUNT='"2"' -DMORE)");
  ASSERT_EQ(built.code, 0) << built.output;
  const auto digest_of = [&](const char* program, const char* function) {
    binary::Image image(scratch.path() / program,
                        [](std::string_view text, bool) { return std::string(text); });
    return image.contents_of(*image.file().part_named(function)).digest;
  };
  EXPECT_EQ(digest_of("before", "narrow"), digest_of("after", "narrow"));
  EXPECT_NE(digest_of("before", "utf16"), digest_of("after", "utf16"));
  EXPECT_NE(digest_of("before", "mixed"), digest_of("after", "mixed"));
  EXPECT_NE(digest_of("before", "utf32"), digest_of("after", "utf32"));
}

}  // namespace
}  // namespace lockstep::test
