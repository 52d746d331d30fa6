#include "command/fixture.hpp"

namespace lockstep::test {
namespace {

class Baselines : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(sh("cp $SCRIPTED worker"), Exits(0));  // Out of Lockstep's own repository.
    ASSERT_THAT(lockstep("record worker"), AllOf(Exits(0), Says("Recorded baselines/")));
  }

  /// Settings of the whole job, which both sides get as they would a new system.
  Finished with(const std::string& settings, const std::string& arguments) const {
    return sh(settings + " $LOCKSTEP " + arguments + " --json out.json");
  }

  std::string stored() const { return sh("cat baselines/*").output; }
};

TEST_F(Baselines, AnswersBothQuestionsApart) {
  const std::string before = stored();
  EXPECT_THAT(lockstep("check worker"), AllOf(Exits(0), Says("Not part of the verdict")));
  EXPECT_THAT(lockstep("check worker --b-env COST=1.03"), AllOf(Exits(1), Says("--reason")));
  EXPECT_NEAR(ratio("alpha"), 1.03, 1e-9);
  EXPECT_NEAR(ratio("alpha", "stored"), 1, 1e-9);
  EXPECT_EQ(stored(), before);
}

TEST_F(Baselines, ACacheThatCannotBeWrittenStillGates) {
  // Root may write to any folder, but not to a file that stands in a folder's place.
  sh("mkdir tmp; rm -r cache/drafts; touch cache/drafts");
  const std::string own_folder = "TMPDIR=$PWD/tmp";
  EXPECT_THAT(with(own_folder, "check worker"), Exits(0));
  EXPECT_THAT(with(own_folder, "check worker --b-env COST=1.03"), Exits(1));
  EXPECT_EQ(sh("ls tmp").output, "");
  EXPECT_THAT(with(own_folder, "record worker --add"), Exits(0));
  EXPECT_THAT(with(own_folder, "record worker --baselines other"),
              AllOf(Exits(4), Says("cannot write to the cache")));

  // A rank on another host does not see this one's temporary folders.
  sh(R"(printf '#!/bin/sh\nrm -rf tmp/lockstep-draft-*\nexec "$@"\n' > remote; chmod +x remote)");
  EXPECT_THAT(with(own_folder, "check worker --launcher ./remote"),
              AllOf(Exits(4), Says("ranks on other hosts")));
}

TEST_F(Baselines, ASlowerSystemFailsIfItsSoftwareChangedOrItIsFarSlower) {
  EXPECT_THAT(with("COST=1.3", "check worker"), AllOf(Exits(0), Says("A remark only")));
  EXPECT_THAT(with("COST=20", "check worker"), AllOf(Exits(1), Says("measured again")));
  EXPECT_EQ(verdict("alpha"), "same");
  EXPECT_EQ(verdict("alpha", "stored"), "slower");
  EXPECT_THAT(with("COST=3 LOADEDMODULES=openmpi/5.0", "check worker"),
              AllOf(Exits(1), Says("module.openmpi: (none) -> openmpi/5.0")));
  EXPECT_THAT(with("UCX_TLS=tcp", "check worker"), Exits(0));
  EXPECT_THAT(with("COST=3", "check worker --gate-system"), Exits(1));
  EXPECT_THAT(lockstep("check worker --gate-system"), Exits(3));
}

TEST_F(Baselines, ASlowSpellThatPassesDoesNotFail) {
  sh(R"(printf '#!/bin/sh\ngrep -q again log || export COST=20\nexec "$@"\n' > spell; chmod +x spell)");
  EXPECT_THAT(sh("$LOCKSTEP check worker --launcher ./spell 2> log"), Exits(0));
  EXPECT_THAT(scratch_.read("log"), HasSubstr("measuring the old side again"));
}

TEST_F(Baselines, ThreeRunsReplaceTheAssumedDrift) {
  EXPECT_THAT(with("COST=1.3", "check worker --gate-system"), AllOf(Exits(3), Says("assumed")));
  EXPECT_THAT(lockstep("record worker --add"), Says("Added run 2"));
  EXPECT_THAT(lockstep("record worker --add"), Says("Added run 3"));
  EXPECT_THAT(with("COST=1.3", "check worker --gate-system"), AllOf(Exits(1), Says("3 runs")));
  EXPECT_THAT(with("COST=1.3", "check worker"), Exits(0));
  EXPECT_THAT(with("UCX_TLS=tcp", "record worker --add"),
              AllOf(Exits(2), Says("the system has changed")));
  EXPECT_THAT(lockstep("record worker"), AllOf(Exits(2), Says("would drop 2 added runs")));
}

TEST_F(Baselines, RunsAddedAtOnceAreAllKept) {
  sh(R"(for job in $(seq 0 40); do printf 'kernel,time (ms)\nk,1.%03d\n' $job > $job.csv; done
        $LOCKSTEP record 0.csv --baselines shared
        for job in $(seq 40); do
          LOCKSTEP_CACHE=cache$job $LOCKSTEP record $job.csv --add --baselines shared &
        done; wait)");
  EXPECT_EQ(nlohmann::json::parse(sh("cat shared/*").output)["cases"][0]["figures"].size(), 41);
  EXPECT_EQ(sh("ls -A shared | wc -l").output, "1\n");
}

TEST_F(Baselines, ThePrintedWayToAcceptKeepsTheOtherCases) {
  const std::string accept = " | sed -n 's/.*accept it: //p' | sh > /dev/null && cat baselines/*";
  EXPECT_THAT(sh("$LOCKSTEP check worker --filter alpha --env COST=2" + accept),
              AllOf(Says("[50]"), Says("beta")));
  sh(R"(printf 'kernel,time (ms)\nfirst,1\nsecond,1\n' > old.csv; sed s/t,1/t,3/ old.csv > new.csv)");
  EXPECT_THAT(sh("$LOCKSTEP record old.csv; $LOCKSTEP check new.csv --filter first" + accept),
              AllOf(Says("[3]"), Says("second")));
  EXPECT_THAT(lockstep("record worker --filter alpha --drop-others"),
              AllOf(Exits(0), Says("dropped beta")));
}

TEST_F(Baselines, PruningAndRecordingLeaveTheUsersOwnFilesInTheCache) {
  sh(R"(for folder in kokkos/core kokkos/source-mine drafts/thesis checkouts/lammps builds/release \
            workers/a repositories/b layouts/c; do
          mkdir -p cache/$folder && touch cache/$folder/mine && touch -d '1 year ago' cache/$folder
        done)");
  EXPECT_THAT(sh("$LOCKSTEP record worker && $LOCKSTEP cache prune --all"), Says("Removed 1 item"));
  EXPECT_EQ(sh("find cache -name mine | wc -l").output, "8\n");
}

TEST_F(Baselines, ARunIsNotAddedToABaselineThatWasReplacedMeanwhile) {
  sh(R"(sed 's/"20..-/"1999-/' baselines/* > other)");
  sh(R"(printf '#!/bin/sh\ncp other baselines/*\nexec "$@"\n' > swap && chmod +x swap)");
  // The first launch only asks the worker what it is, before the baseline is read.
  sh("sed -i '2i [ -e asked ] || { touch asked; exec \"$@\"; }' swap");
  EXPECT_THAT(lockstep("record worker --add --launcher ./swap"),
              AllOf(Exits(2), Says("was replaced or removed during this run")));
  EXPECT_EQ(stored(), sh("cat other").output);
}

TEST_F(Baselines, WithoutItsWorkerACheckFails) {
  sh("for kept in cache/workers/*/bin/*; do echo damage >> $kept; done");
  EXPECT_THAT(lockstep("check worker"), AllOf(Exits(4), Says("cannot be rebuilt")));
}

TEST_F(Baselines, OtherHardwareAnswersOnlyTheFirstQuestion) {
  sh(R"(sed -i 's/"cpu": .*/"cpu": "Abacus",/' baselines/* && mv baselines/* baselines/a--b.json)");
  EXPECT_THAT(lockstep("check worker --b-env COST=2"), AllOf(Exits(1), Says("other hardware")));
  EXPECT_EQ(json()["cases"].size(), 2);
  sh("rm -r cache");
  EXPECT_THAT(lockstep("check worker"), Exits(4));
}

TEST_F(Baselines, NoBaselineGives77AndTheCommand) {
  EXPECT_THAT(lockstep("check worker --label other"),
              AllOf(Exits(77), Says("record worker --label other")));
  EXPECT_THAT(lockstep("check worker --baselines elsewhere"), Exits(77));
  sh(R"(sed -i 's/"ranks_per_node": 1/"ranks_per_node": 8/' baselines/*)");
  EXPECT_THAT(lockstep("check worker"), AllOf(Exits(77), Says("8 ranks")));
}

TEST_F(Baselines, AcceptingASlowdownMakesAShortDiff) {
  sh("cp baselines/* before");
  EXPECT_THAT(with("COST=2", "record worker --reason 'safer rounding'"), Says("Replaced"));
  EXPECT_EQ(sh("diff before baselines/* | grep '^>' | grep -v 'T.*Z'").output,
            ">   \"reason\": \"safer rounding\",\n"
            ">     {\"name\": \"alpha/manual_time\", \"revision\": 1, \"per_second\": [50]},\n");
}

TEST_F(Baselines, RecordLosesNothingUnasked) {
  const std::string before = stored();
  EXPECT_THAT(lockstep("record worker --filter alpha"), AllOf(Exits(2), Says("would drop beta")));
  EXPECT_THAT(lockstep("record worker --env FAULT=wrong"), AllOf(Exits(4), Says("Nothing was")));
  EXPECT_THAT(lockstep("record worker --env COST=2 --if-missing"), Exits(0));
  EXPECT_EQ(stored(), before);
}

TEST_F(Baselines, AWrapperIsNotKeptInPlaceOfItsWorker) {
  sh(R"(printf '#!/bin/sh\nexec ./worker "$@"\n' > wrapper; chmod +x wrapper)");
  EXPECT_THAT(lockstep("record wrapper"), AllOf(Exits(2), Says("--launcher")));
}

TEST_F(Baselines, DamagedAndNewerFilesAreRefusedAndLeftAlone) {
  sh(R"(sed -i 's/"format_version": 5/"format_version": 99/' baselines/*)");
  for (const char* cause : {"Upgrade", "is damaged"}) {
    const std::string before = stored();
    EXPECT_THAT(lockstep("check worker"), AllOf(Exits(2), Says("baselines/"), Says(cause)));
    EXPECT_THAT(lockstep("record worker"), AllOf(Exits(2), Says(cause)));
    EXPECT_EQ(stored(), before);
    sh("truncate -s 200 baselines/*");
  }
}

TEST_F(Baselines, HoldNoSecretHostOrPath) {
  EXPECT_THAT(sh("OMP_PLACES=cores CUDA_AUTH_TOKEN=hunter2 $LOCKSTEP record worker"), Exits(0));
  EXPECT_THAT(stored(), AllOf(HasSubstr("OMP_PLACES"), Not(HasSubstr("hunter2")),
                              Not(HasSubstr(scratch_.path().string())),
                              Not(HasSubstr('"' + trim(sh("uname -n").output) + '"'))));
}

}  // namespace
}  // namespace lockstep::test
