#include "helpers/reading.hpp"

namespace lockstep::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string latency_table(const std::string& rows) {
  return "# OSU MPI Latency Test v5.8\n# Size          Latency (us)\n" + rows;
}

TEST(Osu, ReadsTheFirstColumnAndTheShape) {
  const std::string name = "osu/multiple-bandwidth-message-rate/pairs:4/window:64/bytes:";
  EXPECT_EQ(figures(sample("osu.txt")), (Figures{{name + "1", "2.5 MB/s"},
                                                 {name + "2", "5 MB/s"},
                                                 {name + "4", "8 MB/s"},
                                                 {"osu/barrier-latency", "3.25 us"}}));
  const CaseRun last = reported(sample("osu.txt")).cases.at(2);
  EXPECT_DOUBLE_EQ(last.repeats.at(0), 0.5e-6);  // For one message.
  EXPECT_EQ(last.series.workload.attributes.at("Messages/s"), "2000000.00");
}

TEST(Osu, OnlyTablesOfOneBenchmarkAndShapeAreRepeats) {
  const auto run = [](const std::string& caption, const std::string& figure) {
    return caption + "\n" + latency_table("8  " + figure + "\n");
  };
  EXPECT_EQ(
      figures(run("run 1 of 3", "1.00") + run("real 2.5\nrun 2 of 3", "9.00") +
              run("run 3 of 3", "2.00") +
              replace_all(run("", "7.00"), "MPI Latency", "MPI Allreduce Latency")),
      (Figures{{"osu/latency/bytes:8", "2 us x3"}, {"osu/allreduce-latency/bytes:8", "7 us"}}));
  EXPECT_EQ(figures(run("for nodes a1 a2", "1.00") + run("for nodes a1 a3", "2.00") +
                    run("+ mpirun -n 4 osu_latency", "3.00")),
            (Figures{{"osu/latency/bytes:8", "1 us"},
                     {"osu/latency/bytes:8/nodes:a1+a3", "2 us"},
                     {"osu/latency/bytes:8/n:4", "3 us"}}));
}

TEST(Osu, BuffersAndDatatypesAreInTheName) {
  EXPECT_EQ(figures("# OSU MPI-CUDA Latency Test v7.0\n"
                    "# Send Buffer on DEVICE (D) and Receive Buffer on HOST (H)\n"
                    "# Datatype: MPI_CHAR.\n# Size  Latency (us)\n8  1.00\n"
                    "# Datatype: MPI_INT.\n# Size  Latency (us)\n8  2.00\n"),
            (Figures{{"osu/cuda-latency/buffers:dh/bytes:8", "1 us"},
                     {"osu/cuda-latency/buffers:dh/int/bytes:8", "2 us"}}));
}

TEST(Osu, OtherOutputIsNoRow) {
  EXPECT_EQ(figures(latency_table("1  1.00\n3 more processes have sent help\n2  2.00\n"
                                  "1725160905\nStep Temp\n0 300 -4.5\n")),
            (Figures{{"osu/latency/bytes:1", "1 us"}, {"osu/latency/bytes:2", "2 us"}}));
}

TEST(Osu, AZeroOrAFailedValidationIsNoFigure) {
  EXPECT_EQ(
      figures("# Size  Bandwidth (MB/s)  Validation\n1  0.00  Pass\n2  9.00  Fail\n4  nan Pass"),
      (Figures{{"osu/bandwidth/bytes:1", "skipped"},
               {"osu/bandwidth/bytes:2", "failed"},
               {"osu/bandwidth/bytes:4", "skipped"}}));
}

TEST(Osu, NamesTheLineOfWhatIsCutOffOrAmbiguous) {
  expect_refusals({{latency_table("1  1.25\n2  1.2"), "x:4: the row '2  1.2' is cut off"},
                   {latency_table("1  1.25\n2\n"), "x:4: the row '2' is cut off"},
                   {latency_table("512  1.25\n10"), "x:4: the row '10' is cut off"},
                   {latency_table("1  1.25\n2  1,25\n"), "x:4: '1,25' under Latency (us) is not a"},
                   {latency_table("1  1.25\n2  1.25 4  1.30\n"), "has too many columns"},
                   {latency_table("1  1.00\n2  1.00\n1  1.10\n"), "x:5: size 1 follows size 2"},
                   {"# Size Latency (us)  # Size Latency (us)\n", "x:1: there are tables side by"},
                   {latency_table(""), "x:1: there are no rows"},
                   {"Usage: mpiexec [options]\n", "x:1: there are no rows of results in any known"},
                   {"\n\n", "it is empty"},
                   {"\x1F\x8B\x08", "compressed"},
                   {std::string("\xFF\xFE#\0\n\0O", 7), "x:2: the UTF-16 is damaged or cut off"}});
  EXPECT_THAT(notes_on(latency_table("1  1.25\n") + latency_table("")),
              ElementsAre(HasSubstr("x:5: the table of osu/latency has no rows")));
}

TEST(Imb, ReadsEachProcessCountApart) {
  EXPECT_EQ(figures(sample("imb.txt")),
            (Figures{{"imb/Allreduce/ranks:2/bytes:0", "0.05 us"},
                     {"imb/Allreduce/ranks:2/bytes:4", "1.5 us"},
                     {"imb/Allreduce/ranks:4/bytes:4", "2.75 us"},
                     {"imb/Allreduce/ranks:4/bytes:8", "skipped"},
                     {"imb/Uniband/ranks:2/bytes:0", "4e+06 messages/s"},
                     {"imb/Uniband/ranks:2/bytes:1", "3.5 MB/s"},
                     {"imb/Barrier/ranks:4", "0.6 us"}}));
  expect_refusals({{replace_all(sample("imb.txt"), "2.00         1.50", ""), "x:9: the row"}});
}

TEST(Nccl, ReadsBothHalvesOfEachKindOfRow) {
  const std::string name = "nccl/all_reduce/ranks:2/";
  EXPECT_EQ(figures(sample("nccl.txt")),
            (Figures{{name + "float/sum/out-of-place/bytes:1024", "10.24 us"},
                     {name + "float/sum/in-place/bytes:1024", "20.48 us"},
                     {name + "float/sum/out-of-place/bytes:8589934592", "1e+07 us"},
                     {name + "float/sum/in-place/bytes:8589934592", "1.2e+07 us"},
                     {name + "double/sum/out-of-place/bytes:1024", "12.8 us"},
                     {name + "double/sum/in-place/bytes:1024", "failed"}}));
  EXPECT_NEAR(reported(sample("nccl.txt")).cases.at(2).rounding_error, 0.029,
              0.001);  // It has two digits.
}

TEST(Nccl, OldTablesAreUnnamedAndSoNoRepeats) {
  const std::string table =
      "# size count type redop time algbw busbw error time algbw busbw error\n"
      "8 2 float 3.0 0.1 0.1 0e+00 4.0 0.1 0.1 0e+00\n# Out of bounds values : ";
  EXPECT_EQ(figures(table + "0 OK\n" + table + "1 FAILED\n"),
            (Figures{{"nccl/collective/float/out-of-place/bytes:8", "3 us"},
                     {"nccl/collective/float/in-place/bytes:8", "4 us"},
                     {"nccl/collective/float/out-of-place/bytes:8/table:2", "failed"},
                     {"nccl/collective/float/in-place/bytes:8/table:2", "failed"}}));
}

TEST(Lammps, EachRunIsACase) {
  const std::string log = sample("lammps.txt");
  EXPECT_EQ(figures(log), (Figures{{"lammps/minimize:1/atoms:64", "20 iterations/s"},
                                   {"lammps/run:1/atoms:64", "125 timesteps/s"}}));
  const Cost cost = reported(log).cases.at(1).cost;
  EXPECT_EQ(cost.phases, (Phases{{"pair", 0.75 * cost.typical}, {"other", 0.25 * cost.typical}}));
  EXPECT_EQ(figures(log + log).at("lammps/run:1/atoms:64"), "125 timesteps/s x2");
  EXPECT_EQ(figures(log + replace_all(log, "on 2 procs", "on 4 procs"))
                .at("lammps/run:1/atoms:64/pair:tersoff/ranks:4"),
            "125 timesteps/s");
}

TEST(Lammps, TheLoopTimeServesWhereTheRateIsMissingOrCoarse) {
  const std::string loop = "Loop time of 3000 on 4 procs for 10 steps with 8 atoms\n";
  for (const std::string& log : {loop, loop + "Performance: 1 tau/day, 0.003 timesteps/s\n"}) {
    EXPECT_EQ(figures(log), (Figures{{"lammps/run:1/atoms:8", "0.00333333 timesteps/s"}}));
  }
}

TEST(Lammps, AnUnfinishedRunIsNeverSilent) {
  expect_refusals({{"LAMMPS (x)\nStep Temp\n0 3", "x:2: there is no finished run"},
                   {"LAMMPS (x)\nERROR: Lost atoms\n", "stopped with 'ERROR: Lost atoms'"},
                   {"Loop time of 2 on 1 procs for 10 steps with 3", "x:1: 'Loop time of 2"}});
  EXPECT_THAT(notes_on(sample("lammps.txt") + "Step Temp\n0 3"),
              ElementsAre(HasSubstr("x:24: the run that starts here is cut off")));
}

TEST(Matches, TheUsersExpressionFindsFiguresAndNames) {
  const std::string log = "solve took 2.5\nsetup took 1\n";
  EXPECT_EQ(figures(log, {R"(took (\S+))", "ms", {}}),
            (Figures{{"match:1", "2.5 ms"}, {"match:2", "1 ms"}}));
  EXPECT_EQ(figures(log, {R"((\w+) took (\S+))", "points", true}),
            (Figures{{"solve", "2.5 points"}, {"setup", "1 points"}}));
  EXPECT_THAT(refusal(log, {R"(took (\S+))", "points", {}}), HasSubstr("--better"));
  EXPECT_THAT(refusal(log, {"took", "s", {}}), HasSubstr("needs one group"));
  EXPECT_THAT(refusal(log, {"(took", "s", {}}), HasSubstr("not a regular expression"));
  EXPECT_THAT(refusal(log, {"(setup)", "s", {}}), HasSubstr("x:2: --regex finds 'setup'"));
  EXPECT_THAT(refusal(std::string(100000, 'a'), {"(a*)b", "s", {}}), HasSubstr("no line matches"));
}

}  // namespace
}  // namespace lockstep::test
