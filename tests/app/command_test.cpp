#include "support/command.hpp"

#include <gmock/gmock.h>

#include <sagitta/io/event.hpp>
#include <sagitta/io/score.hpp>
#include <sagitta/spaces.hpp>

#include "app/without_unnamed_files.hpp"
#include "kokkos_arguments.hpp"

namespace sagitta {
namespace {

using test::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string header = "hit_id,x,y,z,volume_id,layer_id\n";
const std::string one_hit = header + "7,32,0,0,8,2\n";
const std::string reconstruct = "sagitta reconstruct --detector trackml ";

class Command : public testing::Test {
 protected:
  Outcome run(const std::string& script) { return test::run_in(folder, script); }

  /// Returns what the script printed.
  std::string succeed(const std::string& script) {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 0) << script;
    EXPECT_EQ(outcome.err, "") << script;
    return outcome.out;
  }

  /// One line with `message`, a failing status, and no change to the folder.
  void expect_refusal(const std::string& script, const std::string& message, int status = 1) {
    folder.write("out.csv", "earlier");
    const auto names = folder.names();
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, status) << script;
    EXPECT_THAT(outcome.err, StartsWith("sagitta: " + message));
    EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1) << outcome.err;
    EXPECT_EQ(folder.read("out.csv"), "earlier");
    EXPECT_EQ(folder.names(), names);
  }

  void expect_bad_hits(const std::string& text, const std::string& message) {
    folder.write("hits.csv", text);
    expect_refusal(reconstruct + "hits.csv -o out.csv --display out.html", message);
  }

  test::Folder folder;
};

TEST_F(Command, RefusesAMissingFile) {
  expect_refusal(reconstruct + "no.csv -o out.csv", "no.csv: cannot open: No such file");
  expect_refusal("sagitta score no out.csv", "no-truth.csv: cannot open: No such file");
}

TEST_F(Command, RefusesAMissingColumn) {
  expect_bad_hits("hit_id,x,y,volume_id,layer_id\n", "hits.csv:1: the header has no column z");
}

TEST_F(Command, RefusesAnUnknownLayer) {
  expect_bad_hits(
      one_hit + "8,32,0,0,8,99\n",
      "hits.csv:3: the detector 'trackml' has no layer with volume_id 8 and layer_id 99");
}

TEST_F(Command, RefusesARepeatedHitId) {
  expect_bad_hits(one_hit + "3,0,32,0,8,2\n\n7,32,0,1,8,2\n3,32,0,2,8,2\n",
                  "hits.csv:5: hit_id 7 is repeated from line 2");
}

TEST_F(Command, RefusesValuesThatAreNotFinite) {
  expect_bad_hits(one_hit + "8,NaN,0,0,8,2\n", "hits.csv:3: x is 'NaN', which is not finite");
  expect_bad_hits(one_hit + "8,32,-inf,0,8,2\n", "hits.csv:3: y is '-inf', which is not finite");
  expect_bad_hits(one_hit + "8,32,0,1e39,8,2\n", "hits.csv:3: z is '1e39', which is too large");
}

TEST_F(Command, RefusesBadOutputsBeforeReading) {
  expect_refusal(reconstruct + "no.csv -o no/out.csv", "no/out.csv: cannot write");
  expect_refusal(reconstruct + "out.csv -o out.csv",
                 "out.csv: writing it would overwrite the input");
  expect_refusal(reconstruct + "no.csv -o out.csv --display out.csv", "out.csv: two outputs");
  expect_refusal(reconstruct + "a.csv b.csv -o out.csv", "out.csv: cannot make this folder");
}

TEST_F(Command, RefusesABadCommandLine) {
  const std::string simulate = "sagitta simulate --detector trackml -o e ";
  expect_refusal("sagitta reconstruct a.csv -o out.csv", "--detector is required", 2);
  expect_refusal(reconstruct + "a.csv -o ''", "--output: the path is empty", 2);
  expect_refusal(simulate + "--backend hip", "--backend: this build has no back end 'hip'", 2);
  expect_refusal(simulate + "--seed -1", "--seed is '-1', which is not a whole number", 2);
  expect_refusal(simulate + "--noise 2", "noise must be");
}

TEST_F(Command, AFailedWriteLeavesNothingBehind) {
  folder.write("e-hits.csv", "earlier");
  expect_refusal("ulimit -f 8; sagitta simulate --detector trackml --particles 100 -o e",
                 "e-hits.csv: cannot write: File too large");
  EXPECT_EQ(folder.read("e-hits.csv"), "earlier");
}

/// Lists the folder when the hits are drafted and the truth is stuck in a pipe, kills the command's
/// whole group, and gives any hidden file a minute to go.
const std::string kill_while_writing = R"sh(
  mkfifo e-truth.csv
  setsid sagitta simulate --detector trackml --particles 100 -o e & victim=$!
  exec 3<e-truth.csv
  ls -A
  kill -KILL -$victim
  for i in $(seq 600); do ls -A | grep -q sagitta || break; sleep 0.1; done)sh";

TEST_F(Command, AKillLeavesNothingBehind) {
  folder.write("e-hits.csv", "earlier");
  const std::string meanwhile = succeed(kill_while_writing);
  EXPECT_EQ(meanwhile.find(".sagitta") == std::string::npos,
            test::has_unnamed_files(folder.path()));
  EXPECT_THAT(folder.names(), ElementsAre("e-hits.csv", "e-truth.csv"));
  EXPECT_EQ(folder.read("e-hits.csv"), "earlier");
}

TEST_F(Command, WithoutUnnamedFilesAKillOrAFailureStillLeavesNothing) {
  const bool ran = test::without_unnamed_files([&] {
    folder.write("e-hits.csv", "earlier");
    EXPECT_THAT(succeed(kill_while_writing), HasSubstr(".sagitta-"));
    EXPECT_THAT(folder.names(), ElementsAre("e-hits.csv", "e-truth.csv"));
    EXPECT_EQ(folder.read("e-hits.csv"), "earlier");

    const std::string simulate = "sagitta simulate --detector trackml --particles 100 -o e";
    succeed("rm e-truth.csv; " + simulate);
    EXPECT_THAT(folder.names(), ElementsAre("e-hits.csv", "e-particles.csv", "e-truth.csv"));
    EXPECT_THAT(folder.read("e-hits.csv"), StartsWith("hit_id,"));
    expect_refusal("ulimit -f 8; " + simulate, "e-hits.csv: cannot write: File too large");
  });
  if (!ran) GTEST_SKIP() << "this system has no seccomp filters";
}

TEST_F(Command, RefusesHugeFilesUnderAMemoryCap) {
  const std::string capped = "ulimit -v 400000; ";
  if (run(capped + "sagitta --version").status != 0) GTEST_SKIP() << "this build needs more room";
  succeed("truncate -s 3G plain.csv; yes 1,2,3 | head -c 32M | gzip > part.gz");
  const auto unpacking_to = [](int mebibytes) {
    return "for i in $(seq " + std::to_string(mebibytes / 32) + "); do cat part.gz; done | ";
  };
  const std::string piped = reconstruct + "/dev/stdin -o out.csv";
  expect_refusal(capped + reconstruct + "plain.csv -o out.csv", "plain.csv: is longer than the");
  expect_refusal(capped + unpacking_to(2080) + piped, "/dev/stdin: is longer than the limit");
  expect_refusal(capped + unpacking_to(512) + piped,
                 "/dev/stdin: there is not enough memory for its 536870912 bytes");
}

TEST_F(Command, NoHitsOrOneHitIsNoError) {
  folder.write("none.csv", header);
  folder.write("one.csv", one_hit);
  succeed(reconstruct + "none.csv one.csv -o out --display out");
  EXPECT_EQ(folder.read("out/none-tracks.csv"), "hit_id,track_id\n");
  EXPECT_EQ(folder.read("out/one-tracks.csv"), "hit_id,track_id\n7,0\n");
  EXPECT_THAT(folder.read("out/one-display.html"), HasSubstr("<canvas"));
}

TEST_F(Command, ReadsAPipeAndAppendsToStandardOutput) {
  folder.write("one.csv", one_hit);
  folder.write("log", "earlier\n");
  succeed("cat one.csv | " + reconstruct + "/dev/stdin -o /dev/stdout >> log");
  EXPECT_EQ(folder.read("log"), "earlier\nhit_id,track_id\n7,0\n");
}

TEST_F(Command, ABadEventIsReportedAndTheRestGoOn) {
  folder.write("a-hits.csv", one_hit);
  folder.write("b-hits.csv", header + "1,2\n");
  folder.write("c-hits.csv", one_hit);
  const Outcome outcome = run(reconstruct + "a-hits.csv b-hits.csv c-hits.csv -o out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, StartsWith("sagitta: b-hits.csv:2: the row has 2 fields"));
  EXPECT_THAT(outcome.err, testing::EndsWith("sagitta: 1 of 3 events failed\n"));
  EXPECT_THAT(folder.names("out"), ElementsAre("a-tracks.csv", "c-tracks.csv"));
}

/// Events e0 to e5, of which the later are the smaller and so finish first, and two bad ones.
const std::string make_events =
    "for i in 0 1 2 3 4 5; do sagitta simulate --detector trackml --particles $((120 - 20 * i)) "
    "--seed $i -o e$i; done; cp e0-hits.csv e1x-hits.csv; echo 1 >> e1x-hits.csv; : > e2x-hits.csv";

std::string reconstruct_all_into(const std::string& folder) {
  return reconstruct + "e*-hits.csv -o " + folder + " --parameters " + folder;
}

TEST_F(Command, ManyEventsGiveTheBytesOfEachAloneAndFailInOrder) {
  succeed(make_events + "; for f in e?-hits.csv; do " + reconstruct +
          "$f -o alone/ --parameters alone/; done");
  ASSERT_EQ(folder.names("alone").size(), 12);
  EnabledSpaces::for_each([&](auto space) {
    const std::string backend(backend_name<typename decltype(space)::type>());
    for (const char* instances : {"0", "3"}) {
      const Outcome outcome =
          run(reconstruct_all_into("out") + " --backend " + backend + " --instances " + instances);
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err, testing::MatchesRegex("sagitta: e1x-hits.csv:[^\n]*\n"
                                                     "sagitta: e2x-hits.csv:[^\n]*\n"
                                                     "sagitta: 2 of 8 events failed\n"));
      succeed("diff -r alone out && rm -r out");
    }
  });
}

TEST_F(Command, OfTwoEventsWithOneNameTheFirstIsKept) {
  folder.write("a.csv", one_hit);
  folder.write("a-hits.csv", header);
  for (const char* option : {"", " --skip-done"}) {
    EXPECT_THAT(run(reconstruct + "a.csv a-hits.csv -o out" + option).err,
                StartsWith("sagitta: a-hits.csv: its outputs would overwrite those of a.csv"));
    EXPECT_EQ(folder.read("out/a-tracks.csv"), "hit_id,track_id\n7,0\n");
  }
}

TEST_F(Command, ARerunSkipsOnlyEventsWithAllOutputsUpToDate) {
  for (const char* name : {"a.csv", "b.csv", "c.csv"}) folder.write(name, one_hit);
  succeed(
      "touch -d 2001-01-01 ?.csv; mkdir out; for f in a-tracks a-parameters b-tracks c-tracks "
      "c-parameters; do echo earlier > out/$f.csv; done; touch -d 2000-01-01 out/c-tracks.csv; " +
      reconstruct + "?.csv -o out --parameters out --skip-done");
  EXPECT_EQ(folder.read("out/a-tracks.csv"), "earlier\n");
  EXPECT_EQ(folder.read("out/b-tracks.csv"), "hit_id,track_id\n7,0\n");
  EXPECT_EQ(folder.read("out/c-tracks.csv"), "hit_id,track_id\n7,0\n");
}

TEST_F(Command, ShowsProgressOnATerminal) {
  if (run("script --version").status != 0) GTEST_SKIP() << "there is no `script` for a terminal";
  for (const char* name : {"a.csv", "b.csv"}) folder.write(name, one_hit);
  EXPECT_THAT(succeed("script -qec '" + reconstruct + "a.csv b.csv -o out' log </dev/null"),
              HasSubstr("\r1 of 2 events"));
}

/// Three ranks that talk through shared memory alone.
const std::string mpirun =
    "</dev/null mpirun -q -n 3 --host localhost:3 --bind-to none --allow-run-as-root "
    "--timeout 300 --mca pml ob1 --mca btl self,vader ";

bool has_open_mpi(const test::Folder& folder) {
  const std::string check =
      "test -f \"$(dirname \"$(command -v sagitta)\")/sagitta_mpi.so\" && mpirun --version";
  return test::run_in(folder, check).out.find("Open MPI") != std::string::npos;
}

class Ranks : public Command {
 protected:
  void SetUp() override {
    if (!has_open_mpi(folder)) GTEST_SKIP() << "needs Open MPI";
  }
};

TEST_F(Ranks, WriteTheBytesAndMessagesOfOneProcess) {
  succeed(make_events);
  const Outcome one = run(reconstruct_all_into("one"));
  const Outcome several = run(mpirun + reconstruct_all_into("several"));
  EXPECT_EQ(several.status, 1);
  EXPECT_EQ(several.err, one.err);
  EXPECT_EQ(folder.names("several").size(), 12);
  succeed("diff -r one several");
  EXPECT_EQ(run(mpirun + reconstruct + "e5-hits.csv -o -").out, folder.read("one/e5-tracks.csv"));
}

TEST_F(Ranks, ShowTheProgressOfAllOnATerminalAlone) {
  if (run("script --version").status != 0) GTEST_SKIP() << "there is no `script` for a terminal";
  for (const char* name : {"a.csv", "b.csv", "c.csv"}) folder.write(name, one_hit);
  const std::string direct = reconstruct + "late.csv a.csv b.csv -o out";
  folder.write("wrapper", direct + "; exit $?");
  for (const std::string& job : {mpirun + direct, mpirun + "sh wrapper"}) {
    folder.write("job", job);
    // The first rank gets its hits only when it has shown what the others did.
    const std::string shown = succeed(R"sh(
      rm -f log late.csv; mkfifo late.csv
      script -fqec 'sh job' log </dev/null &
      for i in $(seq 1200); do grep -qs '2 of 3' log && break; sleep 0.1; done
      timeout 120 cp c.csv late.csv; wait $!)sh");
    EXPECT_THAT(shown, HasSubstr("\r2 of 3 events"));
    EXPECT_THAT(shown, testing::EndsWith("\r\033[K"));
  }
  succeed("script -qec '" + mpirun + reconstruct + "?.csv -o out 2>errors' log </dev/null");
  EXPECT_EQ(folder.read("errors"), "");
}

/// Its ranks run this test too, and there write down their choice among the GPUs they are told of.
TEST(RanksOfAMachine, TakeItsGpusInTurn) {
  if (const char* gpus = std::getenv("SAGITTA_TEST_GPUS")) {
    std::ofstream file(std::getenv("OMPI_COMM_WORLD_RANK"));
    for (const std::string& word : command::kokkos_arguments("cuda", std::stoi(gpus))) {
      if (word.starts_with("--kokkos-device-id=")) file << word.substr(word.find('=') + 1);
    }
    return;
  }
  const test::Folder folder;
  if (!has_open_mpi(folder)) GTEST_SKIP() << "needs Open MPI";
  const auto choices = [&](const std::string& settings) {
    const Outcome outcome = test::run_in(
        folder, settings + " " + mpirun + "sagitta_tests --gtest_filter=RanksOfAMachine.*");
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return folder.read("0") + "," + folder.read("1") + "," + folder.read("2");
  };
  EXPECT_EQ(choices("SAGITTA_TEST_GPUS=4"), "0,1,2");
  EXPECT_EQ(choices("SAGITTA_TEST_GPUS=2"), "0,1,0");
  EXPECT_EQ(choices("SAGITTA_TEST_GPUS=1"), "0,0,0");
  EXPECT_EQ(choices("SAGITTA_TEST_GPUS=4 KOKKOS_DEVICE_ID=0"), ",,");
}

TEST_F(Ranks, WithDifferentJobsEachDoTheirOwn) {
  for (const char* name : {"0.csv", "1.csv", "2.csv"}) folder.write(name, one_hit);
  EXPECT_EQ(run(mpirun + "sh -c '" + reconstruct + "$OMPI_COMM_WORLD_RANK.csv -o out/'").status, 0);
  EXPECT_THAT(folder.names("out"), ElementsAre("0-tracks.csv", "1-tracks.csv", "2-tracks.csv"));
}

TEST_F(Ranks, ReportABadDetectorOnce) {
  expect_refusal(mpirun + "sagitta reconstruct a.csv b.csv --detector no.toml -o out", "no.toml");
}

TEST_F(Command, EveryBackEndIsListedAndWritesTheSameBytes) {
  const std::string version = succeed("sagitta --version");
  succeed("sagitta simulate --detector trackml --particles 300 -o e");
  std::set<std::string> outputs;
  EnabledSpaces::for_each([&](auto space) {
    const std::string name(backend_name<typename decltype(space)::type>());
    EXPECT_THAT(version, HasSubstr(name));
    const Outcome outcome = run(reconstruct + "e-hits.csv -o - --timing --backend " + name);
    EXPECT_THAT(outcome.err, HasSubstr("start " + name));
    EXPECT_THAT(outcome.out, StartsWith("hit_id,track_id\n1,"));
    outputs.insert(outcome.out);
  });
  EXPECT_EQ(outputs.size(), 1);
}

TEST_F(Command, TheTruthItselfScoresOne) {
  succeed("sagitta simulate --detector trackml --particles 200 -o e && gzip e-truth.csv");
  const std::string out = succeed(
      "gzip -dc e-truth.csv.gz | sed 1s/particle_id/track_id/ > t.csv && "
      "sagitta score e t.csv --table --plot p.html");
  EXPECT_THAT(out, StartsWith("trackml_score   1.0000\nefficiency      1.0000"));
  EXPECT_THAT(out, HasSubstr("pT in GeV"));
  EXPECT_THAT(folder.read("p.html"), HasSubstr("<svg"));
}

TEST_F(Command, TheDemoFindsMostParticles) {
  EXPECT_THAT(succeed("env -u OMP_PROC_BIND sagitta demo --particles 300 -o d"),
              HasSubstr("trackml_score"));
  EXPECT_THAT(folder.names("d"),
              ElementsAre("event-display.html", "event-hits.csv", "event-parameters.csv",
                          "event-particles.csv", "event-score.html", "event-tracks.csv",
                          "event-truth.csv"));
  const io::Truth truth =
      io::read_truth(folder.path("d/event-truth.csv"), folder.path("d/event-particles.csv"));
  const auto tracks = io::read_tracks(folder.path("d/event-tracks.csv"), truth);
  EXPECT_GT(io::score(truth, tracks).trackml_score, 0.8);
}

}  // namespace
}  // namespace sagitta
