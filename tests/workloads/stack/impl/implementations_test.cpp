#include <bit>
#include <numeric>

#include "core/random.hpp"
#include "engine/compare/compare.hpp"
#include "engine/model/availability.hpp"
#include "workloads/stack/arrays.hpp"
#include "workloads/stack/impl/tuned.hpp"
#include "workloads/stack/model/inspected_column.hpp"
#include "workloads/stack/paint/look.hpp"
#include "workloads/stack/runs/transfer_pipeline.hpp"

namespace warpscope::test {
namespace {

using namespace stack;
using ::testing::ElementsAre;

Values awkward(Size size, std::int64_t depth, const std::string& operation, const std::string& type = "float32",
               std::int64_t axis = 0) {
  return {{"generate", "awkward"}, {"size", size}, {"depth", depth}, {"op", operation}, {"type", type}, {"axis", axis}};
}

// A network that sorts every list of zeros and ones sorts everything.
TEST(StackNetwork, SortsAllListsOfZerosAndOnes) {
  for (int count = 1; count <= 12; ++count) {
    for (unsigned list = 0; list < 1U << count; ++list) {
      std::vector<unsigned> keys(count);
      for (int i = 0; i < count; ++i) keys[i] = list >> i & 1;
      for_each_layer(count, [&](Layer layer) {
        for (int i = 0; i < layer.comparators(count); ++i)
          put_in_order(keys.at(layer.low(i)), keys.at(layer.low(i) + layer.distance));
      });
      ASSERT_TRUE(std::ranges::is_sorted(keys)) << list << " of " << count;
    }
  }
  const auto comparators_to_sort = [](int count) {
    int total = 0;
    for_each_layer(count, [&](Layer layer) { total += layer.comparators(count); });
    return total;
  };
  EXPECT_EQ(comparators_to_sort(5), 9);
  EXPECT_EQ(comparators_to_sort(32), 191);
}

TEST(StackKeys, OrderFloatsWithEveryNanLastAndKeepTheirBits) {
  constexpr ElementType type;
  const std::vector<Key32> rising{0xff800000, 0xff7fffff, 0x80000001, 0x80000000, 0,          1,
                                  0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fffffff, 0xffffffff, 0xff800001};
  for (std::size_t i = 0; i < rising.size(); ++i) {
    const Key32 key = to_key(type, rising[i]);
    EXPECT_EQ(to_bits(type, key), rising[i]);
    EXPECT_EQ(is_nan(type, key), std::isnan(std::bit_cast<float>(rising[i])));
    EXPECT_TRUE(i == 0 || to_key(type, rising[i - 1]) < key) << i;
  }
}

TEST(StackPixelRange, BandsOfEveryLayoutHoldTheirColumnsAndGoBack) {
  for (const ColumnLayout whole :
       {ColumnLayout{1, 4}, ColumnLayout{3, 4}, ColumnLayout{20, 4}, ColumnLayout{60, 4}, ColumnLayout{20, 1}}) {
    constexpr Index pixels = 60;
    std::vector<int> array(pixels * whole.depth);
    std::iota(array.begin(), array.end(), 1);
    std::vector<int> back(array.size());
    for (Index first = 0; first < pixels;) {
      const PixelRange range = PixelRange::at(whole, first, std::min<Index>(16, pixels - first));
      std::vector<int> band(range.count * whole.depth);
      range.pack(array.data(), sizeof(int), band.data());
      for (Index i = 0; i < range.count * whole.depth; ++i) {
        const auto [column, z] = std::div(i, Index{whole.depth});
        ASSERT_EQ(band.at(range.packed().start(column) + z * range.packed().stride),
                  array.at(whole.start(first + column) + z * whole.stride));
      }
      range.unpack(band.data(), sizeof(int), back.data());
      first += range.count;
    }
    EXPECT_EQ(back, array);
  }
}

TEST(StackTuned, PlansFitTheDepthAndTheirKernelsCompile) {
  const Values knobs = Values().with_defaults(StackWorkload().implementation("tuned").knobs);
  const TunedPlan shallow({}, {1000, 5}, Operation::Kind::sort, knobs);
  EXPECT_THAT((std::array{shallow.lanes, shallow.held, shallow.width}), ElementsAre(1, 5, 4));
  EXPECT_EQ(TunedPlan({}, {1001, 5}, Operation::Kind::sort, knobs).width, 1);
  const TunedPlan deep({}, {1, 100}, Operation::Kind::median, knobs);
  EXPECT_TRUE(deep.staged && deep.lanes * deep.held == 128);
  const TunedPlan robust({}, {1, 100}, Operation::Kind::robust, knobs);
  for (const TunedPlan& plan : {shallow, deep, robust}) EXPECT_FALSE(gpu::compile(plan.source(), 75).code.empty());
}

TEST(StackColumn, MarksWhatEachOperationLeavesOut) {
  const Folder folder;
  const std::string path = folder.add("a.npy", npy_of({}, {7, 1, 1}, {11, 90, NAN, 10, 13, 12, 14}));
  const auto frames_kept = [&](const char* operation) {
    const auto problem = StackWorkload().prepare({{"input", path}, {"op", operation}}, {});
    std::vector<int> frames;
    for (const InspectedColumn::Entry& entry : InspectedColumn(as_stack(*problem), 0).sorted) {
      if (entry.kept) frames.push_back(entry.z);
    }
    return frames;
  };
  EXPECT_THAT(frames_kept("median"), ElementsAre(5, 4));
  EXPECT_THAT(frames_kept("rank:5"), ElementsAre(1));
  EXPECT_THAT(frames_kept("mean"), ElementsAre(3, 0, 5, 4, 6, 1));
  EXPECT_THAT(frames_kept("trimmed:0.2"), ElementsAre(0, 5, 4, 6));
  EXPECT_THAT(frames_kept("clipped:2"), ElementsAre(3, 0, 5, 4, 6));
  EXPECT_THAT(frames_kept("robust:3"), ElementsAre(3, 0, 5, 4, 6));
  EXPECT_THAT(frames_kept("max"), ElementsAre(1));
  EXPECT_THAT(frames_kept("std"), ElementsAre(3, 0, 5, 4, 6, 1));
}

class Stack : public OnHostAndDevice {
 protected:
  using Problems = std::vector<std::shared_ptr<const Problem>>;

  // Starts compiling a kernel in the background, so that several compile at once. solve() would compile them in turn.
  void request_kernel(const Problem& problem, const Values& knobs = {}) {
    if (where() == Where::host) return;
    const StackProblem& stack = as_stack(problem);
    const Values all = knobs.with_defaults(workload.implementation("tuned").knobs);
    context.kernels().request(TunedPlan(stack.type(), stack.layout, stack.operation.kind, all).source());
  }

  // Expects the reference's result, within the tolerance that docs/stack.md promises: a fraction of each column's
  // largest magnitude, or for a sum, of Z times that.
  void expect_agreement(const Runner& tested) {
    const StackProblem& problem = as_stack(tested.problem());
    const auto again = workload.adjust(problem, problem.settings);
    const Numbers expected = result_of(solve(workload, {&workload.reference()}, again, context), context);
    const Numbers found = result_of(tested, context);
    const Numbers input = numbers_in(*problem.cube);
    const double share = problem.result_type().bytes == 8 ? 1e-12 : 1e-5;
    for (Index i = 0; i < std::ssize(expected); ++i) {
      if (found[i] == expected[i] || (std::isnan(found[i]) && std::isnan(expected[i]))) continue;
      double largest = 0;
      for (Index z = 0; z < problem.layout.depth && !problem.operation.exact(); ++z) {
        const double value = input[problem.layout.start(i) + z * problem.layout.stride];
        if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
      }
      if (problem.operation.kind == Operation::Kind::sum) largest *= problem.layout.depth;
      ASSERT_NEAR(found[i], expected[i], share * largest)
          << "at " << i << " of " << to_text(problem.settings) << " by " << tested.implementation().name << " "
          << to_text(tested.candidate().knobs);
    }
  }

  void expect_all_agree(const Problems& problems) {
    for (const auto& problem : problems) request_kernel(*problem);
    for (const auto& problem : problems) {
      for (const Implementation* implementation : implementations_of(workload)) {
        if (implementation == &workload.reference() || !refusal(*implementation, *problem, context.probe()).empty())
          continue;
        expect_agreement(solve(workload, {implementation}, problem, context));
      }
    }
  }

  StackWorkload workload;
  Folder folder;
};
ON_HOST_AND_DEVICE(Stack);

TEST_P(Stack, PassesVerify) {
  for (const Verdict& verdict : verify(workload, implementations_of(workload), context)) {
    EXPECT_GT(verdict.checks, 10) << verdict.implementation->name;
    EXPECT_THAT(verdict.failures, ::testing::IsEmpty()) << verdict.implementation->name;
  }
}

TEST_P(Stack, EveryTypeTakesEveryOperation) {
  const std::array operations{"sort",        "rank:2",   "median", "mean", "percentile:90", "trimmed:0.3",
                              "clipped:1.5", "robust:2", "min",    "max",  "sum",           "std"};
  const std::array depths{3, 6, 7, 13, 31, 40, 64, 70, 130, 300, 16};
  Problems problems;
  for (const ElementType type : all_types()) {
    for (const char* operation : operations) {
      const auto turn = std::ssize(problems);
      problems.push_back(workload.prepare(awkward({35 + turn % 5, 4}, depths.at(turn % depths.size()), operation,
                                                  name_of(type), (turn + turn / 12) % 3),
                                          {}));
    }
  }
  expect_all_agree(problems);
}

TEST_P(Stack, LongColumnsSortInBothLayouts) {
  Problems problems;
  for (const std::int64_t axis : {0, 2}) {
    for (const std::int64_t depth : {1, 511, 1025, 4096})
      problems.push_back(workload.prepare(awkward({11, 2}, depth, "sort", "float32", axis), {}));
  }
  problems.push_back(workload.prepare(awkward({11, 2}, 4000, "clipped:2", "float64"), {}));
  problems.push_back(workload.prepare(awkward({11, 2}, 1000, "robust:3"), {}));
  problems.push_back(workload.prepare(awkward({3, 2}, 5000, "median", "uint16"), {}));
  expect_all_agree(problems);
}

TEST_P(Stack, ColourKeepsItsChannelsApart) {
  Numbers numbers(std::size_t{5} * 6 * 8 * 3);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<double>(scramble(i) % 50 + 100 * (i % 3));
  const std::string path = folder.add("a.npy", npy_of({ElementType::Kind::unsigned_integer, 1}, {5, 6, 8, 3}, numbers));
  Problems problems;
  for (const std::int64_t axis : {0, 1, 2})
    problems.push_back(workload.prepare({{"input", path}, {"op", "sort"}, {"axis", axis}}, {}));
  expect_all_agree(problems);

  const auto problem = workload.prepare({{"input", path}}, {});
  EXPECT_EQ(as_stack(*problem).result_shape(), (Shape{6, 8, 3}));
  const Runner runner = solve(workload, {implementations_of(workload).back()}, problem, context);
  const Numbers result = result_of(runner, context);
  for (std::size_t i = 0; i < result.size(); ++i) EXPECT_EQ(static_cast<std::size_t>(result[i]) / 100, i % 3);

  BorrowedScratch scratch(context);
  // The field is a plane for each channel.
  const Band band = context.bring(runner.run().read(0, {5, 2 * 6 + 4, 1, 1}, scratch), Where::host, scratch);
  EXPECT_EQ(band.row<float>(0)[0], result[(4 * 8 + 5) * 3 + 2]);
  const Pixel pixel = runner.picture().at(512, 384);
  EXPECT_LT(pixel & 255, pixel >> 16 & 255);
}

TEST_P(Stack, PlanesAreStackedComparedAndShownApart) {
  const std::string path = (source_folder() / "tests/workloads/stack/saved/time_and_z.tif").string();
  Problems problems;
  for (const std::int64_t axis : {0, 1, 2})
    problems.push_back(workload.prepare({{"input", path}, {"op", axis == 1 ? "mean" : "sort"}, {"axis", axis}}, {}));
  expect_all_agree(problems);

  const Runner runner = solve(workload, {implementations_of(workload).back()}, problems.front(), context);
  View view{
      .size = {16, 12},
      .look = {{"plane", std::int64_t{1}}, {"rank", std::int64_t{2}}, {"stretch", "linear"}, {"colours", "grey"}}};
  view.fit({0, 0, 8, 6});
  BorrowedScratch scratch(context);
  const Index top = 6 * workload.shown_plane(runner.problem(), view);
  EXPECT_EQ(context.bring(runner.run().read(0, {3, top + 4, 1, 1}, scratch), Where::host, scratch).row<float>(0)[0],
            502);
  EXPECT_EQ(runner.picture(view).at(8, 6), to_pixel({0.5, 0.5, 0.5}));
}

TEST_P(Stack, SlicesAndChangesOfOperationGiveTheSameResult) {
  for (const std::int64_t axis : {0, 1, 2}) {
    const auto sorting = workload.prepare(awkward({52, 5}, 6, "sort", "float32", axis), {});
    const auto median = workload.adjust(*sorting, awkward({52, 5}, 6, "median", "float32", axis));
    for (const Implementation* implementation : implementations_of(workload)) {
      Runner runner = solve(workload, {implementation}, median, context);
      for (const auto& problem : {sorting, median}) {
        runner.retune(problem, {});
        int slices = 0;
        while (runner.step() == 0) slices += runner.advance_items(1, 1).items > 0 ? 1 : 0;
        EXPECT_EQ(slices, 5);
        expect_agreement(runner);
      }
    }
  }
}

TEST_P(Stack, AComparisonNoticesOneWrongValue) {
  const auto solved = [&](const Numbers& numbers) {
    const std::string path = folder.add("a.npy", npy_of({}, {1, 1, 3}, numbers));
    return solve(workload, {implementations_of(workload).back()}, workload.prepare({{"input", path}}, {}), context);
  };
  const Runner right = solved({1e-3, 5, 3e38});
  const Difference difference = compare(right.problem(), right.run(), solved({1.00001e-3, 5, 3e38}).run(), context);
  EXPECT_EQ(difference.count, 1);
  EXPECT_EQ(difference.x, 0);
}

TEST_P(Stack, TheMedianRemovesWhatTheMeanSmears) {
  // Counts the pixels whose result is far above their darkest frame, as where a satellite's trail remains.
  const auto excess = [&](const char* operation) {
    const auto of = [&](const char* each) {
      const auto problem = workload.prepare({{"size", Size{160, 120}}, {"depth", std::int64_t{7}}, {"op", each}}, {});
      return result_of(solve(workload, {implementations_of(workload).back()}, problem, context), context);
    };
    const Numbers darkest = of("rank:0");
    int spoilt = 0;
    for (std::size_t i = 0; const double value : of(operation)) spoilt += value - darkest[i++] > 170 ? 1 : 0;
    return spoilt;
  };
  EXPECT_GT(excess("mean"), 200);
  EXPECT_LT(excess("median"), 10);
}

TEST_P(Stack, ThePictureShowsAFrameAndARankOnEitherSideOfTheSplit) {
  const std::string path = folder.add("a.npy", npy_of({}, {3, 1, 2}, {9, 3, 3, 9, 6, 6}));
  const auto problem = workload.prepare({{"input", path}, {"op", "sort"}}, {});
  for (const Implementation* implementation : implementations_of(workload)) {
    const Runner runner = solve(workload, {implementation}, problem, context);
    View view{.size = {20, 10},
              .look = {{"show", "split"}, {"rank", std::int64_t{1}}, {"stretch", "linear"}, {"colours", "grey"}}};
    view.fit({0, 0, 2, 1});
    const Image image = runner.picture(view);
    EXPECT_EQ(image.at(5, 5), to_pixel({1, 1, 1})) << implementation->name;
    EXPECT_EQ(image.at(15, 5), to_pixel({0.5, 0.5, 0.5})) << implementation->name;
    EXPECT_EQ(workload.shown_plane(*problem, view), 1);
  }
}

TEST_P(Stack, ASumAndADeviationAreShownOnTheirOwnScales) {
  const std::string path = folder.add("a.npy", npy_of({}, {2, 1, 2}, {100, 102, 108, 106}));
  for (const char* operation : {"sum", "std"}) {
    const auto problem = workload.prepare({{"input", path}, {"op", operation}}, {});
    View view{.size = {20, 10}, .look = {{"stretch", "linear"}, {"colours", "grey"}}};
    view.fit({0, 0, 2, 1});
    const Image image = solve(workload, {implementations_of(workload).back()}, problem, context).picture(view);
    EXPECT_EQ(image.at(15, 5), to_pixel({0.5, 0.5, 0.5})) << operation;
  }
}

TEST_P(Stack, DecompositionsLocateEachColumn) {
  for (const std::int64_t axis : {0, 1, 2}) {
    const auto problem = workload.prepare(awkward({52, 20}, 6, "sort", "float32", axis), {});
    for (const Implementation* implementation : implementations_of(workload)) {
      const Runner runner = solve(workload, {implementation}, problem, context);
      const Decomposition decomposition = runner.run().decomposition();
      const Point point{37, 11};
      EXPECT_EQ(decomposition.items, (Region{0, 0, 52, 20}));
      EXPECT_EQ(decomposition.storage.offset(point), 4 * as_stack(*problem).layout.start(11 * 52 + 37));
      EXPECT_TRUE(!decomposition.owner || decomposition.owner(point).warp_part.contains(point)) << implementation->name;
    }
  }
}

class StackOnDevice : public Stack {};
INSTANTIATE_TEST_SUITE_P(, StackOnDevice, ::testing::Values(Where::device), host_or_device);

TEST_P(StackOnDevice, BandsGiveTheSameResult) {
  for (const std::int64_t axis : {0, 1, 2}) {
    for (const auto& [depth, operation] : {std::pair{5, "sort"}, {40, "median"}}) {
      const auto problem = workload.prepare(awkward({100, 12}, depth, operation, "uint16", axis), {});
      for (const char* name : {"global", "shared", "cooperative", "thrust", "tuned"}) {
        const Runner runner = solve(workload, {&workload.implementation(name), {{"input", "bands"}}}, problem, context);
        EXPECT_EQ(as_stack(runner.run()).arrays_where(), Where::host);
        expect_agreement(runner);
      }
    }
  }
}

TEST_P(StackOnDevice, AStackThatDoesNotFitGoesThroughInBands) {
  const auto problem = workload.prepare({{"generate", "noise"}, {"size", Size{4096, 4096}}, {"op", "sort"}}, {});
  const Runner whole = solve(workload, {&workload.implementation("shared")}, problem, context);
  const gpu::Buffer taken(static_cast<Index>(gpu::free_device_bytes()) - (Index{600} << 20));
  const Runner banded = solve(workload, {&fastest(workload, *problem, context.probe())}, problem, context);
  EXPECT_EQ(banded.implementation().name, "tuned");
  EXPECT_EQ(as_stack(banded.run()).arrays_where(), Where::host);
  EXPECT_EQ(disagreement(workload, whole, banded, context), "");
}

TEST_P(StackOnDevice, TunedIsRightWithEveryPlan) {
  std::vector<std::pair<std::shared_ptr<const Problem>, Values>> trials;
  for (const char* tile : {"on", "off"}) {
    for (const std::int64_t registers : {8, 32}) {
      for (const std::int64_t axis : {0, 2}) {
        for (const auto& [depth, operation] : {std::pair{7, "sort"}, {50, "sort"}, {200, "trimmed:0.1"}}) {
          trials.emplace_back(
              workload.prepare(awkward({46, 6}, depth, operation, axis == 0 ? "float32" : "float64", axis), {}),
              Values{{"tile", tile}, {"registers", registers}, {"threads", 8 * registers}});
          request_kernel(*trials.back().first, trials.back().second);
        }
      }
    }
  }
  for (const auto& [problem, knobs] : trials)
    expect_agreement(solve(workload, {&workload.implementation("tuned"), knobs}, problem, context));
}

}  // namespace
}  // namespace warpscope::test
