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

/// Commit afd776f wrote each of these answers, and the table beside it. They are never edited.
TEST_F(Outputs, SavedAnswersOfTheFirstReleaseStillMakeReports) {
  for (const auto& [name, words] :
       std::map<std::string, std::string>{{"system", "Did the system get slower?"},
                                          {"matrix", "export COST=0.5"},
                                          {"bisect", "take 30.0% more time"},
                                          {"history", "49.8% more time after a step"},
                                          {"run", "10.0 ms"},
                                          {"curve", "2.0 times slower at every size"}}) {
    const std::string report =
        "saved=" + shell_quote(SOURCE_DIR "/tests/outputs/saved_answers/" + name) +
        "; $LOCKSTEP report $saved.json ";
    EXPECT_THAT(sh(report + "--csv - | diff - $saved.csv"), Exits(0));
    for (const char* form : {"--html -", "--markdown -"}) {
      EXPECT_THAT(sh(report + form), AllOf(Exits(0), Says(words)));
    }
  }
  EXPECT_THAT(sh("$LOCKSTEP report --html - " +
                 shell_quote(SOURCE_DIR "/tests/outputs/saved_answers/matrix.json")),
              Says("+100.0% to +100.0%"));
}

}  // namespace
}  // namespace lockstep::test
