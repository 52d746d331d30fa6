#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

/// The case alpha is 10% slower, and beta is not.
class Rules : public CommandTest {
 protected:
  Finished under(const std::string& rules, const std::string& flags = "") const {
    scratch_.write("lockstep.toml", rules);
    return lockstep("compare $SCRIPTED $SCRIPTED --b-env COST=1.1 " + flags);
  }

  static std::string waiver(const std::string& more) {
    return "[[waiver]]\ncases = '^alpha'\nreason = 'Bounds checks'\n" + more;
  }
};

TEST_F(Rules, ThresholdsAndExclusionsGoByCase) {
  EXPECT_THAT(under("[[threshold]]\ncases = 'alpha'\nvalue = '15%'"), Exits(0));
  EXPECT_EQ(row("alpha")["threshold"], 0.15);
  EXPECT_EQ(row("beta")["threshold"], 0.02);
  EXPECT_THAT(under("[[exclude]]\ncases = 'alpha'\nreason = 'Too noisy'"),
              AllOf(Exits(0), Says("Too noisy")));
  EXPECT_EQ(json()["cases"].size(), 1);
  EXPECT_THAT(under("[[exclude]]\ncases = '.'\nreason = 'x'"),
              AllOf(Exits(2), Says("excludes every case")));
}

TEST_F(Rules, AWaiverIsListedAndHasItsLimits) {
  const std::string today = trim(sh("date -u -d '+5 minutes' +%F").output);
  EXPECT_THAT(
      under(waiver("expires = " + today), "--filter alpha --html page.html --markdown page.md"),
      AllOf(Exits(0), Says("Waived"), Says("Bounds checks")));
  EXPECT_EQ(verdict("alpha"), "slower");
  EXPECT_EQ(json()["waived"][0]["expires"], today);
  EXPECT_THAT(scratch_.read("page.html"), HasSubstr("Bounds checks"));
  EXPECT_THAT(scratch_.read("page.md"), HasSubstr("Bounds checks"));

  EXPECT_THAT(under(waiver("expires = 2020-01-31")),
              AllOf(Exits(1), Says("expired on 2020-01-31")));
  EXPECT_THAT(under(waiver("expires = 2999-01-01\nup_to = '5%'")),
              AllOf(Exits(1), Says("past the 5%")));
  EXPECT_THAT(under(waiver("expires = 2999-01-01"), "--b-env FAULT=wrong"), Exits(4));
}

TEST_F(Rules, MistakesNameTheirLine) {
  for (const auto& [rules, message] : std::map<std::string, std::string>{
           {waiver(""), ":1: this [[waiver]] has no expires"},
           {waiver("expires = 'soon'"), ":4: expires must be a date"},
           {waiver("expire = 2999-01-01"), "Did you mean 'expires'?"},
           {"[[exclude]]\ncases = '('\nreason = 'x'", ":2: cases '(' is not a regular expression"},
           {"[[threshold]]\ncases = 'a'\nvalue = 5", ":3: value '5' is not"}}) {
    EXPECT_THAT(under(rules), AllOf(Exits(2), Says(message)));
  }
  EXPECT_THAT(under("", "--rules nothing.toml"), AllOf(Exits(2), Says("cannot read nothing.toml")));
}

TEST_F(Rules, MayBeForOneProgramAlone) {
  const std::string rule = "[[exclude]]\ncases = 'alpha'\nreason = 'x'\nprogram = ";
  EXPECT_THAT(under(rule + "'scripted-worker'"), Exits(0));
  EXPECT_THAT(under(rule + "'another'"), Exits(1));
}

}  // namespace
}  // namespace lockstep::test
