#include "tersoff/potential.hpp"

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "helpers/saved_as.hpp"

namespace lockstep::kernels::tersoff {
namespace {

const std::string numbers = " 3 1 2 4 5 -.5 6 7e-1 8 9 3 0.25 10 11\n";

Potential read(const std::string& text, const std::vector<std::string>& elements = {}) {
  return parse_potential(text, "x.tersoff", elements);
}

std::string error_in(const std::string& text, const std::vector<std::string>& elements = {}) {
  try {
    read(text, elements);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Potential, ReadsEntriesHoweverTheyAreLaidOut) {
  const std::string spread =
      "# UNITS: metal\nX X X 3 1 2 4 5 # note\n\n\t-.5 6 7e-1 8 9 3 0.25 10 11";
  for (const std::string& text : {"X X X" + numbers, spread, replace_all(spread, "\n", "\r\n"),
                                  replace_all(spread, "\n", "\r"), "\xEF\xBB\xBF" + spread,
                                  replace_all(spread, " ", "\xC2\xA0"), test::as_utf16(spread),
                                  "Mine is:\n```\n" + spread + "\n```\nThanks"}) {
    const Parameters p = read(text).entry(0, 0, 0);
    EXPECT_THAT((std::array{p.m, p.gamma, p.lambda3, p.c, p.d, p.cos_theta0, p.n, p.beta, p.lambda2,
                            p.B, p.R, p.D, p.lambda1, p.A}),
                ::testing::ElementsAre(3, 1, 2, 4, 5, -0.5, 6, 0.7, 8, 9, 3, 0.25, 10, 11));
  }
}

TEST(Potential, NeedsEntriesOnlyForTheChosenElements) {
  const std::string text = "X X X" + numbers + "Y Y Y" + replace_all(numbers, "0.25", "0.5");
  EXPECT_EQ(read(text, {"Y"}).cutoff(), 3.5);
  EXPECT_THAT(error_in(text), ::testing::HasSubstr("no entry for X X Y"));
  EXPECT_THAT(error_in(text, {"Z"}), ::testing::HasSubstr("no entry for Z Z Z"));
}

TEST(Potential, NamesTheLineAndTheCause) {
  const std::string entry = "X X X" + numbers;
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"# nothing", "x.tersoff: the file has no entries"},
      {"\nX X X 3 1", "x.tersoff:2: the file ends where lambda3 of X X X"},
      {replace_all(entry, "0.25", "0,25"), "x.tersoff:1: D of X X X must be a number"},
      {replace_all(entry, "0.25", "nan"), "must be a number"},
      {replace_all(entry, "0.25", "1e999"), "must be a number"},
      {replace_all(entry, "0.25", "-1"), "must not be negative"},
      {replace_all(entry, "0.25", "4"), "D must not exceed R"},
      {replace_all(entry, "X 3", "X 2"), "m must be 1 or 3"},
      {entry + entry, "x.tersoff:2: a second entry for X X X"},
      {entry + "14 14 0.95 14", "x.tersoff:2: expected an element's name, found '14'"},
      {"# UNITS: real\n" + entry, "'real' units"},
      {std::string("X\0 \0", 4), "x.tersoff:1: there is a zero byte"}};
  for (const auto& [text, message] : faults) {
    EXPECT_THAT(error_in(text), ::testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace lockstep::kernels::tersoff
