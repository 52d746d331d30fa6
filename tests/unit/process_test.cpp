#include "base/process/process.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "base/text.hpp"
#include "helpers/scratch.hpp"
#include "store/locks.hpp"

namespace lockstep::test {
namespace {

TEST(Tool, ItsWholeOutputIsRead) {
  const Outcome outcome =
      run_to_end({{"sh", "-c", "echo first; head -c 70000000 /dev/zero; sleep 0.3; echo last"}});
  EXPECT_EQ(outcome.output.size(), 70'000'011);
  EXPECT_TRUE(outcome.output.starts_with("first\n"));
}

TEST(Tool, HasASessionOfItsOwnAndSoNoTerminalToPromptOn) {
  const std::string ids = run_to_end({{"sh", "-c", "cut -d' ' -f1,6,7 /proc/$$/stat"}}).output;
  const std::vector<std::string> words = split(trim(ids), ' ');
  EXPECT_THAT(words, ::testing::ElementsAre(::testing::_, words.at(0), "0"));
}

TEST(FolderLocks, AHolderThatStalledLeavesItsSuccessorsAlone) {
  const Scratch scratch;
  std::optional<FolderLock> stalled(std::in_place, scratch.path());
  fs::remove(scratch.path() / ".lockstep-lock");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  std::optional<FolderLock> successor(std::in_place, scratch.path());
  stalled.reset();
  EXPECT_FALSE(fs::is_empty(scratch.path()));
  successor.reset();
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

}  // namespace
}  // namespace lockstep::test
