// The arithmetic of `tuned`, run on the host.

#include <random>
#include <utility>

#include "core/random.hpp"
#include "support/fixtures.hpp"
#include "support/life_boards.hpp"
#include "workloads/life/impl/range_sums.hpp"
#include "workloads/life/impl/tuned.hpp"
#include "workloads/life/model/bit_logic.hpp"
#include "workloads/life/rules/circuit.hpp"
#include "workloads/life/runs/strip_board.hpp"

namespace warpscope::test {
namespace {

using namespace life;

template <unsigned rule>
void check_circuit() {
  for (unsigned block = 0; block < 512; ++block) {
    const auto cell = [block](int index) { return (block >> index & 1) != 0 ? ~0U : 0U; };
    const auto row = [&](int first) { return add_three(cell(first), cell(first + 1), cell(first + 2)); };
    const unsigned expected = CountRule{rule}.next(block >> 4 & 1, count_bits(block & ~16U));
    ASSERT_EQ(next_cells<rule>(row(0), row(3), row(6), cell(4)), expected != 0 ? ~0U : 0U) << rule << ' ' << block;
  }
}

TEST(LifeTuned, ItsCircuitsAreRightForEveryBlockOfNine) {
  check_circuit<conway.table>();
  []<unsigned... bit>(std::integer_sequence<unsigned, bit...>) {
    (check_circuit<1U << bit>(), ...);
    (check_circuit<scramble(bit) % (1U << 18)>(), ...);
  }(std::make_integer_sequence<unsigned, 18>());
}

TEST(LifeTuned, ConwaysPairsAreRightForEveryBlockOfTwelve) {
  for (unsigned block = 0; block < 1U << 12; ++block) {
    ByCounts<conway.table> logic;
    for (int row = 0; row < 4; ++row) {
      const unsigned cells = block >> 3 * row;
      const unsigned next = logic.push(cells, cells >> 1, cells >> 2, row % 2 == 0 ? Pairing::first : Pairing::second);
      if (row < 2) continue;
      const unsigned nine = block >> 3 * (row - 2) & 511;
      ASSERT_EQ(next & 1, conway.next(nine >> 4 & 1, count_bits(nine & ~16U))) << block << ' ' << row;
    }
  }
}

TEST(LifeTuned, DealingPutsEvenAndOddCellsApart) {
  for (int cell = 0; cell < 64; ++cell) {
    const Deinterleaved split = deinterleave(1ULL << cell);
    EXPECT_EQ(cell % 2 == 0 ? split.even : split.odd, 1U << cell / 2);
    EXPECT_EQ(interleave(split), 1ULL << cell);
  }
}

TEST(LifeTuned, AWideWordIsDealtToFourParts) {
  for (int cell = 0; cell < 128; ++cell) {
    std::array<unsigned, 4> parts{};
    const StripBoard board{reinterpret_cast<char*>(parts.data()), 16, 1, 4};
    board.set(cell / 64, 0, 0, 1ULL << cell % 64);
    EXPECT_EQ(parts[cell % 4], 1U << cell / 4);
    EXPECT_EQ(board.get(cell / 64, 0, 0), 1ULL << cell % 64);
    EXPECT_EQ(board.get(1 - cell / 64, 0, 0), 0);
  }
}

TEST(LifeTuned, ItsKernelCompilesAtRunTime) {
  const Pass pass{.depth = 3, .rule = conway, .second_rule = CountRule{0x1234}};
  for (const Edge edge : {Edge::torus, Edge::dead}) {
    EXPECT_THAT(gpu::compile(strip_kernel_source(pass, edge, 4, 2), 75).code, ::testing::StartsWith("\177ELF"));
  }
}

TEST(LifeTuned, ItsKernelCompilesForACircuitWithStates) {
  const Rule rule = parse_rule("12-a3/2ck34/21");
  const Pass pass{.depth = 2, .rule = rule, .second_rule = rule};
  EXPECT_THAT(gpu::compile(strip_kernel_source(pass, Edge::torus, 2, 1), 120).code, ::testing::StartsWith("\177ELF"));
}

TEST(LifeTuned, ACardNewerThanNvrtcGetsPtx) {
  const Pass pass{.depth = 1, .rule = conway, .second_rule = conway};
  const std::string code = gpu::compile(strip_kernel_source(pass, Edge::torus, 2, 1), 990).code;
  EXPECT_THAT(code, ::testing::HasSubstr(".target sm_12"));
  EXPECT_EQ(code.back(), '\0');
}

TEST(LifeTunedGpu, TheDriverLoadsThePtxForACardThatNvrtcDoesNotKnow) {
  if (!gpu::probe().device) {
    skip_or_fail("gpu", "there is no GPU");
    return;
  }
  const Pass pass{.depth = 1, .rule = conway, .second_rule = conway};
  const gpu::Cubin ptx = gpu::compile(strip_kernel_source(pass, Edge::torus, 2, 1), 76);
  ASSERT_THAT(ptx.code, ::testing::HasSubstr(".target sm_75"));
  EXPECT_GT(gpu::Kernel(ptx).resident_blocks(128), 0);
}

TEST(LifeTuned, AnyTableHasACircuit) {
  std::mt19937 random(8);
  for (int trial = 0; trial < 8; ++trial) {
    BlockRule rule;
    for (unsigned block = 0; block < BlockRule::blocks; ++block)
      rule.set(block, random() % 256 < 256U >> (trial / 2 * 2 + 1));
    const Circuit circuit = circuit_for(rule, trial % 2 == 0 ? Gates::choices_only : Gates::any_of_three_inputs);
    ASSERT_LE(Circuit::first_gate + circuit.gates.size(), Circuit::most_wires);
    for (unsigned block = 0; block < BlockRule::blocks; ++block) {
      std::vector<unsigned> wires(Circuit::first_gate);
      for (int wire = 0; wire < Circuit::first_gate; ++wire) wires[wire] = (block | 1U << Circuit::ones) >> wire & 1;
      for (const auto& [table, a, b, c] : circuit.gates)
        wires.push_back(table >> (4 * wires[a] + 2 * wires[b] + wires[c]) & 1);
      ASSERT_EQ(wires[circuit.result] != 0, rule.lives(block)) << trial << ' ' << block;
    }
  }
}

template <int states>
void check_ageing() {
  for (unsigned state = 0; std::cmp_less(state, states); ++state) {
    for (const bool lives : {false, true}) {
      States<states> cells;
      for (int plane = 0; plane < cells.planes; ++plane) cells.plane[plane] = state >> plane & 1;
      EXPECT_EQ(cells.alive() & 1, state == 1 ? 1 : 0);
      const States<states> next = cells.next(lives ? 1 : 0);
      unsigned found = 0;
      for (int plane = 0; plane < cells.planes; ++plane) found |= (next.plane[plane] & 1) << plane;
      EXPECT_EQ(found, next_state(state, lives, states)) << state << " of " << states;
    }
  }
}

TEST(LifeTuned, PlanesAgeAsStatesDo) {
  []<int... states>(std::integer_sequence<int, states...>) {
    (check_ageing<states>(), ...);
  }(std::integer_sequence<int, 2, 3, 4, 5, 7, 21, 129, 256>());
}

// Does the work of the kernels in impl/tuned_wide.cu on the host, one thread after another.
void run_sums(RangeJob job) {
  std::vector<RankedWord> ranked;
  for (int row = 0; row < job.ranked_rows(); ++row) {
    unsigned before = 0;
    for (int word = 0; word < job.words(); ++word) {
      ranked.push_back({live_bits(job, word, row), before});
      before += count_bits(ranked.back().alive);
    }
  }
  std::vector<WalkCounts> band_sums(static_cast<std::size_t>(job.summed_bands()) * job.walks());
  job.ranked = ranked.data();
  job.band_sums = band_sums.data();
  for (int i = 0; i < job.summed_bands() * job.walks(); ++i) sum_band(job, i % job.walks(), i / job.walks());
  for (int i = 0; i < job.bands() * job.walks(); ++i) walk_band(job, i % job.walks(), i / job.walks());
}

TEST(LifeTuned, RunningSumsGiveEachCellsCount) {
  constexpr int width = 101;
  constexpr int pitch = 112;
  constexpr int height = 83;
  std::mt19937 random(9);
  alignas(WalkCells) std::array<Cell, std::size_t{pitch} * height> now{};
  alignas(WalkCells) std::array<Cell, std::size_t{pitch} * height> next{};
  for (Cell& cell : now) cell = static_cast<Cell>(random() % 3);
  using enum RangeRule::Shape;
  for (const auto& [range, shape] :
       {std::pair{1, square}, {5, square}, {16, square}, {37, square}, {6, diamond}, {33, circle}}) {
    RangeRule rule{range, shape, range % 2 == 0};
    rule.states = 3;
    rule.birth = {0, neighbourhood_size(rule) / 3};
    rule.survival = {neighbourhood_size(rule) / 3, neighbourhood_size(rule)};
    for (const Edge edge : {Edge::torus, Edge::dead}) {
      const RangeJob job{
          {now.data(), pitch, width, height, edge}, {next.data(), pitch, width, height, edge}, {3, height}, rule};
      run_sums(job);
      for (int i = 3 * width; i < width * height; i += 7) {
        ASSERT_EQ(job.out(i % width, i / width), next_cell(job.in, i % width, i / width, rule)) << range << ' ' << i;
      }
    }
  }
}

}  // namespace
}  // namespace warpscope::test
