#include <cuda_runtime_api.h>

#include <iostream>
#include <ranges>
#include <set>

#include "core/out_of_memory.hpp"
#include "core/stopwatch.hpp"
#include "engine/model/availability.hpp"
#include "engine/race/race.hpp"
#include "engine/session/session.hpp"
#include "gpu/launch_watch.hpp"
#include "support/fixtures.hpp"
#include "support/gpu_faults.hpp"
#include "support/heap.hpp"
#include "support/sessions.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

// Times each kernel by itself. A kernel's first launch also loads it, and does not count.
class LongestLaunch {
 public:
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  void after(const gpu::Operation& operation) {
    if (operation.kind != gpu::Operation::Kind::kernel || loaded_.insert(operation.kernel).second) return;
    cudaEventRecord(end_.get(), operation.stream);
    seconds_ = std::max(seconds_, end_.seconds_since(start_));
  }

  double seconds_ = 0;
  std::set<const void*> loaded_;
  gpu::Event start_{gpu::Event::Purpose::timing};
  gpu::Event end_{gpu::Event::Purpose::timing};
  gpu::LaunchWatch watch_{[this](const gpu::Operation& operation) { cudaEventRecord(start_.get(), operation.stream); },
                          [this](const gpu::Operation& operation) { after(operation); }};
};

// The test's parameter is the index of a workload.
class FaultsGpu : public ::testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    if (!context.has_gpu()) skip_or_fail("gpu", context.probe().problem);
  }

  [[nodiscard]] const Workload& workload() const { return *workloads.at(GetParam()); }

  [[nodiscard]] std::shared_ptr<const Problem> small_problem() const {
    const auto opening = workload().prepare(workload().jobs().presets(Where::host).front().values, {});
    return workload().prepare(workload().jobs().small_like(*opening), {});
  }

  [[nodiscard]] std::vector<Candidate> on_gpu(const Problem& problem) const {
    std::vector<Candidate> candidates;
    for (const Implementation* implementation : runnable(workload(), problem, context.probe())) {
      if (implementation->where == Where::device) candidates.push_back({implementation});
    }
    return candidates;
  }

  WorkloadList workloads = all_workloads();
  Context context{gpu::probe()};
};

INSTANTIATE_TEST_SUITE_P(, FaultsGpu, ::testing::Range<std::size_t>(0, all_workloads().size()),
                         [](const auto& each) { return all_workloads()[each.param]->about().name; });

void step_and_paint(Session& session) {
  session.step(1);
  finish(session);
  View view{.size = {64, 48}};
  view.fit(session.snapshot().bounds);
  Canvas canvas{.width = 64, .height = 48, .line_count = session.workload().line_count(view)};
  const Memory memory(Where::host, canvas.bytes());
  canvas.memory = memory.data();
  session.paint(view, {&canvas, 1});
}

TEST_P(FaultsGpu, PanesSurviveRunningOutOfMemoryAtEachAllocation) {
  const auto problem = small_problem();
  const std::int64_t held = gpu_resources_held();
  std::int64_t allowed = 0;
  for (bool refused = true; refused; ++allowed) {
    SCOPED_TRACE(allowed);
    Session session(workload(), context);
    session.load(problem);
    context.release_scratch();
    {
      const FullCard card(allowed);
      try {
        session.load(problem);
        session.set_pane(0, on_gpu(*problem).front());
        if (workload().about().name == "rays") session.change({{"phi", "0:90:1"}});  // its results need more room
        step_and_paint(session);
      } catch (const OutOfMemory& error) {
        EXPECT_THAT(error.what(), ::testing::HasSubstr("free"));
      }
      refused = card.has_refused();
    }
    session.reset();
    step_and_paint(session);
    const Snapshot snapshot = session.snapshot();
    ASSERT_GT(snapshot.panes.size(), 1);
    for (const PaneStatus& pane : snapshot.panes | std::views::drop(1))
      EXPECT_EQ(pane.difference.value_or(Difference{.count = -1}).count, 0);
  }
  EXPECT_GT(allowed, 4);
  context.release_scratch();
  EXPECT_EQ(gpu_resources_held(), held);
}

TEST_P(FaultsGpu, ARaceGoesOnPastThoseThatRunOutOfMemory) {
  const auto problem = small_problem();
  std::vector<Candidate> candidates = on_gpu(*problem);
  candidates.push_back({&workload().implementation("cpu")});
  for (const std::int64_t allowed : {0, 3, 12, 30}) {
    context.release_scratch();
    const FullCard card(allowed);
    Measurement measurement;
    race(workload(), problem, candidates, {.sample_seconds = 1e-3, .sampling_seconds = 0}, context, measurement);
    ASSERT_EQ(measurement.results.size(), candidates.size());
    for (const RaceResult& result : measurement.results) {
      EXPECT_NE(result.outcome, RaceResult::Outcome::wrong) << result.note;
      EXPECT_TRUE(result.timed() || result.note.find("would fit") != std::string::npos ||
                  result.note.find("smaller size") != std::string::npos)
          << result.implementation << ": " << result.note;
    }
    EXPECT_TRUE(measurement.results.back().timed()) << measurement.results.back().note;
  }
}

// A desktop's watchdog kills a kernel after a few seconds. The tests of this limit need the GPU to themselves.
constexpr double longest_launch_allowed = 0.1;

TEST_P(FaultsGpu, LaunchesAreShortOnLargeJobs) {
  std::vector<Job> jobs = workload().jobs().bench(Where::device);
  if (workload().about().name == "genes") {
    jobs.push_back(
        {"long steps", {{"network", "builtin:teams"}, {"runs", std::int64_t{50'000}}, {"interval", "10000"}}});
    for (const std::int64_t genes : {200, 2400}) {
      jobs.push_back(
          {std::to_string(genes) + " genes, whose levels fit in shared memory",
           {{"network", "builtin:random"}, {"genes", genes}, {"runs", std::int64_t{4096}}, {"interval", "20"}}});
    }
    jobs.push_back({"many runs of a large network",
                    {{"network", "builtin:random"}, {"genes", std::int64_t{1 << 18}}, {"runs", std::int64_t{64}}}});
  }
  for (const Job& job : jobs) {
    const auto problem = workload().prepare(job.values, {});
    for (const Candidate& candidate : on_gpu(*problem)) {
      const LongestLaunch longest;
      Runner runner(workload(), candidate, problem, context);
      for (int pass = 0; pass < 2; ++pass) {
        runner.rewind();
        const std::int64_t target = problem->last_step.value_or(1'000'000);
        for (double spent = 0; spent < 0.1 && runner.step() < target;) {
          const Runner::Slice slice = runner.advance(target, 0.03);
          if (!slice.waiting) spent += slice.seconds;
        }
        std::ignore = runner.picture();
      }
      std::cout << job.name << ", " << candidate.implementation->name << ": " << 1e3 * longest.seconds() << " ms\n";
      EXPECT_GT(longest.seconds(), 0);
      EXPECT_LT(longest.seconds(), longest_launch_allowed);
    }
  }
}

TEST(RacesGpu, LaunchesAreShortThoughASampleIsLong) {
  Context context{gpu::probe()};
  if (!context.has_gpu()) {
    skip_or_fail("gpu", context.probe().problem);
    return;
  }
  const auto genes = all_workloads().at(3);
  const auto problem = genes->prepare(
      {{"network", "builtin:teams"}, {"runs", std::int64_t{1'000'000}}, {"time", 50.0}, {"interval", "50"}}, {});
  const LongestLaunch longest;
  Measurement measurement;
  race(*genes, problem, {{&genes->implementation("resident")}}, {.longest_sample_seconds = 60}, context, measurement);
  std::cout << "a sample of " << 1e3 * measurement.results.at(0).median_seconds << " ms: " << 1e3 * longest.seconds()
            << " ms\n";
  EXPECT_TRUE(measurement.results.at(0).timed());
  EXPECT_LT(longest.seconds(), longest_launch_allowed);
}

TEST(GenesGpu, AStepOfSeveralLaunchesAgreesWithTheReference) {
  if (const gpu::Probe probe = gpu::probe(); !probe.device) {
    skip_or_fail("gpu", probe.problem);
    return;
  }
  const Folder folder;
  // An oscillator, so that a launch too many or too few would show in its phase.
  const auto level = [&](const char* name) {
    const Outcome outcome = run({"genes", "builtin:repressilator", "--set", "r=8,k=1", "--time", "201", "--interval",
                                 "201", "--impl", name, "--out", folder / "a.csv"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const std::string table = read_file(folder / "a.csv");
    return std::stod(table.substr(table.rfind(',') + 1));
  };
  for (const char* name : {"resident", "tuned"}) EXPECT_NEAR(level(name), level("reference"), 5e-3) << name;
}

using Switching = OnHostAndDevice;
ON_HOST_AND_DEVICE(Switching);

TEST_P(Switching, AThousandTimesLeaksNothing) {
  for (const auto& entry : all_workloads()) {
    const Workload& workload = *entry;
    const auto problem = workload.prepare(workload.jobs().verify().front().values, {});
    const auto implementations = runnable(workload, *problem, context.probe());
    Session session(workload, context);
    session.load(problem);
    const auto lap = [&](std::size_t turns) {
      while (turns-- > 0) {
        session.set_pane(0, {implementations[turns % implementations.size()]});
        session.reset();
        step_and_paint(session);
      }
      session.load(problem);  // which drops what was kept for undo
    };
    lap(50);
    const std::int64_t heap = heap_bytes();
    const std::int64_t held = gpu_resources_held();
    lap(1000);
    EXPECT_LT(heap_bytes() - heap, where() == Where::host ? 64 << 10 : 1 << 20) << workload.about().name;
    EXPECT_EQ(gpu_resources_held(), held) << workload.about().name;
  }
}

TEST(Shortage, SaysHowMuchOfTheJobWouldFit) {
  const Outcome outcome = run({"life", "--size", "2000000000x2000000000", "--steps", "1", "--impl", "reference"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("is free; choose a smaller size, up to [0-9.e-]+% of this one"));
}

}  // namespace
}  // namespace warpscope::test
