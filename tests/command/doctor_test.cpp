#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

using Doctor = CommandTest;

using TimedDoctor = Doctor;

TEST_F(TimedDoctor, ANoisierWorkerIsBlunter) {
  const auto detectable = [&](const std::string& noise) {
    EXPECT_THAT(lockstep("doctor $SCRIPTED --filter alpha --env NOISE=" + noise),
                AllOf(Exits(0), Says("detects a slowdown of")));
    return row("alpha").at("detectable").get<double>();
  };
  const double quiet = detectable("0.005");
  EXPECT_LT(5 * quiet, detectable("0.2"));
  EXPECT_NEAR(row("alpha")["noise"], 0.3, 0.2);  // Of the ratio of two launches.
}

TEST_F(Doctor, ABrokenWorkerFailsWhicheverCopyGoesFirst) {
  for (int draw = 0; draw < 8; ++draw) {
    ASSERT_THAT(lockstep("doctor $SCRIPTED --filter alpha --env FAULT=wrong"),
                AllOf(Exits(4), Says("2 + 2")));
  }
}

TEST_F(TimedDoctor, SaysWhatIsInTheWay) {
  EXPECT_THAT(lockstep("doctor $SCRIPTED --budget 1ms"), AllOf(Exits(0), Says("too few rounds")));
  EXPECT_THAT(
      sh(R"sh(for _ in $(seq $(nproc)); do timeout 20 sh -c 'while :; do :; done' & busy="$busy $!"; done
                 $LOCKSTEP doctor $SCRIPTED --budget 1ms; kill $busy)sh"),
      Says("Other work kept"));
}

}  // namespace
}  // namespace lockstep::test
