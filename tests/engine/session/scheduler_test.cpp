// Tests the scheduler on a simulated clock: a step takes whatever time the test says, and no real time.

#include "engine/session/scheduler.hpp"

#include "engine/model/base_run.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;

// A run whose state is one number, to which each step adds one. A step has `parts` items, and each advances the clock.
class CountingRun final : public BaseRun<Problem> {
 public:
  static constexpr std::int64_t parts = 100;

  // The next run to advance is held up by `delay`, which is then over.
  CountingRun(std::shared_ptr<const Problem> problem, Context& context, double& now, double& delay, double step_seconds)
      : BaseRun(std::move(problem), {}, context, Where::host), now_(now), delay_(delay), step_seconds_(step_seconds) {}

  Progress advance(std::int64_t target, std::int64_t max_items) override {
    const std::int64_t items = std::min(std::max<std::int64_t>(max_items, 1),
                                        std::min<std::int64_t>(target - step(), 1 << 20) * parts - done_);
    now_ += std::exchange(delay_, 0) + step_seconds_ * static_cast<double>(items) / parts;
    const std::int64_t steps = (done_ + items) / parts;
    done_ = (done_ + items) % parts;
    count_ += static_cast<double>(steps);
    complete_steps(steps);
    return {items};
  }
  WorkTime time(const std::function<void()>& work, Context& /*context*/) override {
    const double start = now_;
    work();
    return {now_ - start, now_ - start};
  }

  [[nodiscard]] Region bounds(std::size_t /*field*/) const override { return {0, 0, 1, 1}; }
  [[nodiscard]] Band read(std::size_t /*field*/, const Region& region, Scratch& /*scratch*/) const override {
    return {Where::host, ElementType::f64(), region, reinterpret_cast<const std::byte*>(&count_), sizeof count_};
  }
  void write(std::size_t /*field*/, const Band& band) override { count_ = *band.row<double>(0); }
  bool retune(std::shared_ptr<const Problem> /*problem*/, const Values& /*knobs*/) override { return true; }
  [[nodiscard]] Decomposition decomposition() const override { return {}; }

 private:
  void drop_partial_step() override { done_ = 0; }

  double& now_;
  double& delay_;
  double step_seconds_;
  double count_ = 0;
  std::int64_t done_ = 0;
};

class CountingWorkload final : public Workload {
 public:
  explicit CountingWorkload(const Stepping& stepping) : Workload({.stepping = &stepping}) {}

  [[nodiscard]] std::shared_ptr<const Problem> prepare(const Values& values, std::stop_token /*stop*/) const override {
    auto problem = std::make_shared<Problem>();
    problem->fields = {{"count", ElementType::f64()}};
    problem->items_per_step = CountingRun::parts;
    if (values.has("steps")) problem->last_step = values.integer("steps");
    return problem;
  }
  void paint(const Run& /*run*/, const View& /*view*/, const Canvas& /*canvas*/, Context& /*context*/) const override {}
  [[nodiscard]] Json report(const Problem& /*problem*/, const Run& /*run*/, Context& /*context*/) const override {
    return {};
  }
};

// A pane for each of `step_seconds`.
struct ScheduledPanes {
  ScheduledPanes(const Stepping& stepping, const std::vector<double>& step_seconds, const Values& values = {})
      : workload(stepping) {
    std::vector<Candidate> candidates;
    for (const double seconds : step_seconds) {
      Implementation& implementation = implementations.emplace_back();
      implementation.memory_bytes = [](const Problem&) { return 0.0; };
      implementation.start = [this, seconds](std::shared_ptr<const Problem> problem, const Values&, Context& on) {
        return std::make_unique<CountingRun>(std::move(problem), on, now, delay, seconds);
      };
      candidates.push_back({&implementation});
    }
    std::ignore = panes.replace(workload.prepare(values, {}), candidates);
  }

  void run_frames(int count) {
    for (int frame = 0; frame < count; ++frame) {
      while (scheduler.has_work()) scheduler.work();
      scheduler.note_picture();
    }
  }

  double now = 0;
  double delay = 0;
  CountingWorkload workload;
  std::list<Implementation> implementations;
  Context context{gpu::Probe{}};
  PaneSet panes{workload, context, [this] { return now; }};
  Scheduler scheduler{panes, [this] { return now; }};
};

TEST(Scheduling, ARunningSessionDoesOneRoundForEachPicture) {
  ScheduledPanes two(evolving(), {1e-4, 1e-3});
  two.scheduler.set_running(true);
  two.run_frames(5);
  EXPECT_THAT(two.panes.steps(), ElementsAre(5, 5));
}

TEST(Scheduling, DrawingThatDelaysEachRoundDoesNotMakeOnePaneSeemSlow) {
  ScheduledPanes four(evolving(), {1e-4, 1e-4, 1e-4, 1e-4});
  four.scheduler.set_running(true);
  for (int frame = 0; frame < 20; ++frame) {
    four.delay = 5e-4;
    four.run_frames(1);
  }
  for (const Pane& pane : four.panes) EXPECT_NEAR(pane.runner.seconds_per_step().value_or(0), 1e-4, 1e-9);
}

TEST(Scheduling, ARoundDoesFewerStepsRatherThanFreezeThePicture) {
  ScheduledPanes two(evolving(), {0.001, 0.011});
  two.scheduler.set_pace({.steps_per_frame = 1000});
  two.scheduler.set_running(true);
  two.run_frames(1);
  EXPECT_THAT(two.panes.steps(), ElementsAre(1, 1)) << "nothing has been timed yet";
  two.run_frames(10);
  EXPECT_THAT(two.panes.steps(), ElementsAre(41, 41)) << "four steps of 12 ms fit in 50 ms";
}

TEST(Scheduling, WithEqualTimeEachPaneAdvancesAtItsOwnSpeed) {
  ScheduledPanes two(evolving(), {1e-4, 4e-3});
  two.scheduler.set_pace({.mode = Pace::Mode::equal_time, .seconds_per_frame = 1e-3});
  two.scheduler.set_running(true);
  two.run_frames(400);
  EXPECT_NEAR(static_cast<double>(two.panes.steps()[0]), 4000, 20);
  EXPECT_NEAR(static_cast<double>(two.panes.steps()[1]), 100, 1);
}

TEST(Scheduling, ASlowPaneHoldsACommandUpForATenthOfASecondAndThenTakesTheLeadersState) {
  ScheduledPanes two(evolving(), {1e-4, 1});
  two.scheduler.step(1);
  two.scheduler.work();
  two.scheduler.finish_round();
  EXPECT_NEAR(two.now, 0.1, 0.03);
  EXPECT_THAT(two.panes.steps(), ElementsAre(1, 1));
  two.scheduler.settle();
  EXPECT_EQ(two.panes[1].difference.value_or(Difference{-1}).count, 0);
}

TEST(Scheduling, ASlowOneShotPaneComputesItsOwnResultInstead) {
  ScheduledPanes two(one_shot(), {1, 1e-4}, {{"steps", 3}});
  two.scheduler.step(1);
  two.scheduler.work();
  two.scheduler.finish_round();
  EXPECT_THAT(two.panes.steps(), ElementsAre(0, 1)) << "the fast one has had its turns";
  two.scheduler.settle();
  two.run_frames(1);
  EXPECT_THAT(two.panes.steps(), ElementsAre(1, 1));
  EXPECT_GT(two.now, 0.99);
}

TEST(Scheduling, TheLastStepPausesAnEvolvingRunAndEndsAOneShotRun) {
  ScheduledPanes evolves(evolving(), {1e-4}, {{"steps", 3}});
  ScheduledPanes ends(one_shot(), {1e-4}, {{"steps", 3}});
  for (ScheduledPanes* each : {&evolves, &ends}) {
    each->scheduler.set_running(true);
    each->run_frames(10);
    EXPECT_THAT(each->panes.steps(), ElementsAre(3));
  }
  EXPECT_FALSE(evolves.scheduler.running());
  EXPECT_TRUE(ends.scheduler.running());
  for (ScheduledPanes* each : {&evolves, &ends}) {
    each->scheduler.step(2);
    each->run_frames(1);
  }
  EXPECT_THAT(evolves.panes.steps(), ElementsAre(5));
  EXPECT_THAT(ends.panes.steps(), ElementsAre(3));
}

}  // namespace
}  // namespace warpscope::test
