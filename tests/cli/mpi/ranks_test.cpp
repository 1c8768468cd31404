// warpscope-mpi under mpiexec, against the plain program.

#include <csignal>

#include "support/spreading.hpp"

namespace warpscope::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Ranks : public ::testing::Test {
 protected:
  void SetUp() override { static_cast<void>(mpi.found_or_skip()); }

  [[nodiscard]] Arguments on_ranks(int ranks, const Arguments& job) const {
    return Arguments{mpi.launcher, "-n", std::to_string(ranks), mpi.program} + job;
  }

  // Returns the summary's first line, and then the files.
  static std::vector<std::string> results_of(Arguments command, const Arguments& outputs) {
    const Folder folder;
    for (const std::string& flag : outputs)
      command = command + Arguments{"--" + flag, folder / (flag + (flag == "image" ? ".npy" : ".csv"))};
    const Outcome outcome = Process(command).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::vector<std::string> results{outcome.out.substr(0, outcome.out.find('\n'))};
    for (std::size_t i = 0; i < outputs.size(); ++i) results.push_back(read_file(command[command.size() - 1 - 2 * i]));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), outputs.size());
    return results;
  }

  void expect_same_on_any_ranks(const Arguments& job, const Arguments& outputs,
                                std::initializer_list<int> counts = {1, 2, 3}) const {
    const std::vector<std::string> alone = results_of(Arguments{program_path()} + job, outputs);
    for (const int ranks : counts) {
      const std::vector<std::string> spread = results_of(on_ranks(ranks, job), outputs);
      EXPECT_EQ(spread.front(), alone.front());
      EXPECT_TRUE(spread == alone) << job[1] << " on " << ranks;
    }
  }

  const Mpi mpi;
};

TEST_F(Ranks, RaysGivesTheFilesOfOneProcess) {
  expect_same_on_any_ranks({"rays", "aircraft", "--theta", "80", "--phi", "-4:4:1", "--freq", "3GHz:3.4GHz:0.1GHz",
                            "--complex", "--impl", "cpu"},
                           {"out", "profile", "image"});
  expect_same_on_any_ranks({"rays", "plate", "--impl", "cpu"}, {"out"}, {3});
}

TEST_F(Ranks, GenesGivesTheFilesOfOneProcess) {
  const Arguments all{"out", "states", "activations", "courses"};
  expect_same_on_any_ranks(
      {"genes", "builtin:teams", "--runs", "1501", "--time", "60", "--interval", "20", "--set", "r=3", "--impl", "cpu"},
      all);
  expect_same_on_any_ranks({"genes", "builtin:toggle", "--runs", "2", "--time", "50", "--impl", "cpu"}, all, {2, 3});
}

// Drawn weights, shared weights, states that only valleys tell apart, and runs that never settle.
TEST_F(Ranks, GenesFindsTheStatesOfTheWholeEnsemble) {
  const Folder folder;
  const std::string network = folder.add(
      "ring.topo", "Source Target Type\nA B 2\nB A 2\nB C 2\nC B 2\nC A 2\nA C 2\nA A 1\nC D 1\nD D 1\nE E 1\n");
  for (const Arguments& job : {Arguments{network, "--set", "r=3"},
                               {network, "--set", "r=3,k=1"},
                               {network, "--set", "r=1,spread=30"},
                               {"builtin:repressilator", "--set", "r=1.2,spread=3"}})
    expect_same_on_any_ranks(Arguments{"genes"} + job + Arguments{"--runs", "6000", "--time", "40", "--impl", "cpu"},
                             {"states"}, {3});
}

TEST_F(Ranks, AnEnsembleInPiecesIsTheEnsembleInOne) {
  const Folder folder;
  const Arguments job{"genes", "builtin:teams", "--runs", "700", "--time", "30", "--impl", "cpu"};
  const Arguments all{"out", "states", "activations", "courses"};
  EXPECT_TRUE(results_of(on_ranks(3, job), all) ==
              results_of(Arguments{program_path()} + job + Arguments{"--screenshot", folder / "whole.png"}, all));
}

TEST_F(Ranks, BadInputGivesOneMessage) {
  for (const auto& [job, cause] : std::vector<std::pair<Arguments, const char*>>{
           {{"rays", "absent.stl"}, "absent.stl"},
           {{"rays", "plate", "--frequency", "3"}, "--frequency"},
           {{"genes", "builtin:toggle", "--runs", "9"}, "needs --time"},
           {{"genes", "builtin:cascade", "--fit", "builtin:cascade"}, "a fit cannot be spread"},
           {{"life", "--steps", "1"}, "only `rays` and `genes`"}}) {
    const Outcome outcome = Process(on_ranks(3, job)).wait();
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.out + outcome.err, '\n'), 1) << outcome.err;
  }
}

TEST_F(Ranks, AFailureOnAnyRankEndsThemAll) {
  const Folder first;
  const Folder second;
  const auto in_two_folders = [&] {
    const Arguments job{mpi.program, "genes", "net.topo", "--runs", "9", "--time", "1"};
    return Process(Arguments{mpi.launcher, "-n", "1", "-wdir", first.path()} + job +
                   Arguments{":", "-n", "1", "-wdir", second.path()} + job)
        .wait();
  };
  static_cast<void>(first.add("net.topo", "A B 1\n"));
  EXPECT_THAT(in_two_folders().err, HasSubstr("rank 1: net.topo: cannot read it"));
  static_cast<void>(second.add("net.topo", "A B 2\n"));
  EXPECT_THAT(in_two_folders().err, HasSubstr("rank 1: its input files differ"));

  for (const Arguments& job :
       {Arguments{"rays", "plate"}, {"genes", "builtin:toggle", "--runs", "9000", "--time", "1"}}) {
    const Outcome full = Process(on_ranks(3, job + Arguments{"--out", "/dev/full"})).wait();
    EXPECT_NE(full.status, 0);
    EXPECT_THAT(full.err, HasSubstr("No space left on device"));
  }
}

class KilledRank : public Ranks, public ::testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, KilledRank, ::testing::Values("rays", "genes"), [](const auto& each) { return each.param; });

TEST_P(KilledRank, EndsTheJobWhichResumesOnOtherRanks) {
  const Folder folder;
  const std::string out = folder / "out.csv";
  const Arguments job = long_job(GetParam()) + Arguments{"--out", out};
  const Arguments noting_ids{mpi.launcher,  "-n",       "2", "bash", "-c", R"(echo $$ >"$0/id$PMI_RANK"; exec "$@")",
                             folder.path(), mpi.program};
  Process first(on_one_core(noting_ids + job));
  ASSERT_TRUE(has_saved_some(out + ".checkpoint"));
  ASSERT_EQ(kill(std::stoi(read_file(folder / "id1")), SIGKILL), 0);
  EXPECT_NE(first.wait().status, 0);
  EXPECT_TRUE(soon([&] { return have_ended(read_file(folder / "id0") + read_file(folder / "id1")); }));
  EXPECT_FALSE(fs::exists(out));

  const Outcome resumed = Process(on_ranks(3, job + Arguments{"--resume"})).wait();
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err, HasSubstr("resuming with "));
  EXPECT_TRUE(read_file(out) == results_of(Arguments{program_path()} + long_job(GetParam()), {"out"}).back());
}

class RanksGpu : public Ranks {};

TEST_F(RanksGpu, TwoThatShareTheCardGiveTheFilesOfOneProcess) {
  if (!gpu::probe().device) {
    skip_or_fail("gpu", "there is no GPU");
    return;
  }
  expect_same_on_any_ranks({"rays", "aircraft", "--theta", "70", "--phi", "0:360:1", "--complex", "--impl", "tuned"},
                           {"out"}, {2});
  expect_same_on_any_ranks({"rays", "aircraft", "--theta", "80", "--phi", "-5:5:0.5", "--freq", "9GHz:10GHz:50MHz",
                            "--complex", "--impl", "tuned"},
                           {"out", "image"}, {2});
  for (const char* name : {"tuned", "resident"})
    expect_same_on_any_ranks(
        {"genes", "builtin:teams", "--runs", "300001", "--time", "50", "--set", "r=3", "--impl", name},
        {"out", "states", "activations"}, {2});
}

TEST(PlainProgram, DoesNotDependOnMpi) {
  const Outcome loaded = Process({"ldd", program_path()}).wait();
  EXPECT_THAT(loaded.out, HasSubstr("libtbb"));
  EXPECT_THAT(loaded.out, ::testing::Not(HasSubstr("libmpi")));
}

}  // namespace
}  // namespace warpscope::test
