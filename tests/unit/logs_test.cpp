#include "helpers/reading.hpp"
#include "stats/compare.hpp"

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
      figures(run("run 1 of 3", "1.00") + run("real 2.5\nrun 2 of 3", "2.50") +
              run("run 3 of 3", "2.00") +
              replace_all(run("", "7.00"), "MPI Latency", "MPI Allreduce Latency")),
      (Figures{{"osu/latency/bytes:8", "2 us x3"}, {"osu/allreduce-latency/bytes:8", "7 us"}}));
  EXPECT_EQ(
      figures(run("for nodes a1 a2", "1.00") + run("for nodes a1 a3", "2.00")),
      (Figures{{"osu/latency/bytes:8", "1 us"}, {"osu/latency/bytes:8/nodes:a1+a3", "2 us"}}));
}

TEST(Osu, WhatTheCommandsDifferInTellsTheirTablesApart) {
  const auto names = [](const std::string& first, const std::string& second) {
    std::vector<std::string> ends;
    const std::string log =
        first + "\n" + latency_table("8  1.00\n") + second + "\n" + latency_table("8  2.00\n");
    for (const auto& each : figures(log)) {
      ends.push_back(replace_all(each.first, "osu/latency/bytes:8", ""));
    }
    return ends;
  };
  EXPECT_THAT(names("$ srun -n2 -N1 osu_latency", "$ srun -n2 -N2 osu_latency"),
              ElementsAre("/N:1", "/N:2"));
  EXPECT_THAT(
      names("+ mpirun -np 2 ./osu_latency -d cuda H H", "+ mpirun -np 2 ./osu_latency -d cuda D D"),
      ElementsAre("/buffers:D+D", "/buffers:H+H"));
  EXPECT_THAT(
      names("me@a:~$ mpirun -x UCX_TLS=rc osu_latency", "mpirun -x UCX_TLS=tcp osu_latency"),
      ElementsAre("/UCX_TLS:rc", "/UCX_TLS:tcp"));
  EXPECT_THAT(names("mpirun --mca pml ob1 osu_latency", "mpirun osu_latency"),
              ElementsAre("", "/mca:pml+ob1"));
  EXPECT_THAT(names("export FI_PROVIDER=cxi", "export FI_PROVIDER=tcp"),
              ElementsAre("/FI_PROVIDER:cxi", "/FI_PROVIDER:tcp"));
  EXPECT_THAT(names("srun ompi/osu_latency", "srun mpich/osu_latency"),
              ElementsAre("", "/folder:mpich"));
  EXPECT_THAT(names("srun osu_latency | tee 1.txt", "srun osu_latency > 2.txt"), ElementsAre(""));
  EXPECT_THAT(names("Running osu_latency, round 1", "Running osu_latency, round 2"),
              ElementsAre(""));
}

TEST(Osu, WhatTheHeadersDifferInTellsTheirTablesApart) {
  const auto put = [](const std::string& remark, const std::string& figure) {
    return "# OSU MPI_Put Latency Test v7.1\n# Window creation: MPI_Win_allocate\n# " + remark +
           "\n# Size  Latency (us)\n1  " + figure + "\n";
  };
  EXPECT_EQ(figures(put("Synchronization: MPI_Win_flush", "1.00") +
                    put("Synchronization: MPI_Win_fence", "9.00")),
            (Figures{{"osu/put-latency/bytes:1/synchronization:mpi-win-flush", "1 us"},
                     {"osu/put-latency/bytes:1/synchronization:mpi-win-fence", "9 us"}}));
  EXPECT_EQ(figures(put("Rank 0 Memory on HOST (H) and Rank 1 Memory on HOST (H)", "1.00") +
                    put("Rank 0 Memory on DEVICE (D) and Rank 1 Memory on HOST (H)", "2.00"))
                .at("osu/put-latency/bytes:1/memory:dh"),
            "2 us");
  const std::string table = latency_table("1  1.00\n");
  EXPECT_EQ(
      figures("# Number of Sender threads: 1\n" + table + "# Number of Sender threads: 4\n" + table)
          .size(),
      2);
}

TEST(Osu, TablesThatDifferSeveralTimesOverAreNoRepeats) {
  const std::string fast = latency_table("1  1.00\n2  1.00\n4  1.00\n8  1.00\n16  1.00\n");
  const std::string slow = replace_all(fast, "1.00", "8.00");
  expect_refusals(
      {{fast + fast + slow,
        "x:3: osu/latency/bytes:1 comes 3 times, and its figures differ by a factor of 8.0"}});
  EXPECT_EQ(figures(fast + replace_all(fast, "4  1.00", "4  8.00")).size(), 5);
  EXPECT_EQ(figures(fast + fast + fast + slow + fast + fast).at("osu/latency/bytes:1"), "1 us x6");
}

TEST(Osu, ReadsEachLayout) {
  const std::string title = "# OSU MPI Latency Test v7.3\n";
  EXPECT_EQ(figures(title + "# Size  Latency (us)\n# Datatype: MPI_CHAR.\n1  1.50\n4  1.60\n# "
                            "Datatype: MPI_INT.\n4  2.50\n"),
            (Figures{{"osu/latency/bytes:1", "1.5 us"},
                     {"osu/latency/bytes:4", "1.6 us"},
                     {"osu/latency/int/bytes:4", "2.5 us"}}));
  EXPECT_EQ(figures(title + "# Size  Avg Latency(us)  Validation  P50 Tail Lat(us)  Transmit "
                            "Size\n1  1.50  Pass  1.40  1\n2  1.50  Fail  1.40  2\n"),
            (Figures{{"osu/latency/bytes:1", "1.5 us"}, {"osu/latency/bytes:2", "failed"}}));
  EXPECT_EQ(figures("# OSU MPI Rate Test v7.1\n# [ pairs: 2 ] [ window size: varied ]\n# "
                    "Uni-directional Bandwidth (MB/sec)\n#  1  2\n8  3.00  6.00\n"
                    "# Message Rate Profile\n#  1  2\n8  375000.00  750000.00\n"),
            (Figures{{"osu/rate/pairs:2/window:1/bytes:8", "3 MB/s"},
                     {"osu/rate/pairs:2/window:2/bytes:8", "6 MB/s"}}));
  EXPECT_EQ(figures("# OSU MPI Init Test v7.4\nnprocs: 2, min: 228 ms, max: 230 ms, avg: 229 ms\n"),
            (Figures{{"osu/init/ranks:2", "229 ms"}}));
  EXPECT_EQ(figures("# OSU OpenSHMEM Atomic Test v5.8\n# Operation  Million ops/s  Latency "
                    "(us)\nshmem_int_add  0.50  2.00\n"),
            (Figures{{"osu/openshmem-atomic/shmem_int_add", "2 us"}}));
}

TEST(Osu, ATableOrRowThatIsLostNeverLeavesAPass) {
  const std::string whole = latency_table("1  1.25\n");
  for (const char* lost : {"# OSU MPI Bandwidth Test v7.5\n",
                           "# OSU MPI Bandwidth Test v7.5\n# Size  Bandwidth (MB/s)\n"}) {
    EXPECT_EQ(figures(whole + lost).at("osu/bandwidth"), "failed");
    EXPECT_EQ(
        overall_verdict(judge::compare_separate_runs(reported(whole + lost), reported(whole))),
        Verdict::failed);
  }
  EXPECT_EQ(figures(whole + "hello\n7 8 9\n2  1.50\n").size(), 2);
  expect_refusals({{whole + "[1,0]<stdout>:2  1.30[1,0]<stdout>:4  1.40\n", "x:4: the row"},
                   {whole + "retrying...2                  1.30\n", "x:4: the row 'retrying...2"},
                   {whole + "2  1.30\nagain\n1  1.25\n", "x:6: size 1 follows size 2"},
                   {whole + "# OSU MPI Bandwidth Test\n# Size  Bandwidth (furlongs)\n1  2.00\n",
                    "x:5: the header"}});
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

TEST(Imb, EachGroupAndEachCallingSequenceHasItsCases) {
  const auto run = [](const std::string& flags) {
    return "# Intel(R) MPI Benchmarks 2021.11\n# ./IMB-MPI1 " + flags +
           "\n# Benchmarking Multi-Bcast\n# ( 2 groups of 4 processes each running simultaneous )\n"
           "Group #bytes #repetitions t_avg[usec]\n0 4 20 1.00\n1 4 20 2.00\n0 8 20 3.00\n1 8 20 "
           "4.00\n";
  };
  const Figures found = figures(run("-multi 1") + run("-multi 1 -off_cache -1"));
  EXPECT_EQ(found.size(), 8);
  EXPECT_EQ(found.at("imb/Multi-Bcast/groups:2/ranks:4/group:1/bytes:4/off_cache:-1"), "2 us");
  EXPECT_EQ(
      figures(run("") + "# Benchmarking Reduce\n# NO SUCCESSFUL EXECUTIONS\n").at("imb/Reduce"),
      "failed");
}

TEST(Nccl, ReadsOneHalfAloneAndRowsThatADebugLineSplits) {
  const std::string head =
      "# nThread 1 nGpus 1 graph: 0\n#  Rank  0 Pid 1 on 7a device 0\n#   in-place\n# size count "
      "type redop root time algbw busbw #wrong\n";
  const std::string name = "nccl/collective/ranks:1/float/sum/in-place/bytes:";
  EXPECT_EQ(figures(head + "8 2 float sum -17a:1:1 [0] NCCL INFO Launch\n7a:1:2 [0] NCCL INFO "
                           "More\n 3.00 0.1 0.1 0\n16 4 float sum -1 4.00 0.1 0.1 0\n"
                           "# Testing 2 cycle.\n8 2 float sum -1 3.00 0.1 0.1 0\n"),
            (Figures{{name + "8", "3 us x2"}, {name + "16", "4 us"}}));
  const std::string first = "8 2 float sum -1 3.00 0.1 0.1 0\n";
  const std::string second = "16 4 float sum -1 3.00 0.1 0.1 0\n";
  expect_refusals(
      {{head + head + first + first + second + second, "two jobs wrote to this file at once"}});
  const std::string log = sample("nccl.txt");
  EXPECT_EQ(
      figures(log + replace_all(log, "Pid 100 on a device  1", "Pid 100 on b device  1")).size(),
      12);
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

TEST(Sparta, IsReadAsLammpsIsButForItsParticles) {
  EXPECT_EQ(figures(sample("sparta.txt")), (Figures{{"sparta/run:1", "125 timesteps/s"}}));
  EXPECT_EQ(reported(sample("sparta.txt")).cases.at(0).cost.phases.size(), 2);
  expect_refusals({{"SPARTA (x)\nERROR: Bad grid\n", "SPARTA stopped with"}});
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
