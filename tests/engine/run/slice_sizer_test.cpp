#include "engine/run/slice_sizer.hpp"

#include <gtest/gtest.h>

namespace warpscope::test {
namespace {

// A run that goes by whole rows of 1,000 items, on a made-up clock.
struct RowRun {
  double overhead = 0;
  double seconds_a_row = 1e-5;
  bool rounds_up = false;
  SliceSizer sizer;

  // Takes `count` slices, and returns how long the last one lasted.
  double take_slices(int count) {
    constexpr double wanted = 0.002;
    double lasted = 0;
    for (int i = 0; i < count; ++i) {
      const std::int64_t rows = std::max<std::int64_t>(sizer.items_for(wanted) / 1000 + (rounds_up ? 1 : 0), 1);
      lasted = overhead + seconds_a_row * static_cast<double>(rows);
      sizer.record(wanted, 1000 * rows, lasted);
    }
    return lasted;
  }
};

TEST(SliceSizing, SlicesSettleAtTheWantedTimeHoweverTheRunRounds) {
  for (const bool rounds_up : {false, true})
    EXPECT_NEAR((RowRun{.overhead = 2e-5, .rounds_up = rounds_up}.take_slices(1000)), 0.002, 0.0001);
}

TEST(SliceSizing, SlicesOutgrowALargeOverhead) {
  RowRun run{.overhead = 0.012};
  EXPECT_NEAR(run.take_slices(30), 0.03, 0.002);
}

TEST(SliceSizing, SlicesFollowAnOverheadThatComesAndGoes) {
  RowRun run{.overhead = 2e-5};
  run.take_slices(30);
  run.overhead = 0.012;
  EXPECT_NEAR(run.take_slices(30), 0.03, 0.002);
  run.overhead = 2e-5;
  EXPECT_NEAR(run.take_slices(100), 0.002, 0.0005);
}

TEST(SliceSizing, ASlowRowGoesAlone) { EXPECT_EQ((RowRun{.seconds_a_row = 0.03}.take_slices(30)), 0.03); }

}  // namespace
}  // namespace warpscope::test
