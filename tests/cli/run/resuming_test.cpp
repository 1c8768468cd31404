#include <csignal>
#include <nlohmann/json.hpp>

#include "engine/spread/checkpoint.hpp"
#include "support/spreading.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

class Resuming : public ::testing::TestWithParam<const char*> {
 protected:
  void kill_part_way(const Arguments& job) const {
    Process first(on_one_core(Arguments{program_path()} + job));
    ASSERT_TRUE(has_saved_some(checkpoint));
    first.send_signal(SIGKILL);
    ASSERT_NE(first.wait().status, 0);
    ASSERT_FALSE(std::filesystem::exists(out));
  }

  const Folder folder;
  const std::string out = folder / "out.csv";
  const std::string checkpoint = out + ".checkpoint";
};
INSTANTIATE_TEST_SUITE_P(, Resuming, ::testing::Values("rays", "genes"), [](const auto& each) { return each.param; });

TEST_P(Resuming, AKilledJobGoesOnToTheSameFileAndOnlyWithItsSettings) {
  const Arguments job = long_job(GetParam()) + Arguments{"--out", out};
  ASSERT_NO_FATAL_FAILURE(kill_part_way(job));
  const std::string saved = read_file(checkpoint);

  const bool is_rays = job.front() == "rays";
  const Outcome other = run(job + Arguments{"--resume", is_rays ? "--density" : "--seed", "7"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err,
              HasSubstr(is_rays ? "it was made with density '10', not '7'" : "it was made with seed '1', not '7'"));
  EXPECT_EQ(read_file(checkpoint), saved);

  const Outcome resumed = run(job + Arguments{"--resume"});
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_THAT(resumed.err, HasSubstr("resuming with "));
  EXPECT_FALSE(std::filesystem::exists(checkpoint));
  ASSERT_EQ(run(long_job(GetParam()) + Arguments{"--out", folder / "whole.csv"}).status, 0);
  EXPECT_TRUE(read_file(out) == read_file(folder / "whole.csv"));
}

TEST(ResumingFlags, NeedAFileAndAJobThatHasCheckpoints) {
  const Folder folder;
  EXPECT_THAT(run({"rays", "plate", "--resume"}).err, HasSubstr("--resume needs the --out file"));
  EXPECT_THAT(run({"genes", "builtin:cascade", "--fit", "builtin:cascade", "--resume"}).err,
              HasSubstr("a fit has no checkpoint"));
  const Outcome fresh = run({"rays", "plate", "--resume", "--out", folder / "a.csv"});
  EXPECT_EQ(fresh.status, 0);
  EXPECT_THAT(fresh.err, HasSubstr("so the job starts afresh"));
}

TEST(ResumingFlags, AFileInTheCheckpointsPlaceIsNeverLost) {
  const Folder folder;
  const std::string notes = folder.add("a.csv.checkpoint", "my notes\n");
  EXPECT_THAT(run({"rays", "plate", "--resume", "--out", folder / "a.csv"}).err, HasSubstr("this is not a checkpoint"));
  EXPECT_EQ(run({"rays", "plate", "--out", folder / "a.csv"}).status, 0);
  EXPECT_EQ(read_file(notes + ".old"), "my notes\n");
}

TEST(CheckpointFile, DamageCostsOnlyTheRecordsFromThereOn) {
  const Folder folder;
  const SpreadJob::Facts facts{.tasks = 9, .task_bytes = 2};
  const JobIdentity identity{{"files", "abc"}, {"name", "caf\xe9"}};
  const auto records_then_add = [&](Tasks tasks, std::string_view results) {
    Checkpoint checkpoint(folder / "c", identity, facts);
    std::string found;
    checkpoint.open_to_resume();
    checkpoint.read([&](Tasks each, std::string_view bytes) { found += std::to_string(each.first).append(bytes); });
    checkpoint.add(tasks, results);
    return found;
  };
  EXPECT_EQ(records_then_add({4, 2}, "aabb"), "");
  const std::size_t first_end = read_file(folder / "c").size();
  EXPECT_EQ(records_then_add({0, 1}, "cc"), "4aabb");
  const std::string whole = read_file(folder / "c");
  for (std::size_t place = first_end; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 1;
    for (const std::string& damaged : {whole.substr(0, place), changed}) {
      static_cast<void>(folder.add("c", damaged));
      ASSERT_EQ(records_then_add({8, 1}, "dd"), "4aabb") << place;
      ASSERT_EQ(records_then_add({7, 1}, "ee"), "4aabb8dd") << place;
    }
  }
  EXPECT_THAT([&] { Checkpoint(folder / "c", {{"files", "abd"}}, facts).open_to_resume(); },
              refuses_with("other input files"));
}

TEST(ChoosingACard, NumbersThoseThatAreVisible) {
  const auto with = [](const char* visible, const char* number) {
    return Process({"env", std::string("CUDA_VISIBLE_DEVICES=") + visible, program_path(), "rays", "plate", "--impl",
                    "cpu", "--gpu", number})
        .wait();
  };
  EXPECT_EQ(with("5,7", "1").status, 0);
  EXPECT_THAT(with("5,7", "2").err, HasSubstr("--gpu 2: there is no such GPU; give 0 to 1"));
  EXPECT_THAT(with("-1", "0").err, HasSubstr("no NVIDIA GPU was found"));
  EXPECT_EQ(with("", "0").status, 3);
}

TEST(ChoosingAGpu, AutoLeavesAQuickJobToTheCpu) {
  const auto chosen = [](const Arguments& job) {
    return Json::parse(Process(Arguments{program_path()} + job + Arguments{"--json"}).wait().out).at("impl");
  };
  if (!gpu::probe().device) {
    skip_or_fail("gpu", "there is no GPU");
    return;
  }
  const Arguments board{"life", "--size", "4096x4096", "--steps"};
  EXPECT_EQ(chosen(board + Arguments{"10"}), "cpu");
  EXPECT_EQ(chosen(board + Arguments{"10", "--on", "gpu"}), "tuned");
  EXPECT_EQ(chosen(board + Arguments{"10", "--gpu", "0"}), "tuned");
  EXPECT_EQ(chosen(board + Arguments{"1000000"}), "tuned");
  EXPECT_EQ(chosen({"genes", "builtin:toggle", "--time", "50", "--runs", "1000", "--on", "gpu"}), "resident");
}

}  // namespace
}  // namespace warpscope::test
