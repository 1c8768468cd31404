// Tests the engine's thread, with the test's thread acting as the window. These tests matter most under
// ThreadSanitizer.

#include "engine/session/engine.hpp"

#include <condition_variable>

#include "engine/session/racer.hpp"
#include "support/fixtures.hpp"
#include "support/life_boards.hpp"

namespace warpscope::test {
namespace {

class EngineThread : public ::testing::Test {
 protected:
  // Sleeps as the window does: until the engine has news.
  [[nodiscard]] bool eventually(const std::function<bool()>& condition) {
    for (std::unique_lock lock(mutex_);; lock.lock()) {
      const std::int64_t seen = wakes_;
      lock.unlock();
      if (condition()) return true;
      lock.lock();
      if (!woken_.wait_for(lock, std::chrono::minutes(1), [&] { return wakes_ != seen; })) return false;
      lock.unlock();
    }
  }

  [[nodiscard]] bool open(std::int64_t side) {
    engine.open({{"size", Size{side, side}}, {"soup", 0.4}});
    return eventually([&] { return engine.snapshot()->bounds.width == side; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable woken_;
  std::int64_t wakes_ = 0;

 protected:
  static constexpr int picture_side = 32;
  const Memory pixels{Where::host, std::int64_t{4} * picture_side* picture_side};
  Racer racer;
  Engine engine{life_workload(), gpu::Probe{}, [this] {
                  const std::scoped_lock lock(mutex_);
                  ++wakes_;
                  woken_.notify_one();
                }};
};

TEST_F(EngineThread, CommandsAndPicturesGetThroughWhileItRuns) {
  ASSERT_TRUE(open(64));
  engine.post([](Session& session) { session.set_running(true); });
  for (int frame = 0; frame < 40; ++frame) {
    engine.post_latest(
        "rule", [frame](Session& session) { session.change({{"rule", frame % 2 == 0 ? "B3/S23" : "B36/S23"}}); });
    engine.request_pictures({.size = {picture_side, picture_side}},
                            {{Where::host, pixels.data(), picture_side, picture_side}});
    ASSERT_TRUE(eventually([&] { return !engine.painting(); }));
    EXPECT_EQ(*pixels.data<Pixel>() >> 24, 255) << "a picture is opaque";
    *pixels.data<Pixel>() = 0;
  }
  engine.post([](Session& session) { session.step(3); });
  ASSERT_TRUE(eventually([&] { return !engine.snapshot()->running && !engine.snapshot()->working; }));
  const auto snapshot = engine.snapshot();
  EXPECT_EQ(snapshot->problem->settings.text("rule"), "B36/S23");
  EXPECT_GE(snapshot->panes.front().step, 3);
  EXPECT_EQ(snapshot->panes.back().difference.value_or(Difference{-1}).count, 0);
  EXPECT_FALSE(engine.take_notice());
}

TEST_F(EngineThread, OnlyTheLastOfSeveralOpeningsLoads) {
  for (const std::int64_t side : {300, 200, 100}) engine.open({{"size", Size{side, side}}});
  ASSERT_TRUE(open(48));
  engine.post([](Session& /*session*/) {}, "done");
  ASSERT_TRUE(eventually([&] { return engine.take_notice().has_value(); }));
  EXPECT_EQ(engine.snapshot()->bounds.width, 48);
}

TEST_F(EngineThread, ARaceTakesTurnsWithFramesAndEndsWithEveryResult) {
  ASSERT_TRUE(open(64));
  engine.post(racer.begin({}));
  while (racer.status().racing) {
    const GpuLock::Guard frame = racer.gpu_lock().lock_for_drawing();
    racer.gpu_lock().end_frame();
    std::this_thread::yield();
  }
  const std::vector<RaceResult> results = racer.status().report->measurements.at(0).results;
  EXPECT_THAT(results, ::testing::SizeIs(4));
  EXPECT_THAT(results, ::testing::Each(::testing::Property(&RaceResult::timed, true)));
}

}  // namespace
}  // namespace warpscope::test
