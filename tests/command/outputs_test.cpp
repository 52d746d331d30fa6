#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Outputs : public CommandTest {};

TEST_F(Outputs, AreAsSaved) {
  const std::string folder = shell_quote(SOURCE_DIR "/tests/outputs");
  const std::string printed = shell_quote(BUILD_DIR "/tests/printed.txt");
  EXPECT_THAT(sh("bash " + folder + "/scenarios.sh $BIN > " + printed + "; diff -b " + folder +
                 "/expected.txt " + printed),
              Exits(0))
      << "If that is meant: cp " << printed << " " << folder << "/expected.txt";
}

}  // namespace
}  // namespace lockstep::test
