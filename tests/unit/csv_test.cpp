#include "helpers/reading.hpp"

namespace lockstep::test {
namespace {

TEST(Csv, KeysNameTheCasesAndEqualOnesAreRuns) {
  const Figures expected = {{"force/threads:2", "2 ms x2"}, {"pack, 3D/threads:4", "0.25 ms"}};
  const std::string table = sample("table.csv");
  const std::string semicolons = replace_all(replace_all(table, ",", ";"), "; ", ", ");
  for (const std::string& text :
       {table, "Timings, May\n\n" + table + ",,,,\n", table + table.substr(0, table.find('\n')),
        replace_all(semicolons, ";", "\t"), "sep=;\n" + replace_all(semicolons, ".", ","),
        replace_all(table, "\n", ",\n"), replace_all(table, "force,2,", "force,2.0,"),
        std::string("threads,ms,kernel\n2,1.5,force\n2,2.5,force\n4,.25,\"pack, 3D\"")}) {
    EXPECT_EQ(figures(text), expected) << text;
  }
}

TEST(Csv, TheHeadingGivesUnitAndDirection) {
  const auto cost = [](const std::string& heading) {
    return reported("name," + heading + "\na,4\n").cases.at(0).repeats.at(0);
  };
  for (const auto& [heading, seconds] : std::map<std::string, double>{{"seconds", 4},
                                                                      {"time_ms", 4e-3},
                                                                      {"Latency [\xC2\xB5s]", 4e-6},
                                                                      {"ns/op", 4e-9},
                                                                      {"per_second", 0.25},
                                                                      {"timesteps/s", 0.25},
                                                                      {"steps_per_second", 0.25},
                                                                      {"BW (GB/s)", 0.25e-9},
                                                                      {"bandwidth_MB_s", 0.25e-6},
                                                                      {"Gbps", 2e-9},
                                                                      {"GFLOPS", 0.25e-9},
                                                                      {"ns/day", 21600},
                                                                      {"hours/ns", 14400},
                                                                      {"throughput", 0.25}}) {
    EXPECT_DOUBLE_EQ(cost(heading), seconds) << heading;
  }
}

TEST(Csv, UnitsMayComeFromAColumnOrTheUser) {
  EXPECT_EQ(figures("name,value,unit\na,1.5,ms\na,2500,us\nb,7,GB/s\n"),
            (Figures{{"a", "2 ms x2"}, {"b", "7 GB/s"}}));
  EXPECT_EQ(figures("command,mean,stddev,user,system,min,max\nls,2,1,1,1,1,3\n", {"", "s", {}}),
            (Figures{{"ls", "2 s"}}));
  EXPECT_EQ(figures("size,joules\n8,3\n", {"", "J", false}), (Figures{{"csv/size:8", "3 J"}}));
  EXPECT_EQ(figures("name,time (s),GB/s\na,1,2\n"),
            (Figures{{"a/time-s", "1 s"}, {"a/gb-s", "2 GB/s"}}));
}

TEST(Csv, WhatIsNotPlainIsRefusedWithTheFlagThatSettlesIt) {
  for (const char* heading : {"miss rate", "s/day", "misses/s", "Time (%)", "time fraction",
                              "clock speed", "time (ns/day)", "speedup"}) {
    const std::string table = std::string("name,") + heading + "\na,4\n";
    EXPECT_THAT(refusal(table), ::testing::HasSubstr("--better")) << heading;
    EXPECT_EQ(reported(table, {"", "", false}).cases.at(0).repeats.at(0), 4) << heading;
  }
  EXPECT_EQ(reported("case,wall time (s/day)\na,60\n").cases.at(0).repeats.at(0), 60);
  const std::string table = "Cores,Actual,Ideal\n8,600,800\n";
  EXPECT_THAT(refusal(table, {"", "", true}), ::testing::HasSubstr("--column NAME"));
  EXPECT_EQ(figures(table, {"", "GB/s", {}, "actual"}), (Figures{{"csv/cores:8", "600 GB/s"}}));
  EXPECT_THAT(refusal(table, {"", "", true, "Real"}),
              ::testing::HasSubstr("takes one of 'Cores', 'Actual', 'Ideal'"));
  EXPECT_EQ(figures("name,time (s),GB/s\na,1,2\n", {"", "", {}, "GB/s"}),
            (Figures{{"a", "2 GB/s"}}));
}

TEST(Csv, OnlyWhatWasChosenNamesACase) {
  EXPECT_EQ(figures("Time (%),name,Calls,cache_misses,L2 norm,miss rate,threads,time "
                    "(ms)\n75,a,10,123,0.37,0.1,4,3\n"),
            (Figures{{"a/threads:4", "3 ms"}}));
  EXPECT_EQ(figures("name,cutoff,ms,block\na,2.5,1,64\na,3.5,2,64\na,3.5,8,128\n"),
            (Figures{{"a/cutoff:2.5/block:64", "1 ms"},
                     {"a/cutoff:3.5/block:64", "2 ms"},
                     {"a/cutoff:3.5/block:128", "8 ms"}}));
  expect_refusals({{"name,ms,what\na,1,1\na,8,2\n", "x:2: a comes 2 times"}});
  EXPECT_EQ(figures("name,run,ms\na,1,1\na,2,8\n"), (Figures{{"a", "4.5 ms x2"}}));
}

TEST(Csv, ATotalRowIsNoCase) {
  for (const char* last : {"Total,3", "TOTAL:,3.5", "sum,3", ",3", "Average,1.5"}) {
    EXPECT_EQ(figures(std::string("name,ms\na,1\nb,2\n") + last),
              (Figures{{"a", "1 ms"}, {"b", "2 ms"}}))
        << last;
  }
  EXPECT_EQ(figures("threads,ms\n1,1\n2,2\nTotal,3\n").size(), 2);
  EXPECT_EQ(figures("name,ms\na,1\nb,2\nsum,7\n").size(), 3);
  EXPECT_EQ(figures("name,ms\ntotal,7\n").size(), 1);
}

TEST(Csv, ErrorRowsAreNoFigures) {
  EXPECT_EQ(figures("name,seconds,status\na,,ok\nb,0,ok\nc,1,failed\nd,2,ok\n"),
            (Figures{{"a", "skipped"}, {"b", "skipped"}, {"c", "failed"}, {"d", "2 seconds"}}));
}

TEST(Csv, GoogleBenchmarksOwnIsKnown) {
  EXPECT_EQ(figures("Running ./bench\nLoad Average: 0.1, 0.2, 0.3\n"
                    "name,iterations,real_time,cpu_time,time_unit,error_occurred,error_message\n"
                    "\"a\",10,1,9,us,,\n\"a\",10,3,9,us,,\n\"a_mean\",2,2,9,us,,\n"
                    "\"a_stddev\",2,1.4,0,us,,\n\"b\",,,,,true,\"no device\"\n"),
            (Figures{{"a", "2 us"}, {"b", "skipped"}}));
}

TEST(Csv, TheDecimalMarkIsTheWholeFiles) {
  EXPECT_EQ(figures("name;ms\na;1.234\nb;0,5\n").at("a"), "1234 ms");
  EXPECT_EQ(figures("name;ms\na;1,234\n").at("a"), "1.234 ms");
  EXPECT_EQ(figures("name,ms\na,\"1,234.5\"\n").at("a"), "1234.5 ms");
  expect_refusals({{"name,ms\na,\"1,234\"\n", "x:2: '1,234' may have decimals, or thousands"},
                   {"name;ms\na;950\nb;1.234\n", "x:3: '1.234' may have decimals"},
                   {"name;ms\na;0,5\nb;0.5\n", "x:3: '0.5' under ms is not a number with the"},
                   {"name,ms\na,1,5\n", "x:2: the row has 3 cells, and the header 2"}});
}

TEST(Csv, NamesTheLineOfWhatIsCutOffOrUnclear) {
  expect_refusals({{"name,size,ms\na,1,2\nb,1", "x:3: the row has 2 cells"},
                   {"name,ms\na,1\n\"b,2\n", "x:3: a quote is never closed"},
                   {"name,ms\na,1\nb,fast\n", "x:3: 'fast' under ms is not a number"},
                   {"name,score\na,1\n", "x:1: no heading says which column"},
                   {"name,value,unit\na,1,points\n", "x:2: the unit 'points' is neither"},
                   {"name,value,unit\na,1,s\na,1,GB/s\n", "x:3: a is in GB/s here, but was in s"}});
}

}  // namespace
}  // namespace lockstep::test
