#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <sstream>

#include "core/embedded.hpp"
#include "engine/availability.hpp"
#include "support/fixtures.hpp"
#include "support/life_boards.hpp"
#include "workloads/life/byte_run.hpp"
#include "workloads/life/cells.hpp"
#include "workloads/life/impl/bit_logic.hpp"
#include "workloads/life/impl/tuned.hpp"

namespace warpscope::test {
namespace {

using namespace life;

struct Case {
  std::string file;
  std::string steps;
  std::string population;
  std::string digest;
  std::string about;
};

std::vector<Case> read_cases() {
  const std::filesystem::path folder = source_folder() / "tests/workloads/life/cases";
  std::istringstream table(read_file(folder / "expected.tsv"));
  std::vector<Case> cases;
  for (Case row; std::getline(table, row.file, '\t');) {
    for (std::string* column : {&row.steps, &row.population, &row.digest}) std::getline(table, *column, '\t');
    std::getline(table, row.about);
    row.file = folder / row.file;
    cases.push_back(row);
  }
  cases.erase(cases.begin());
  return cases;
}

// The first 16 digits of the SHA-256 of one "x y" line a cell.
std::string digest_of(const Cells& cells, Point origin) {
  std::string text;
  for (const Point& cell : cells) text += fmt::format("{} {}\n", cell.x - origin.x, cell.y - origin.y);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
  std::string digits;
  for (std::size_t i = 0; i < 8; ++i) digits += fmt::format("{:02x}", hash[i]);
  return digits;
}

using LifeImplementations = OnEachSide;
ON_BOTH_SIDES(LifeImplementations);

TEST_P(LifeImplementations, GiveGollysCells) {
  int checked = 0;
  for (const Case& each : read_cases()) {
    if (each.population == "error") continue;
    for (const Implementation* row : rows_of(life_workload())) {
      const Runner runner = run_life(row->name, {{"pattern", each.file}, {"steps", std::stol(each.steps)}}, context);
      const Region from = each.about.starts_with("No board") ? live_extent(runner.run(), context) : Region{};
      EXPECT_EQ(digest_of(live_cells(runner, context), {from.x, from.y}), each.digest) << each.file << ' ' << row->name;
      EXPECT_EQ(life_workload().measure(runner.run(), context).front(), std::stod(each.population)) << each.file;
    }
    ++checked;
  }
  EXPECT_EQ(checked, 25);
}

TEST_P(LifeImplementations, AgreeWithReferenceAtAwkwardSizes) {
  for (const Verdict& verdict : verify(life_workload(), rows_of(life_workload()), context)) {
    EXPECT_GE(verdict.checks, 46) << verdict.implementation->name;
    EXPECT_THAT(verdict.failures, ::testing::IsEmpty()) << verdict.implementation->name;
  }
}

TEST_P(LifeImplementations, OneSeedGivesOneSoupOfTheDensityAskedFor) {
  const Values values{{"size", Size{1001, 500}}, {"soup", 0.3}, {"seed", std::int64_t{7}}};
  for (const Implementation* row : rows_of(life_workload())) {
    const Cells cells = live_cells(run_life(row->name, values, context), context);
    EXPECT_NEAR(static_cast<double>(cells.size()), 0.3 * 1001 * 500, 1300);  // four standard deviations
    EXPECT_EQ(digest_of(cells, {}), "a9d2761ed08a5011") << "a saved command must give the same soup in every version";
  }
}

// The glider starts in the last rows, past cell 2³², and leaves through the corner.
TEST_P(LifeImplementations, ReachBeyondFourBillionCells) {
  const Folder folder;
  const std::string path =
      folder.add("far.rle", "#CXRLE Pos=32798,32799\nx = 3, y = 3, rule = B3/S23:T65601,65603\nbo$2bo$3o!");
  const Values values{{"pattern", path}, {"steps", std::int64_t{4}}};
  for (const Implementation* row : rows_of(life_workload())) {
    if (side() == Where::host && row->name != "cpu") continue;  // the others would take minutes
    const std::string reason = obstacle(*row, *life_workload().prepare(values, {}), context.probe());
    if (!reason.empty()) {
      skip_or_fail("memory", row->name + " " + reason);
      return;
    }
    EXPECT_EQ(live_cells(run_life(row->name, values, context), context),
              Cells({{0, 0}, {65599, 0}, {65600, 0}, {65600, 65601}, {0, 65602}}))
        << row->name;
  }
}

// One row is then several bands.
TEST_P(LifeImplementations, RunAVeryWideBoard) {
  const Folder folder;
  const std::string path =
      folder.add("wide.rle", "x = 0, y = 0, rule = B3/S23:T300000001,5\n2$2o268435453b3o31564542bo!");
  const std::string fastest_here = side() == Where::host ? "cpu" : "tuned";
  EXPECT_EQ(live_cells(run_life(fastest_here, {{"pattern", path}, {"steps", std::int64_t{1}}}, context), context),
            Cells({{0, 1}, {268435456, 1}, {0, 2}, {268435456, 2}, {0, 3}, {268435456, 3}}));
}

// Small enough for racecheck, which takes a second for 100,000 cell updates in shared memory.
TEST(LifeSharedGpu, IsRightForEveryTileAndBlock) {
  Context context(gpu::probe());
  if (!context.has_gpu()) {
    skip_or_fail("gpu", context.probe().problem);
    return;
  }
  const Workload& life = life_workload();
  const Implementation& shared = life.implementation("shared");
  const Parameter& block = shared.knobs.at(0);
  const Parameter& tile = shared.knobs.at(1);
  for (std::size_t turn = 0; turn < 2 * tile.choices.size(); ++turn) {
    const Values knobs{{"block", block.parse(block.choices[turn % block.choices.size()])},
                       {"tile", tile.parse(tile.choices[turn / 2])},
                       {"depth", static_cast<std::int64_t>(2 + turn % 3)}};
    // On the first two boards, one tile touches no edge.
    const Size size = turn < 2 ? Size{91, 91} : Size{knobs.size("tile").width + 9, 37};
    const auto problem =
        life.prepare({{"size", size}, {"edge", turn % 2 == 0 ? "torus" : "dead"}, {"steps", std::int64_t{5}}}, {});
    EXPECT_EQ(disagreement(life, solve(life, {&life.reference()}, problem, context),
                           solve(life, {&shared, knobs}, problem, context), context),
              "")
        << to_text(knobs);
  }
}

// A classic mistake: the torus is not closed from top to bottom.
class OpenEndedRun final : public ByteRun {
 public:
  OpenEndedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : ByteRun(std::move(problem), knobs, context, Where::host, Rows::dense) {}

 private:
  void compute(const Pass& pass) override {
    for (int y = pass.first_row; y < pass.end_row; ++y) {
      BoardView<const Cell> in = front();
      if (y == 0) in.edge = Edge::dead;
      for (int x = 0; x < width(); ++x) back()(x, y) = next_cell(in, x, y, pass.rule);
    }
  }
  [[nodiscard]] Division divide(int /*depth*/) const override { return {}; }
};

TEST(LifeVerify, CatchesAWrongImplementation) {
  Context context({});
  Implementation wrong = life_workload().reference();
  wrong.start = start<OpenEndedRun>;
  wrong.refusal = [](const Problem& problem) { return std::string(problem.items_per_step > 2e4 ? "is too slow" : ""); };
  const Verdict verdict = verify(life_workload(), {&wrong}, context).front();
  EXPECT_THAT(verdict.failures, ::testing::Not(::testing::IsEmpty()));
  EXPECT_THAT(verdict.failures, ::testing::Each(::testing::HasSubstr("torus")));
}

TEST(LifeCases, BadFilesAreRefusedWithTheirCause) {
  for (const auto& [file, cause] :
       {std::pair{"error-rule-digit.rle", ":1: the rule 'B39/S23': 9 is not a neighbour count"},
        {"error-rule-name.rle", ":1: the rule 'NoSuchRule' is unknown"},
        {"error-state.rle", ":2: state 3 (C) in a rule with 2 states"},
        {"error-too-big.rle", ": the pattern (36x9) does not fit the board (20x20)"},
        {"error-macrocell-node.mc", ":4: node 7 is not defined"},
        {"error-web-page.rle", ":1: not a pattern file"}}) {
    const Values values{{"pattern", (source_folder() / "tests/workloads/life/cases" / file).string()}};
    EXPECT_THAT([&] { static_cast<void>(life_workload().prepare(values, {})); },
                refuses_with(std::string(file) + cause));
  }
}

TEST(LifeSources, AreEmbeddedAsTheyAreOnDisk) {
  for (const Implementation& row : life_workload().about().implementations) {
    EXPECT_FALSE(row.sources.empty()) << row.name;
    for (const std::string& path : row.sources) EXPECT_EQ(embedded(path), read_file(source_folder() / path));
  }
}

template <unsigned rule>
void check_circuit() {
  for (unsigned block = 0; block < 512; ++block) {
    const auto cell = [block](int index) { return (block >> index & 1) != 0 ? ~0U : 0U; };
    const auto row = [&](int first) { return add_three(cell(first), cell(first + 1), cell(first + 2)); };
    const unsigned expected = Rule{rule}.next(block >> 4 & 1, count_bits(block & ~16U));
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

TEST(LifeTuned, DealingPutsEvenAndOddCellsApart) {
  for (int cell = 0; cell < 64; ++cell) {
    const Dealt dealt = deal(1ULL << cell);
    EXPECT_EQ(cell % 2 == 0 ? dealt.even : dealt.odd, 1U << cell / 2);
    EXPECT_EQ(gather(dealt), 1ULL << cell);
  }
}

TEST(LifeTuned, ItsKernelCompilesAtRunTime) {
  const Pass pass{.depth = 3, .rule = conway, .second_rule = Rule{0x1234}};
  for (const Edge edge : {Edge::torus, Edge::dead}) {
    EXPECT_THAT(gpu::compile(strip_kernel_source(pass, edge, 2), 75).code, ::testing::StartsWith("\177ELF"));
  }
}

}  // namespace
}  // namespace warpscope::test
