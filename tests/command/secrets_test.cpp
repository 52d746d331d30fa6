#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Leaks : public CommandTest {
 protected:
  /// Every secret here has "hunter" in it.
  void expect_none(const std::string& script, int code) const {
    EXPECT_THAT(sh("reports='--json out.json --html out.html --markdown out.md --junit out.xml'\n" +
                   script),
                AllOf(Exits(code), Not(Says("hunter"))));
    EXPECT_THAT(sh("grep -rI hunter ."), Exits(1)) << script;
  }
};

TEST_F(Leaks, WhatAFailingCommandPrintsIsMasked) {
  expect_none(
      "GITHUB_TOKEN=hunter-1 GITHUB_PAT=hunter-2 $LOCKSTEP compare $reports --env DB=hunter-three "
      "--commands true 'echo $GITHUB_TOKEN $GITHUB_PAT $DB; false'",
      4);
}

TEST_F(Leaks, NoneIsStoredOrReportedFromACommandLine) {
  const std::string side =
      R"(--budget 1ms --env 'PASSWORD=my hunter' --env DB=hunter-three --command ")"
      R"(: -H 'Authorization: Bearer hunter4' -u me:hunter5; sh -c ': --token hunter6'")";
  expect_none("$LOCKSTEP record " + side, 0);
  expect_none("$LOCKSTEP run $reports --history history " + side, 0);
}

TEST_F(Leaks, ALoginInARemoteIsMasked) {
  EXPECT_THAT(
      sh("git init -q . && git remote add origin https://ci:hunter-two@example.org/a.git && "
         "git -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m first && "
         "JOB=hunter-two $LOCKSTEP check --command true --against HEAD --build 'echo $JOB; false'"),
      AllOf(Exits(4), Says("| (hidden)"), Not(Says("hunter"))));
}

TEST_F(Leaks, SettingsStayOffTheLaunchersCommandLine) {
  sh(R"(printf '#!/bin/sh\necho "$@" >> launches\nunset COST\nexec "$@"\n' > launcher; chmod +x launcher)");
  EXPECT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --launcher ./launcher --b-env COST=1.375"),
              Exits(1));
  EXPECT_THAT(scratch_.read("launches"), Not(HasSubstr("1.375")));
}

TEST_F(Leaks, MaskingAltersNoNamePathOrKey) {
  ASSERT_THAT(sh("mkdir suite-folder && cp $SCRIPTED suite-folder/md_benchmark"), Exits(0));
  const std::string cpu = trim(sh("$LOCKSTEP run $SCRIPTED --budget 1ms --json - | "
                                  R"sh(sed -n 's/^ *"cpu": "\(.*\)",*$/\1/p')sh")
                                   .output);
  ASSERT_GE(cpu.size(), 8);
  const std::string flags =
      " suite-folder/md_benchmark --as-built --env SUITE=benchmark --env "
      "PLACE=suite-fold --env CPU=" +
      shell_quote(cpu);
  for (const char* command : {"record", "check"}) {
    const Finished done = sh(std::string("DB_PASSWORD=manual_time $LOCKSTEP ") + command + flags);
    EXPECT_THAT(done, AllOf(Exits(0), Says("alpha/manual_time"), Not(Says("other hardware"))));
  }
  EXPECT_THAT(sh("$LOCKSTEP check" + flags), Says("new: suite-folder/md_benchmark"));
  EXPECT_THAT(sh("cat baselines/*"), AllOf(Says("\"md_benchmark\""), Says("\"cpu\": \"" + cpu)));
}

}  // namespace
}  // namespace lockstep::test
