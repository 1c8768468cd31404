// What a program cannot see through `inspect`, on kernels written in PTX.

#include "simulator/execution/device.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <numeric>
#include <set>

#include "gpu/text_compiler.hpp"

namespace warpscope::test::device {
namespace {

using namespace simulator;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// A kernel with an array of words. Before `body` runs, %t is the thread's index in its block, %b the block's, %i the
// thread's in the grid, %base the array's address and %own that of its word number %i.
class Rig {
 public:
  Rig(const std::string& body, std::int64_t words, int threads = 2)
      : device({.threads = threads}), array(device.allocate(4 * words)), words_(words) {
    load(R"(.version 9.0
        .target sm_75
        .address_size 64
        .entry kernel(.param .u64 array) {
          .reg .b32 %t, %b, %i, %r<9>; .reg .b64 %base, %own, %a<4>; .reg .pred %p<4>; .reg .f32 %f;
          .shared .align 4 .b8 tile[4096];
          .loc 1 1 1
          mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %i, %ntid.x; mad.lo.u32 %i, %b, %i, %t;
          ld.param.u64 %base, [array]; mad.wide.u32 %own, %i, 4, %base;
          )" +
         body + "\nret; }\n.file 1 \"kernel.cu\"\n");
    device.begin({});
    device.fill(array, {}, 4 * words);
    device.end();
  }

  void load(const std::string& text) {
    kernel_ = device.kernel(device.load(ptx::read_module(text)), "kernel").value_or(KernelId{});
  }

  LaunchResult launch(Launch launch) {
    launch.arguments.resize(sizeof array);
    std::memcpy(launch.arguments.data(), &array, sizeof array);
    return device.launch(kernel_, launch);
  }

  std::vector<std::uint32_t> words() {
    std::vector<std::uint32_t> words(words_);
    device.begin({});
    device.read(array, std::as_writable_bytes(std::span(words)));
    device.end();
    return words;
  }

  Device device;
  Address array;

 private:
  std::int64_t words_;
  KernelId kernel_;
};

auto has_code(Code code) { return Field(&Finding::code, code); }

TEST(Device, GivesTheSameOnAnyNumberOfThreads) {
  // Tickets, a sum of floats, and a race between the blocks, all of which depend on the order.
  const std::string body = R"(
      atom.global.add.u32 %r1, [%base], 1;
      cvt.rn.f32.u32 %f, %i; rcp.rn.f32 %f, %f; min.f32 %f, %f, 0f3F800000; red.global.add.f32 [%base+4], %f;
      .loc 1 2 1
      mul.lo.u32 %r2, %i, 7919; rem.u32 %r2, %r2, 9000; mad.wide.u32 %a1, %r2, 4, %base; ld.global.u32 %r3, [%a1+8];
      .loc 1 3 1
      add.u32 %r3, %r3, %r1; st.global.u32 [%own+8], %r3;)";
  Rig alone(body, 300 * 96 + 2, 1);
  const LaunchResult expected = alone.launch({.grid = {300}, .block = {96}});
  ASSERT_THAT(expected.findings, ElementsAre(has_code(Code::race)));
  for (const int threads : {2, 3, 7}) {
    Rig rig(body, 300 * 96 + 2, threads);
    const LaunchResult result = rig.launch({.grid = {300}, .block = {96}});
    EXPECT_EQ(result.findings, expected.findings) << threads;
    EXPECT_EQ(result.lines, expected.lines) << threads;
    EXPECT_EQ(rig.words(), alone.words()) << threads;
  }
}

TEST(Device, AThreadSeesItsOwnStores) {
  Rig rig(R"(mov.u32 %r1, 0;
             again: ld.global.u32 %r2, [%own]; add.u32 %r2, %r2, 3; st.global.u32 [%own], %r2;
             add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 2000; @%p1 bra again;)",
          80);
  EXPECT_THAT(rig.launch({.grid = {2}, .block = {40}}).findings, IsEmpty());
  EXPECT_THAT(rig.words(), Each(6000));
}

TEST(Device, LanesMeetAgainWhereverTheCompilerPutTheirCode) {
  Rig rig(R"(and.b32 %r1, %t, 1; setp.eq.u32 %p1, %r1, 1; @%p1 bra odd;
             join: activemask.b32 %r2; st.global.u32 [%own], %r2; ret;
             odd: add.u32 %r1, %r1, 1; bra join;)",
          32);
  EXPECT_EQ(rig.launch({.block = {32}}).counters.global_store_requests, 1);
  EXPECT_THAT(rig.words(), Each(all_lanes));
}

TEST(Device, LanesThatSkipAheadWaitForTheRestOfTheIteration) {
  Rig rig(R"(mov.u32 %r1, 0;
             top: add.u32 %r1, %r1, 1; setp.gt.u32 %p2, %r1, 4; @%p2 ret; st.global.u32 [%own], %r1;
             setp.lt.u32 %p1, %t, 16; @%p1 bra top; add.u32 %r2, %r1, 1; bra top;)",
          32);
  EXPECT_EQ(rig.launch({.block = {32}}).counters.global_store_requests, 4);
}

TEST(Device, AShuffleMeetsLanesAtAnotherPlace) {
  Rig rig(R"(setp.lt.u32 %p1, %t, 16; @%p1 bra low;
             add.u32 %r2, %t, 100; shfl.sync.bfly.b32 %r1, %r2, 16, 31, -1; st.global.u32 [%own], %r1; ret;
             low: shfl.sync.bfly.b32 %r3, %t, 16, 31, -1; st.global.u32 [%own], %r3;)",
          32);
  EXPECT_THAT(rig.launch({.block = {32}}).findings, IsEmpty());
  EXPECT_EQ(rig.words()[3], 119);
  EXPECT_EQ(rig.words()[19], 3);
}

TEST(Device, ANamedBarrierJoinsAProducerAndAConsumer) {
  Rig rig(R"(and.b32 %r1, %t, 31; mov.u32 %r2, tile; mad.lo.u32 %r2, %r1, 4, %r2;
             setp.lt.u32 %p1, %t, 32; @%p1 bra consume;
             st.shared.u32 [%r2], %t; bar.arrive 1, 64; ret;
             consume: bar.sync 1, 64; ld.shared.u32 %r3, [%r2]; st.global.u32 [%own], %r3;)",
          32);
  EXPECT_THAT(rig.launch({.block = {64}}).findings, IsEmpty());
  EXPECT_EQ(rig.words()[5], 37);
}

TEST(Device, ABarrierForMoreThreadsThanThereAreIsAFindingThatKeepsItFromACard) {
  const LaunchResult result = Rig("bar.sync 1, 96;", 1).launch({.block = {64}});
  EXPECT_THAT(result.findings, ElementsAre(has_code(Code::barrier)));
  EXPECT_TRUE(result.is_unsafe());
  EXPECT_FALSE(Rig("bar.sync 1, 64;", 1).launch({.block = {64}}).is_unsafe());
}

TEST(Device, HalvesOfAWarpThatSynchroniseApartAreNotOrdered) {
  const auto findings_with = [](const std::string& partner) {
    Rig rig(R"(st.global.u32 [%own], %t; and.b32 %r1, %t, 16; shl.b32 %r1, 65535, %r1; bar.warp.sync %r1;
               xor.b32 %r2, %t, )" +
                partner + "; mad.wide.u32 %a1, %r2, 4, %base; ld.global.u32 %r3, [%a1];",
            32);
    return rig.launch({.block = {32}}).findings;
  };
  EXPECT_THAT(findings_with("8"), IsEmpty());
  EXPECT_THAT(findings_with("16"), ElementsAre(has_code(Code::race)));
}

TEST(Device, BlocksThatACardWouldHoldAtOnceCanWaitForEachOther) {
  Rig rig(R"(red.global.add.u32 [%base], 1;
             wait: ld.volatile.global.u32 %r1, [%base]; setp.lt.u32 %p1, %r1, 400; @%p1 bra wait;)",
          1);
  const LaunchResult result = rig.launch({.grid = {400}});
  EXPECT_EQ(result.simulated_blocks, 400);
  EXPECT_THAT(result.findings, IsEmpty());
}

std::vector<std::uint32_t> blocks_sampled(std::uint32_t blocks, std::int64_t budget) {
  Rig rig("st.global.u32 [%own], 1;", blocks);
  const std::int64_t count = rig.launch({.grid = {blocks}, .budget = budget}).simulated_blocks;
  const std::vector<std::uint32_t> ran = rig.words();
  std::vector<std::uint32_t> sampled;
  for (std::uint32_t block = 0; block < blocks; ++block) {
    if (ran[block] == 1) sampled.push_back(block);
  }
  EXPECT_EQ(std::ssize(sampled), count);
  return sampled;
}

TEST(Device, ABudgetTakesTheFirstBlockTheLastAndOneFromEachStretchBetween) {
  const std::vector<std::uint32_t> sampled = blocks_sampled(1402, 300);
  ASSERT_EQ(sampled.size(), 16);
  EXPECT_EQ(sampled.front(), 0);
  EXPECT_EQ(sampled.back(), 1401);
  std::set<std::uint32_t> columns;
  for (std::size_t stretch = 0; stretch < 14; ++stretch) {
    EXPECT_EQ((sampled[stretch + 1] - 1) / 100, stretch);
    columns.insert(sampled[stretch + 1] % 100);
  }
  EXPECT_EQ(columns.size(), 14) << "in a grid 100 blocks wide";
  EXPECT_EQ(blocks_sampled(1402, 330), sampled);
  EXPECT_EQ(blocks_sampled(1402, 1'000'000).size(), 1402);
}

TEST(Device, ASampleGivesUpBlocksThatWaitForOnesOutsideIt) {
  Rig rig(R"(setp.eq.u32 %p1, %b, 0; @%p1 bra done;
             wait: ld.volatile.global.u32 %r1, [%own+-4]; setp.eq.u32 %p1, %r1, 0; @%p1 bra wait;
             done: st.volatile.global.u32 [%own], 1;)",
          1000);
  const LaunchResult result = rig.launch({.grid = {1000}, .budget = 100});
  EXPECT_EQ(result.ending, Ending::finished);
  EXPECT_EQ(result.simulated_blocks, 1);
}

TEST(Device, TheTimeLimitNamesTheLoopThatDoesNotEnd) {
  Rig rig(R"(.loc 1 2 1
             outer: mov.u32 %r1, 0;
             endless: mov.u32 %r2, 0;
             .loc 1 4 1
             inner: add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 100; @%p1 bra inner;
             .loc 1 3 1
             add.u32 %r1, %r1, 2; setp.ne.u32 %p1, %r1, 7; @%p1 bra endless;
             .loc 1 2 1
             bra outer;)",
          1);
  const LaunchResult result = rig.launch({.deadline = std::chrono::steady_clock::now()});
  ASSERT_THAT(result.findings, ElementsAre(has_code(Code::time_limit)));
  EXPECT_EQ(result.findings[0].places[0].line, 3);
}

TEST(Device, TheTimeLimitEndsAVastGridOfShortBlocks) {
  const LaunchResult result =
      Rig("", 1).launch({.grid = {1 << 30, 60'000}, .deadline = std::chrono::steady_clock::now()});
  ASSERT_THAT(result.findings, ElementsAre(has_code(Code::time_limit)));
  EXPECT_THAT(result.findings[0].text, HasSubstr("still finishing"));
}

TEST(Device, RecordsTheStepsOfOneBlock) {
  Rig rig(R"(.loc 1 5 1
             mov.u32 %r1, tile; mad.lo.u32 %r1, %t, 8, %r1; st.shared.u32 [%r1], %i; bar.sync 0;
             .loc 1 6 1
             setp.lt.u32 %p1, %t, 10; @%p1 st.global.u32 [%own], %t;)",
          96);
  const LaunchResult result = rig.launch({.grid = {3}, .block = {32}, .recorded_block = 1});
  const std::vector<Step>& steps = result.recording.steps;
  ASSERT_THAT(steps, ElementsAre(Field(&Step::space, ptx::Space::shared), Field(&Step::kind, Step::Kind::barrier),
                                 Field(&Step::space, ptx::Space::global)));
  EXPECT_EQ(result.lines[steps[0].line].line, 5);
  EXPECT_EQ(steps[0].cost, 2);
  EXPECT_EQ(steps[0].addresses[3], 24);
  EXPECT_EQ(steps[0].values[3], 35);
  EXPECT_EQ(result.lines[steps[2].line].line, 6);
  EXPECT_EQ(steps[2].lanes, 0x3ff);
  EXPECT_EQ(steps[2].cost, 2);
  EXPECT_EQ(steps[2].addresses[3], rig.array + Address{4} * 35);
}

TEST(Device, ReadsOnlyWhatALaunchNeedsOfMemoryThatLivesElsewhere) {
  Rig rig("ld.global.u32 %r1, [%own]; setp.ne.u32 %p1, %r1, 0x07070707; @%p1 trap; st.global.u32 [%own], 0;", 1);
  constexpr std::int64_t bytes = 1 << 30;
  std::int64_t fetched = 0;
  rig.array = rig.device.reserve(bytes);
  rig.device.add({.kind = simulator::Region::Kind::variable,
                  .address = rig.array,
                  .bytes = bytes,
                  .fetch = [&](Address /*from*/, std::span<std::byte> into) {
                    std::ranges::fill(into, std::byte{7});
                    fetched += std::ssize(into);
                  }});
  // The second launch would trap if it saw the first one's stores, which are the card's to make.
  for (int launch = 0; launch < 2; ++launch) EXPECT_THAT(rig.launch({.block = {64}}).findings, IsEmpty());
  EXPECT_THAT(fetched, AllOf(::testing::Gt(0), ::testing::Lt(1 << 20)));
}

TEST(Device, AnInstructionIsRefusedOnlyIfItRuns) {
  Rig rig(".loc 1 9 1\nsetp.eq.u32 %p1, %t, 40; @%p1 movmatrix.sync.aligned.m8n8.trans.b16 %r1, %t;", 1);
  EXPECT_EQ(rig.launch({.block = {40}}).ending, Ending::finished);
  const Refusal refusal = rig.launch({.block = {41}}).refusal.value_or(Refusal{});
  EXPECT_THAT(refusal.what, HasSubstr("movmatrix"));
  EXPECT_EQ(refusal.place.line, 9);
}

// Our own kernels use these where they are built for a later card.
TEST(Device, InstructionsOfLaterCardsThatOurKernelsUse) {
  const auto last_lane = [](const std::string& instruction) {
    Rig rig("sub.s32 %r2, %t, 20; " + instruction + "; st.global.u32 [%own], %r1;", 32);
    EXPECT_THAT(rig.launch({.block = {32}}).findings, IsEmpty());
    return static_cast<std::int32_t>(rig.words().back());
  };
  EXPECT_EQ(last_lane("redux.sync.add.s32 %r1, %r2, -1"), 31 * 16 - 32 * 20);
  EXPECT_EQ(last_lane("redux.sync.min.s32 %r1, %r2, -1"), -20);
  EXPECT_EQ(last_lane("redux.sync.min.u32 %r1, %r2, -1"), 0);
  EXPECT_EQ(last_lane("redux.sync.max.s32 %r1, %r2, -1"), 11);
  EXPECT_EQ(last_lane("redux.sync.or.b32 %r1, %t, -1"), 31);
  EXPECT_EQ(last_lane("min.s32.relu %r1, %r2, -3"), 0);
  EXPECT_EQ(last_lane("max.s32.relu %r1, %r2, -3"), 11);
}

TEST(Device, InstructionsAreCountedByTheUnitThatTheyNeed) {
  const auto counters_of = [](const std::string& body) { return Rig(body, 1).launch({.block = {64}}).counters; };
  const Counters counters = counters_of(
      "cvt.rn.f32.u32 %f, %t; mul.f32 %f, %f, %f; cvt.f64.f32 %a1, %f; add.f64 %a1, %a1, %a1; add.f64 %a1, %a1, %a1;"
      "xor.b32 %r1, %t, 1; mov.b32 %r2, %r1;");
  EXPECT_EQ(counters.float_instructions, 2 * 2);
  EXPECT_EQ(counters.double_instructions, 2 * 3);
  EXPECT_EQ(counters.integer_instructions - counters_of("").integer_instructions, 2);
}

TEST(Device, UndefinedBitsThatAreMaskedAwayAreNoFault) {
  const auto findings_with = [](const std::string& mask) {
    Rig rig("st.shared.u8 [tile], 1; ld.shared.u32 %r1, [tile]; and.b32 %r1, %r1, " + mask +
                "; setp.eq.u32 %p1, %r1, 1; @%p1 ret;",
            1);
    return rig.launch({}).findings;
  };
  EXPECT_THAT(findings_with("255"), IsEmpty());
  EXPECT_THAT(findings_with("511"), ElementsAre(has_code(Code::uninitialised)));
}

TEST(Device, ARegisterThatWasNeverSetIsAFaultUnlessItIsPadding) {
  const auto findings_of = [](const std::string& body) { return Rig(body, 2).launch({}).findings; };
  const auto is_uninitialised = ElementsAre(has_code(Code::uninitialised));
  EXPECT_THAT(findings_of("add.u32 %r1, %r1, 1; st.global.v2.u32 [%own], {%t, %r1};"), is_uninitialised);
  EXPECT_THAT(findings_of("st.global.u32 [%own], %r1;"), is_uninitialised);
  EXPECT_THAT(findings_of("st.global.v2.u32 [%own], {%t, %r1};"), IsEmpty());
  EXPECT_THAT(findings_of("setp.eq.u32 %p1, %t, 0; @%p1 mov.u32 %r1, 5; st.global.u32 [%own], %r1;"), IsEmpty());
}

TEST(Device, ALookAtACounterBeforeItsAtomicIsNoRaceButOneAfterItIs) {
  const std::string look = "ld.global.u32 %r1, [%base+4]; setp.gt.u32 %p1, %r1, 1000; @%p1 ret;";
  const std::string add = "add.u64 %a1, %base, 4; red.global.add.u32 [%a1], 1;";
  EXPECT_THAT(Rig(look + add, 2).launch({.block = {64}}).findings, IsEmpty());
  EXPECT_THAT(Rig(add + look, 2).launch({.block = {64}}).findings, ElementsAre(has_code(Code::race)));
}

TEST(Device, RunsWhatNvrtcMakes) {
  const gpu::Compiled compiled = gpu::compile_text({.file = "sums.cu",
                                                    .text = R"(
      __device__ int total(int n) { return n == 0 ? 0 : n + total(n / 2); }
      extern "C" __global__ void kernel(int* out) {
        __shared__ int slots[32];
        slots[threadIdx.x] = total(threadIdx.x);
        __syncthreads();
        out[threadIdx.x] = slots[threadIdx.x + 1];
      })",
                                                    .options = {"-lineinfo"}},
                                                   75);
  Rig rig("", 32);
  rig.load(compiled.ptx);
  const LaunchResult result = rig.launch({.block = {32}});
  EXPECT_EQ(rig.words()[9], 10 + 5 + 2 + 1);
  ASSERT_THAT(result.findings, ElementsAre(has_code(Code::out_of_bounds)));
  EXPECT_EQ(result.findings[0].places[0].line, 7);
}

TEST(Device, AddressesStayApartAfterManyAllocations) {
  Device device;
  const Address kept = device.allocate(100);
  for (int count = 0; count < 300'000; ++count) {
    const Address address = device.allocate(8);
    ASSERT_GT(std::max(address, kept) - std::min(address, kept), 1 << 20);
    device.free(address);
  }
  EXPECT_EQ(device.region_near(kept + 200)->address, kept);
}

}  // namespace
}  // namespace warpscope::test::device
