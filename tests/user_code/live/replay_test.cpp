// Counts and replays a user's code, which runs in a worker: on the card, or in the simulator.

#include "engine/model/availability.hpp"
#include "engine/model/teaching.hpp"
#include "engine/run/verify.hpp"
#include "engine/warps/touches.hpp"
#include "engine/warps/twin.hpp"
#include "gpu/simulated/errors.hpp"
#include "support/user_kernels.hpp"
#include "user_code/compile/glue.hpp"
#include "user_code/live/user_implementation.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::test::user_replay_tests {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

class UserReplay : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam() && !context.has_gpu()) skip_or_fail("gpu", context.probe().problem);
  }

  // Runs the text in `pane` for one step of the contract's small problem.
  void run(const std::string& name, const std::string& text, const Values& settings = {}) {
    workload = &workload_called(name);
    const user_code::Contract& contract = contract_called(name);
    const user_code::Build built = user_code::build(contract, {"own.cu", text}, context.probe());
    ASSERT_FALSE(built.failed()) << built.messages.front().text;
    using Machine = user_code::Worker::Machine;
    const auto worker = std::make_shared<user_code::Worker>(GetParam() ? Machine::card : Machine::simulator);
    worker->load(built, 20);
    pane.reset();
    channel->connect(worker);
    own = user_code::user_implementation(contract, channel, "own");
    problem = workload->prepare(settings == Values{} ? contract.simulated_settings : settings, {});
    pane = std::make_unique<Runner>(*workload, Candidate{&own}, problem, context);
    pane->rewind();
    pane->advance_to(problem->first_step + 1);
    ASSERT_EQ(channel->failure(), "");
  }

  [[nodiscard]] Twin twin() { return {*workload, *pane, problem, 1, context}; }

  void expect_right_after_another_step() {
    pane->advance_to(std::min(pane->step() + 1, problem->last_step.value_or(pane->step() + 1)));
    Runner trusted(*workload, {&workload->reference()}, problem, context);
    trusted.rewind();
    trusted.advance_to(pane->step());
    EXPECT_EQ(channel->failure(), "");
    EXPECT_EQ(disagreement(*workload, trusted, *pane, context), "");
  }

  const Values board{{"size", Size{128, 64}}};
  Context context{GetParam() ? gpu::probe() : simulated_probe()};
  const Workload* workload = nullptr;
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<user_code::Channel> channel = std::make_shared<user_code::Channel>();
  Implementation own;
  std::unique_ptr<Runner> pane;
};
INSTANTIATE_TEST_SUITE_P(, UserReplay, ::testing::Bool(),
                         [](const auto& each) { return each.param ? "Gpu" : "Simulator"; });

TEST_P(UserReplay, ACopyOfATeachingKernelHasItsCountsAndItsWarps) {
  const Workload& life = workload_called("life");
  const std::string text = as_users_kernel(life, life.implementation("shared"));
  ASSERT_NO_FATAL_FAILURE(run("life", text, board));
  Runner original(life, {&life.implementation("shared")}, problem, context);
  original.rewind();
  original.advance_to(1);
  Twin of_original(life, original, problem, 1, context);
  Twin of_copy = twin();

  const simulator::Counters counted = of_copy.counts()->total();
  EXPECT_EQ(counted.global_requests(), of_original.counts()->total().global_requests());
  EXPECT_EQ(counted.global_sectors(), of_original.counts()->total().global_sectors());
  EXPECT_EQ(counted.shared_requests, of_original.counts()->total().shared_requests);

  const WarpReplay expected = of_original.replay({.item = {68, 41}});
  const WarpReplay replay = of_copy.replay({.item = {68, 41}});
  EXPECT_EQ(replay.block_index, expected.block_index);
  EXPECT_EQ(replay.warp, expected.warp);
  EXPECT_EQ(replay.lane_items, expected.lane_items);
  EXPECT_EQ(replay.owner.value_or(Owner{}).block_part, (Region{64, 40, 64, 4}));
  EXPECT_EQ(replay.users_source, text);
  ASSERT_EQ(replay.steps.size(), expected.steps.size());
  for (std::size_t index = 0; index < replay.steps.size(); ++index) {
    const simulator::Step& step = replay.steps[index];
    EXPECT_EQ(step.values, expected.steps[index].values) << index;
    EXPECT_EQ(items_touched(replay, step), items_touched(expected, expected.steps[index])) << index;
    EXPECT_EQ(replay.lines.at(step.line).file, user_code::user_part);
    EXPECT_EQ(replay.lines.at(step.line).line, expected.lines.at(expected.steps[index].line).line);
  }
  EXPECT_EQ(replay.array_of(replay.steps.front())->name, "in");
  EXPECT_EQ(replay.array_of(replay.steps.back())->name, "out");
  expect_right_after_another_step();
}

TEST_P(UserReplay, EveryWorkloadsStarterIsReplayedAtTheChosenItem) {
  for (const char* name : {"life", "stack", "genes", "nearest", "rays"}) {
    SCOPED_TRACE(name);
    ASSERT_NO_FATAL_FAILURE(run(name, changed_example(name, "starter")));
    EXPECT_EQ(pane->counts() != nullptr, !GetParam());
    const Region items = pane->run().decomposition().items;
    const Point item{items.width * 5 / 9, items.height * 5 / 9};
    const WarpReplay replay = twin().replay({.item = item});
    EXPECT_GT(replay.block_index, 0);
    EXPECT_THAT(replay.lane_items, Contains(item));
    ASSERT_FALSE(replay.steps.empty());
    EXPECT_THAT(items_touched(replay, replay.steps.back()), Contains(Region{item.x, item.y, 1, 1}));
    expect_right_after_another_step();
  }
}

TEST_P(UserReplay, EachKernelOfHostCodeSeesWhatTheEarlierOnesLeft) {
  ASSERT_NO_FATAL_FAILURE(run("life", R"(
    #include <thrust/device_ptr.h>
    #include <thrust/fill.h>
    __global__ void use(const int* numbers, unsigned char* out) { out[threadIdx.x] = numbers[threadIdx.x] == 0; }
    void launch_life_step(const unsigned char*, unsigned char* out, int, int, size_t, bool, unsigned, unsigned) {
      int* numbers = nullptr;
      cudaMalloc(&numbers, 32 * sizeof(int));
      thrust::fill_n(thrust::device_pointer_cast(numbers), 32, 77);
      use<<<1, 32>>>(numbers, out);
      cudaFree(numbers);
    })",
                              board));
  Twin both = twin();
  ASSERT_EQ(both.counts()->kernels.size(), 2);
  EXPECT_EQ(both.counts()->kernels.front().total.global_store_sectors, 4);
  EXPECT_THAT(both.replay({.kernel = "use"}).steps.at(0).values, ::testing::Each(77));
  EXPECT_THAT(both.replay({.kernel = both.counts()->kernels.front().name}).steps.at(0).values, ::testing::Each(77));
}

TEST_P(UserReplay, CodeThatCannotBeReplayedSaysWhyAndRunsOn) {
  const Workload& life = workload_called("life");
  std::string text = "__constant__ int unused;\n" + as_users_kernel(life, life.implementation("global"));
  text.insert(text.rfind("  step_life("), "  cudaMemcpyToSymbol(unused, &width, sizeof width);\n");
  ASSERT_NO_FATAL_FAILURE(run("life", text, board));
  EXPECT_THAT([&] { twin().counts(); }, ::testing::ThrowsMessage<gpu::CannotSimulate>(HasSubstr("Program tab")));
  expect_right_after_another_step();
}

}  // namespace
}  // namespace warpscope::test::user_replay_tests
