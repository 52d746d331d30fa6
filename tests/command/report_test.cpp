#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

const std::vector<std::string> awkward_names = {
    "<img src=x onerror=\"document.title='ran'\">",
    "</script><b>bold</b>",
    "=1+1",
    " @SUM(A1);-2",
    "a|b`c` [link](http://example.org) @all **x** &amp;",
    "]]><!--\x01"};

class Reports : public CommandTest {
 protected:
  bool has(const std::string& program) const { return sh("command -v " + program).code == 0; }

  /// Leaves in out.json a comparison in which each of the cases is slower.
  void diff_cases(const std::vector<std::string>& names, const std::string& setting = "") const {
    for (const int time : {1, 3}) {
      nlohmann::json report = {
          {"context", {{"setting" + setting, std::to_string(time) + setting}}}};
      for (const std::string& name : names)
        report["benchmarks"].push_back({{"name", name}, {"real_time", time}});
      scratch_.write(std::to_string(time) + ".json", report.dump());
    }
    ASSERT_THAT(lockstep("diff 1.json 3.json"), Exits(1));
  }

  void diff_many_cases() const {
    std::vector<std::string> names(1000);
    for (std::size_t i = 0; i < names.size(); ++i) {
      names[i] = "Kernel<" + std::string(i % 7 * 20, 'x') + ">" + std::to_string(i) + "d";
    }
    diff_cases(names);
  }

  std::string report(const std::string& kind) const {
    EXPECT_THAT(sh("$LOCKSTEP report out.json --" + kind + " report." + kind), Exits(0));
    return scratch_.read("report." + kind);
  }
};

/// Opens the page in Chromium, with no way to any host.
class Browser : public Reports {
 protected:
  void SetUp() override {
    if (!has("chromium")) GTEST_SKIP() << "Chromium is not installed";
  }

  /// What tests/command/page_probe.js finds.
  nlohmann::json look(const std::string& flags) const {
    scratch_.write("probed.html", report("html") + "<script>" +
                                      read_file(SOURCE_DIR "/tests/command/page_probe.js").value() +
                                      "</script>");
    const std::string page =
        sh("HOME=$PWD chromium --headless --no-sandbox --disable-gpu "
           "--disable-background-networking "
           "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --dump-dom " +
           flags + " \"file://$PWD/probed.html\" 2>/dev/null")
            .output;
    const std::size_t start = page.rfind("<output>") + 8;
    return nlohmann::json::parse(page.substr(start, page.rfind("</output>") - start));
  }
};

TEST_F(Browser, AThousandCasesAreReadableInLightAndDark) {
  diff_many_cases();
  const auto light = look("--window-size=1200,800 --blink-settings=preferredColorScheme=1");
  const auto dark = look("--window-size=500,800 --blink-settings=preferredColorScheme=0");
  EXPECT_GT(light["paper"], 0.9);
  EXPECT_LT(dark["paper"], 0.1);
  for (const auto& seen : {light, dark}) {
    EXPECT_LT(seen["causeBottom"], 400);
    EXPECT_EQ(seen["overflow"], 0);
    EXPECT_GE(seen["leastContrast"], 4.5);
    EXPECT_EQ(seen["rows"], 1000);
    EXPECT_LE(seen["rowsInSight"], 30);
    EXPECT_EQ(seen["rowsFound"], 1);
    EXPECT_EQ(seen["requests"], 0);
    EXPECT_EQ(seen["badgesWithoutSymbol"], 0);
  }
}

TEST_F(Browser, NamesAndSettingsStayText) {
  diff_cases(awkward_names, awkward_names.front());
  const auto seen = look("");
  EXPECT_EQ(seen["title"], "Lockstep: slower");
  EXPECT_EQ(seen["foreignElements"], 0);
  EXPECT_EQ(seen["rows"], awkward_names.size());
}

TEST_F(Reports, TheyCanBeMadeAgainFromTheJsonAlone) {
  ASSERT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --b-env COST=1.1 --b-env OMP_STACKSIZE=4M "
                       "--env MY_TOKEN=sesame --html first.html --markdown=first.md"),
              Exits(1));
  EXPECT_EQ(report("html"), scratch_.read("first.html"));
  EXPECT_EQ(sh("$LOCKSTEP report out.json").output, scratch_.read("first.md"));
  EXPECT_THAT(
      scratch_.read("first.md"),
      AllOf(HasSubstr("takes 10.0% more time"),
            HasSubstr("Likely cause: OMP\\_STACKSIZE is now 4M"), HasSubstr("`compiler` `"),
            HasSubstr("--b-env COST=1.1"), Not(HasSubstr("first.html")), Not(HasSubstr("sesame"))));
}

TEST_F(Reports, MarkdownIsShortAndMakesNoMarkupOfNames) {
  diff_many_cases();
  EXPECT_LT(report("markdown").size(), 6000);
  if (!has("cmark-gfm")) GTEST_SKIP() << "cmark-gfm is not installed";
  for (const std::string& name : awkward_names) {
    diff_cases({name}, name);
    report("markdown");
    const std::string tags =
        sh("cmark-gfm --unsafe -e table -e autolink -e strikethrough report.markdown | "
           "grep -o '<[a-z!][a-z0-9]*' | sort -u | tr -d '\\n'")
            .output;
    EXPECT_EQ(tags, "<code<details<h3<li<p<pre<strong<summary<table<tbody<td<th<thead<tr<ul")
        << name;
  }
}

TEST_F(Reports, JUnitIsWellFormedAndNeverHidesAFailure) {
  if (!has("xmllint")) GTEST_SKIP() << "xmllint is not installed";
  const auto count = [&](const std::string& path) {
    report("junit");
    return trim(sh("xmllint --xpath 'count(" + path + ")' report.junit").output);
  };
  diff_cases(awkward_names);
  EXPECT_EQ(count("//testcase/failure"), "7");
  EXPECT_EQ(count("//testcase[@name=\"</script><b>bold</b>\"]"), "1");
  ASSERT_THAT(sh("sed 's/time\":1/time\":1.01/g' 1.json > near.json"), Exits(0));
  ASSERT_THAT(lockstep("diff 1.json near.json"), Exits(3));
  EXPECT_EQ(count("//testcase/failure"), "7");  // They are not verified.
  ASSERT_THAT(lockstep("diff 1.json near.json --noise 2%"), Exits(3));
  EXPECT_EQ(count("//testcase[not(skipped)]"), "0");
  ASSERT_THAT(lockstep("diff 1.json nothing"), Exits(2));
  EXPECT_EQ(count("//testcase/error"), "1");
}

TEST_F(Reports, StoredFiguresThatDoNotCountComeLastAndApart) {
  const std::string cases = "export CASES='alpha/size:1 alpha/size:2 alpha/size:4'; ";
  // Three runs make 20% stand out. A change that is far slower would count, on an idle machine.
  ASSERT_THAT(sh(cases + "cp $SCRIPTED worker; for add in '' --add --add; do "
                         "$LOCKSTEP record worker --as-built $add || exit; done"),
              Exits(0));
  ASSERT_THAT(sh(cases + "COST=1.2 $LOCKSTEP check worker --as-built --b-env COST=1.5 --no-explain "
                         "--json out.json"),
              Exits(1));
  const std::string markdown = report("markdown");
  EXPECT_THAT(markdown, AllOf(HasSubstr("| 12.0 ms | 15.0 ms | +25.0% |"),
                              Not(HasSubstr("| +20.0% |")), HasSubstr("the machine's change")));
  const std::string page = report("html");
  const std::size_t aside = page.find("Not part of the verdict");
  ASSERT_NE(aside, std::string::npos);
  EXPECT_LT(page.find("+25.0%</td>"), page.find("<details"));
  EXPECT_GT(page.find("+20.0%"), aside);
  EXPECT_EQ(page.find("<figure"), page.rfind("<figure"));
}

TEST_F(Reports, CsvHoldsNoFormula) {
  diff_cases(awkward_names);
  EXPECT_THAT(report("csv"),
              AllOf(HasSubstr("\n\"'=1+1\",\"\",\"stored\",\"slower\",true,\"ns\",1,3,3,"),
                    HasSubstr("\n\" '@SUM(A1);'-2\"")));
}

TEST_F(Reports, ComparePyAndDiffReadTheBenchmarkJson) {
  ASSERT_THAT(lockstep("compare $SCRIPTED $SCRIPTED --b-env COST=2 --old-benchmark-json old.json "
                       "--benchmark-json new.json"),
              Exits(1));
  EXPECT_THAT(lockstep("diff old.json new.json"), Exits(1));
  EXPECT_NEAR(ratio("alpha", "stored"), 2, 1e-9);
  if (!has("/usr/share/benchmark/compare.py")) GTEST_SKIP() << "compare.py is not installed";
  const Finished compared = sh(
      "/usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks old.json new.json");
  EXPECT_THAT(compared, AllOf(Exits(0), Says("U Test")));
  EXPECT_THAT(compared.output, ::testing::ContainsRegex("alpha/manual_time_median +\\+1\\.0000"));
}

TEST_F(Reports, CTestPassesTheMeasurementsOn) {
  diff_cases(awkward_names);
  scratch_.write("CTestTestfile.cmake",
                 "add_test(gate " BIN_DIR "/lockstep report out.json --cdash)");
  scratch_.write("DartConfiguration.tcl", "BuildDirectory: " + scratch_.path().string() + "\n");
  EXPECT_THAT(
      sh("ctest -T test >/dev/null && cat Testing/*/Test.xml").output,
      AllOf(HasSubstr(
                R"x(<NamedMeasurement type="numeric/double" name="=1+1 (stored cost ratio)">)x"),
            HasSubstr("name=\"&lt;/script&gt;&lt;b&gt;bold&lt;/b&gt; (ns)\"")));
  const std::string name(80, 'x');
  scratch_.write("long.csv", "kernel,time (ms)\n" + name + "a,1\n" + name + "b,1\n");
  EXPECT_EQ(
      sh(R"($LOCKSTEP diff long.csv long.csv --cdash | grep -Eo 'name="x[^"]{1,69}"' | sort -u | wc -l)")
          .output,
      "4\n");
}

TEST_F(Reports, MistakesAreNamedAndCostNoFile) {
  diff_cases({"a"});
  const std::string saved = scratch_.read("out.json");
  scratch_.write("new.json", R"({"format": "lockstep-verdict", "format_version": 99})");
  scratch_.write("torn.json", saved.substr(0, 200));
  for (const auto& [arguments, message] : std::map<std::string, std::string>{
           {"report out.json --html out.json", "would overwrite out.json"},
           {"diff 1.json 3.json --json 3.json", "would overwrite 3.json"},
           {"report out.json --html no/page.html", "--html cannot write"},
           {"report 1.json", "/format is missing"},
           {"report torn.json", "torn.json is damaged"},
           {"report new.json", "newer Lockstep"}}) {
    EXPECT_THAT(sh("$LOCKSTEP " + arguments), AllOf(Exits(2), Says(message)));
  }
  EXPECT_EQ(scratch_.read("out.json"), saved);
}

}  // namespace
}  // namespace lockstep::test
