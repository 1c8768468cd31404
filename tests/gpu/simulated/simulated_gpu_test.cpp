// `verify --on simulator` is worth something only if a fault in one of our own kernels stops it.

#include <numeric>

#include "gpu/simulated/errors.hpp"
#include "gpu/simulated/faulty_kernels.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

class OurKernelsSimulated : public ::testing::Test {
 protected:
  static constexpr int count = 64;
  static constexpr std::int64_t bytes = count * sizeof(int);

  void upload() {
    std::iota(values.begin(), values.end(), 0);
    context.copy(Where::device, in.data(), values.data(), bytes);
  }
  void launch(int threads, int sharers, const gpu::Stream& stream) const {
    double_values(in.data<int>(), out.data<int>(), threads, sharers, stream);
  }
  static auto finds(const std::string& words) { return refuses_with<gpu::SimulatedFault>(words); }

  Context context{simulated_probe(gpu::Simulation::Checks::all)};
  Memory in{Where::device, bytes};
  Memory out{Where::device, bytes};
  std::array<int, count> values{};
};

TEST_F(OurKernelsSimulated, ARightOneComputes) {
  upload();
  launch(count, 1, context.stream());
  context.copy(Where::device, values.data(), out.data(), bytes);
  context.finish(Where::device);
  EXPECT_EQ(values.back(), 2 * (count - 1));
}

TEST_F(OurKernelsSimulated, AnOverrunIsFound) {
  upload();
  EXPECT_THAT([&] { launch(count + 1, 1, context.stream()); }, finds("out-of-bounds"));
}

TEST_F(OurKernelsSimulated, ARaceIsFound) {
  upload();
  EXPECT_THAT([&] { launch(count, 2, context.stream()); }, finds("race"));
}

TEST_F(OurKernelsSimulated, AValueThatWasNeverWrittenIsFound) {
  EXPECT_THAT([&] { launch(count, 1, context.stream()); }, finds("uninitialised"));
}

TEST_F(OurKernelsSimulated, AMissingWaitBetweenStreamsIsFound) {
  upload();
  const gpu::Stream other;
  EXPECT_THAT([&] { launch(count, 1, other); }, finds("stream"));
}

TEST_F(OurKernelsSimulated, ALaunchThatACardWouldRefuseIsFound) {
  EXPECT_THAT([&] { launch(1025, 1, context.stream()); }, finds("a card would refuse"));
}

}  // namespace
}  // namespace warpscope::test
