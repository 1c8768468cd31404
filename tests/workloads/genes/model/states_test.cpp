// The list of states: its shares, its levels, and which of them are stable.

#include "workloads/genes/model/states.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "workloads/genes/model/clusters.hpp"
#include "workloads/genes/model/symmetry.hpp"
#include "workloads/genes/prepare.hpp"
#include "workloads/genes/tables.hpp"

namespace warpscope::test {
namespace {

using namespace genes;
using ::testing::ElementsAre;

std::string toggles(int count) {
  std::string edges;
  for (int each = 0; each < count; ++each) edges += fmt::format("A{0} B{0} 2\nB{0} A{0} 2\n", each);
  return edges;
}

class GenesStates : public ::testing::Test {
 protected:
  // Runs the command, and returns its list of states.
  GeneTable states_of(const std::string& edges, const std::string& options, int time = 50) {
    report =
        run_genes(folder.add("n.topo", edges), fmt::format("--impl cpu --time {} --interval 25 {} --out {} --states {}",
                                                           time, options, folder / "x.csv", folder / "s.csv"));
    return GeneTable(folder / "s.csv");
  }

  [[nodiscard]] Levels final_levels() const {
    const GeneTable table(folder / "x.csv");
    Levels levels(static_cast<int>(table.header.size()), static_cast<int>(table.rows.size()));
    for (int run = 0; run < levels.runs; ++run) {
      for (int gene = 0; gene < levels.genes; ++gene)
        levels.row(gene)[run] = std::strtof(table.rows[run][gene].c_str(), nullptr);
    }
    return levels;
  }

  // Expects some run to be within 0.05 of each state, in every gene.
  void expect_reached(const GeneTable& states) const {
    const Levels levels = final_levels();
    for (std::size_t state = 0; state + 1 < states.rows.size(); ++state) {
      std::vector<float> listed(levels.genes);
      for (int gene = 0; gene < levels.genes; ++gene)
        listed[gene] = std::strtof(states.rows[state][3 + gene].c_str(), nullptr);
      float nearest = 1;
      for (int run = 0; run < levels.runs; ++run)
        nearest = std::min(nearest, largest_difference(listed, levels.column(run), 1));
      EXPECT_LE(nearest, 0.05F) << "state " << state + 1;
    }
  }

  Folder folder;
  Json report;
};

TEST_F(GenesStates, MirrorStatesHaveEqualSharesAndAreReached) {
  struct Case {
    std::string edges;
    std::string options;
    int states;
    int runs = 4000;
  };
  const std::string triad = "A B 2\nB A 2\nA C 2\nC A 2\nB C 2\nC B 2\n";
  for (const Case& each :
       std::vector<Case>{{toggles(1), "--seed 1", 2, 20'000},
                         {toggles(2), "--seed 1", 4, 20'000},
                         {toggles(1), "--seed 2", 2, 30},
                         {toggles(1), "--set r=0.5", 2},
                         {toggles(1), "--set n=2", 2},
                         {toggles(1), "--set r=1e6,spread=1000", 2},
                         {toggles(6), "--set r=2,d=2", 64},
                         {toggles(3) + "A0 R 1\nA1 R 1\nA2 R 1\nR S 2\n", "--seed 3", 8},
                         {toggles(2) + "S A0 2\nS B0 2\nS A1 2\nS B1 2\n", "--hold S=off --set r=2", 4},
                         {toggles(1) + "C D 2 5\nD C 2 5\n", "--seed 4", 4},
                         {"A B 2\nB C 2\nC D 2\nD A 2\n", "--seed 5", 2},
                         {triad, "--seed 6", 3}}) {
    SCOPED_TRACE(each.edges + each.options);
    const GeneTable states = states_of(each.edges, fmt::format("--runs {} {}", each.runs, each.options));
    ASSERT_EQ(report["states"], each.states);
    EXPECT_EQ(report["unstable"], 0);
    const double expected = (each.runs - report["unsettled"].get<double>()) / each.states;
    for (int state = 0; state < each.states; ++state) {
      EXPECT_NEAR(states.at(state, "runs"), expected, 3.5 * std::sqrt(expected * (1 - 1.0 / each.states)));
      EXPECT_NEAR(states.at(state, "share"), report["shares"][state].get<double>(), 1e-6);
    }
    expect_reached(states);
  }
}

TEST_F(GenesStates, EveryStateOfARandomSymmetricNetworkHasItsMirrorImage) {
  constexpr int genes_a_half = 3;
  std::mt19937 random(5);
  int lopsided = 0;
  for (int trial = 0; trial < 40; ++trial) {
    std::string edges = "L0 L0 0\nL1 L1 0\nL2 L2 0\nR0 R0 0\nR1 R1 0\nR2 R2 0\n";
    for (int edge = 0; edge < 6; ++edge) {
      const std::array draws{random() % genes_a_half, random() % genes_a_half, 1 + random() % 2};
      const char* lines = random() % 3 == 0 ? "L{0} R{1} {2}\nR{0} L{1} {2}\n" : "L{0} L{1} {2}\nR{0} R{1} {2}\n";
      edges += fmt::format(fmt::runtime(lines), draws[0], draws[1], draws[2]);
    }
    const GeneTable states = states_of(edges, "--runs 5000");
    const auto lead_of = [&](std::size_t state, int gene) {
      return states.at(state, fmt::format("L{}", gene)) - states.at(state, fmt::format("R{}", gene));
    };
    for (std::size_t state = 0; state + 1 < states.rows.size(); ++state) {
      const double runs = states.at(state, "runs");
      for (int gene = 0; runs > 30 && gene < genes_a_half; ++gene) {
        if (std::abs(lead_of(state, gene)) < 0.7) continue;
        ++lopsided;
        bool mirrored = false;
        for (std::size_t other = 0; other + 1 < states.rows.size(); ++other) {
          mirrored |= lead_of(state, gene) * lead_of(other, gene) < -0.2 &&
                      std::abs(states.at(other, "runs") - runs) < 4 * std::sqrt(2 * runs);
        }
        EXPECT_TRUE(mirrored) << edges << read_file(folder / "s.csv");
      }
    }
  }
  EXPECT_GT(lopsided, 40);
}

TEST_F(GenesStates, AStateThatNeedsUnevenWeightsIsFound) {
  // S stays off beside a high A0 only where the edge between them is weak.
  const GeneTable states = states_of(toggles(1) + "A0 S 1\nS S 1\n", "--runs 8000");
  ASSERT_EQ(report["states"], 4);
  EXPECT_GT(states.at(3, "A0"), 0.45);
  EXPECT_LT(states.at(3, "S"), 0.1);
}

TEST(GenesSymmetry, GroupsMustHaveMirrorImagesOnlyWhereTheProblemIsSymmetric) {
  Levels levels(2, 2000);
  for (int run = 0; run < levels.runs; ++run) levels.row(run / 1000)[run] = 0.5F;
  const auto cut_at = [](const std::vector<int>& ends) {
    Groups groups;
    for (int run = 0; const int end : ends) {
      for (Runs& runs = groups.emplace_back(); run < end; ++run) runs.push_back(run);
    }
    return groups;
  };
  const auto toggle = make_problem({{"network", "builtin:toggle"}});
  EXPECT_TRUE(respects_symmetry(*toggle, levels, cut_at({2000})));
  EXPECT_TRUE(respects_symmetry(*toggle, levels, cut_at({1000, 2000})));
  EXPECT_FALSE(respects_symmetry(*toggle, levels, cut_at({300, 1000, 2000})));
  const auto biased = make_problem({{"network", "builtin:toggle"}, {"start", "A=1"}});
  EXPECT_TRUE(respects_symmetry(*biased, levels, cut_at({300, 1000, 2000})));
}

TEST_F(GenesStates, ATogglesStatesAreTheRunsInWhichEachGeneLeads) {
  const GeneTable states = states_of(toggles(1), "--runs 4000", 2000);
  ASSERT_EQ(report["unsettled"], 0);
  const Levels levels = final_levels();
  int a_leads = 0;
  for (int run = 0; run < levels.runs; ++run) a_leads += levels.row(0)[run] > levels.row(1)[run] ? 1 : 0;
  EXPECT_EQ(states.at(states.at(0, "A0") > states.at(0, "B0") ? 0 : 1, "runs"), a_leads);
}

TEST_F(GenesStates, OneCloudIsOneStateHoweverWideOrWhereverItLies) {
  for (const char* edges :
       {"A B 1\nA C 2\nA D 1\nA E 2\nA F 1\nA G 2\nA H 1\nA I 2\nA J 1\nA K 2\n", "A B 1\nB A 2\n"}) {
    expect_reached(states_of(edges, "--runs 1000"));
    EXPECT_EQ(report["states"], 1) << edges;
  }
  states_of(toggles(1), "--runs 1000 --set r=0.25");
  EXPECT_EQ(report["states"], 1);
  // Genes this steep are both fully on if both weights are weak. That state lies on the border between the other two.
  const GeneTable steep = states_of(toggles(1), "--runs 4000 --set n=100");
  ASSERT_EQ(report["states"], 3);
  EXPECT_NEAR(steep.at(2, "share"), std::pow(std::log10(2), 2), 0.02);
  EXPECT_NEAR(steep.at(2, "A0") + steep.at(2, "B0"), 1, 1e-3);
}

TEST_F(GenesStates, TheOrderOfTheRunsDoesNotMatter) {
  std::mt19937 random(1);
  for (const std::string& edges :
       {toggles(4), toggles(1) + "A0 S 1\nS S 1\n", std::string("A B 2\nB C 1\nC D 2\nD E 1\nE F 1\n"),
        read_file(source_folder() / "assets/networks/teams.topo")}) {
    states_of(edges, "--runs 6000");
    const auto problem = make_problem({{"network", folder / "n.topo"}});
    Levels levels = final_levels();
    const auto list = [&] {
      std::vector<std::pair<std::size_t, std::vector<float>>> rows;
      for (const State& state : StateFinder(*problem).find(levels, std::vector<float>(levels.runs)).list)
        rows.emplace_back(state.runs.size(), typical_levels(*problem, levels, state));
      std::ranges::sort(rows);
      return rows;
    };
    const auto before = list();
    const std::uint_fast32_t seed = random();
    for (int gene = 0; gene < levels.genes; ++gene) std::ranges::shuffle(levels.row(gene), std::mt19937(seed));
    EXPECT_EQ(list(), before) << edges;
  }
}

TEST_F(GenesStates, AnUnstableStateIsMarked) {
  const GeneTable states = states_of(toggles(1), "--set k=5 --start A0=0,B0=0");
  EXPECT_EQ(states.rows.at(0).at(0), "unstable");
  EXPECT_NEAR(states.at(0, "A0"), 0.2417, 1e-4);
  EXPECT_EQ(report["unstable"], 1);
  EXPECT_THAT(report["stability"], ElementsAre("unstable"));

  // One switch stays on its saddle, while the other, whose weights are drawn, goes either way.
  states_of(toggles(1) + "C D 2 5\nD C 2 5\n", "--runs 200 --start C=0,D=0");
  EXPECT_THAT(report["stability"], ElementsAre("unstable", "unstable"));
}

TEST_F(GenesStates, StabilityChangesWithinOnePercentOfEachBifurcation) {
  const auto stability = [&](const std::string& edges, const std::string& options) {
    states_of(edges, options);
    return report["stability"].at(0).get<std::string>();
  };
  const double pitchfork = 8.0 / 3 * std::pow(2.0 / 3, 0.25);
  const double hopf = 4 * std::pow(2, 0.25);
  for (const auto& [factor, expected] : {std::pair(0.99, "stable"), std::pair(1.01, "unstable")}) {
    EXPECT_EQ(stability(toggles(1), fmt::format("--start A0=0,B0=0 --set k=1,r={}", factor * pitchfork)), expected);
    EXPECT_EQ(
        stability("A B 2\nB C 2\nC A 2\n", fmt::format("--start A=0,B=0,C=0 --set k=1,d=3,r={}", 3 * factor * hopf)),
        expected);
    EXPECT_EQ(stability("A A 1\n", fmt::format("--start A=0 --set n=1,e=0,k={}", factor)), expected);
  }
  EXPECT_EQ(stability("A A 1\n", "--start A=0 --set n=0.5,e=0"), "unstable");
  EXPECT_EQ(stability(toggles(1), "--set k=5 --hold A0=0.2417"), "stable");

  // Each gene of this chain doubles a disturbance, and passes it on. Still, every disturbance leaves at its end.
  std::string chain;
  for (int gene = 0; gene < 30; ++gene) chain += fmt::format("g{} g{} 1 2\n", gene, gene + 1);
  std::string starts = "--set e=0 --hold g0=0.5 --start ";
  for (int gene = 1; gene <= 30; ++gene) starts += fmt::format("g{}=0.5,", gene);
  EXPECT_EQ(stability(chain, starts), "stable");
}

TEST(GenesClusters, EveryRunOfAnyCloudsEndsInOneGroupAndNoGroupIsEmpty) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    Levels levels(1, 400);
    std::lognormal_distribution<float> lumpy(0, 1.5F);
    std::vector<float> odds(12);
    for (float& each : odds) each = lumpy(random);
    std::discrete_distribution<int> lump(odds.begin(), odds.end());
    std::uniform_real_distribution<float> within(0, 1);
    for (float& level : levels.values) level = (static_cast<float>(lump(random)) + within(random)) / 12;
    Groups halves(2);
    for (int run = 0; run < levels.runs; ++run) halves[run % 2].push_back(run);
    std::multiset<int> seen;
    for (const Runs& runs : split_at_valleys(levels, halves, 1, RunSampler(levels))) {
      ASSERT_FALSE(runs.empty());
      seen.insert(runs.begin(), runs.end());
    }
    ASSERT_EQ(seen.size(), levels.runs);
    ASSERT_EQ(std::ranges::adjacent_find(seen), seen.end());
  }
}

TEST(GenesClusters, CloudsArePartedOnlyAtAValley) {
  const auto sizes_for = [&](const std::vector<std::pair<int, float>>& clouds) {
    std::mt19937 random(1);
    std::normal_distribution<float> noise(0, 0.1F);
    Levels levels(2, 3000);
    for (int run = 0; const auto& [runs, centre] : clouds) {
      for (int i = 0; i < runs; ++i, ++run) {
        levels.row(0)[run] = centre + noise(random);
        levels.row(1)[run] = 3 - centre + noise(random);
      }
    }
    Runs all(levels.runs);
    std::iota(all.begin(), all.end(), 0);
    std::multiset<std::size_t> sizes;
    for (const Runs& runs : split_at_valleys(levels, {all}, 1, RunSampler(levels))) sizes.insert(runs.size());
    return sizes;
  };
  EXPECT_THAT(sizes_for({{1500, 1}, {1500, 1.15F}}), ElementsAre(3000));
  EXPECT_THAT(sizes_for({{900, 0.5F}, {2000, 1.5F}, {100, 2.5F}}), ElementsAre(100, 900, 2000));
}

}  // namespace
}  // namespace warpscope::test
