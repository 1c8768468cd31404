// The equations, against known values, on every implementation.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "engine/compare/compare.hpp"
#include "engine/run/verify.hpp"
#include "gpu/compiler.hpp"
#include "workloads/genes/genes.hpp"
#include "workloads/genes/impl/tiles.hpp"
#include "workloads/genes/impl/tuned.hpp"
#include "workloads/genes/model/draws.hpp"
#include "workloads/genes/prepare.hpp"
#include "workloads/genes/runs/ensemble_run.hpp"
#include "workloads/genes/runs/sample.hpp"
#include "workloads/genes/tables.hpp"

namespace warpscope::test {
namespace {

using namespace genes;
using ::testing::HasSubstr;

class GenesModel : public OnHostAndDevice {
 protected:
  [[nodiscard]] static std::string fastest() { return where() == Where::device ? "tuned" : "cpu"; }

  GeneTable final_levels(const std::string& network, const std::string& options, const std::string& impl = fastest()) {
    report = run_genes(network, fmt::format("{} --impl {} --out {}", options, impl, folder / "final.csv"));
    return GeneTable(folder / "final.csv");
  }

  GeneTable courses(const std::string& network, const std::string& options) {
    final_levels(network, options + " --courses " + folder / "courses.csv");
    return GeneTable(folder / "courses.csv");
  }

  Runner solved(const Implementation& implementation, const Values& values) {
    return solve(workload, {&implementation}, workload.prepare(values, {}), context);
  }

  std::vector<float> levels_of(const Runner& runner) {
    const auto& ensemble = static_cast<const EnsembleRun&>(runner.run());
    return download(ensemble, ensemble.levels(), context).values;
  }

  GenesWorkload workload;
  Folder folder;
  Json report;
};
ON_HOST_AND_DEVICE(GenesModel);

std::vector<std::string> shell_words(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word, '\'');) words.push_back(word);
  return words;
}

void expect_level(double found, double expected) { EXPECT_NEAR(found, expected, 1e-4 * std::max(1.0, expected)); }

void expect_case(const GeneTable& found, const std::string& expected) {
  ASSERT_EQ(found.rows.size(), 1);
  if (expected.ends_with(".csv")) {
    const GeneTable table(gene_case(expected));
    EXPECT_EQ(found.header, table.header);
    for (const std::string& gene : table.header) expect_level(found.at(0, gene), table.at(0, gene));
    return;
  }
  std::vector<std::string> genes;
  for (const std::string& entry : split_at(expected, ',')) {
    genes.push_back(split_at(entry, '=').at(0));
    expect_level(found.at(0, genes.back()), std::stod(split_at(entry, '=').at(1)));
  }
  EXPECT_EQ(found.header, genes);
}

TEST_P(GenesModel, EveryCaseHoldsOnEveryImplementation) {
  const std::map<std::string, std::string> messages{
      {"bad_type", ":3: the type '7'"},   {"cut_line", ":4: the type is missing"},      {"header_only", "has no genes"},
      {"unknown_gene", "no gene 'C'"},    {"negative_start", "'A' cannot be negative"}, {"signed", "unknown sign"},
      {"types_3_to_6", "only their sign"}};
  const auto lines = split_at(read_file(gene_case("expected.tsv")), '\n');
  ASSERT_EQ(lines.size(), 17);
  for (const Implementation* implementation : implementations_of(workload)) {
    for (const std::string& line : std::span(lines).subspan(1)) {
      const auto cells = split_at(line, '\t');
      SCOPED_TRACE(cells[0] + " on " + implementation->name);
      const std::string out = folder / (cells[0] + ".csv");
      std::vector<std::string> arguments{"genes", gene_case(cells[1]), "--impl", implementation->name, "--out", out};
      std::ranges::copy(shell_words(cells[2]), std::back_inserter(arguments));
      const Outcome outcome = run(arguments);
      EXPECT_THAT(outcome.err, HasSubstr(messages.contains(cells[0]) ? messages.at(cells[0]) : ""));
      ASSERT_EQ(outcome.status, cells[3] == "error" ? 2 : 0) << outcome.err;
      ASSERT_EQ(std::filesystem::exists(out), outcome.status == 0);
      if (outcome.status == 0) expect_case(GeneTable(out), cells[3]);
    }
  }
}

TEST_P(GenesModel, EveryImplementationAgreesWithReference) {
  for (const Verdict& verdict : verify(workload, implementations_of(workload), context)) {
    EXPECT_GE(verdict.checks, std::ssize(workload.jobs().verify())) << verdict.implementation->name;
    EXPECT_THAT(verdict.failures, ::testing::IsEmpty()) << verdict.implementation->name;
  }
}

TEST_P(GenesModel, ExtremeSettingsAndLongOscillationsStayWithinTheTolerance) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"builtin:repressilator", "--time 200 --set r=8,k=1"},
      {"builtin:cascade", "--time 3 --set r=0 --start S=1,A=2"},
      {"builtin:cascade", "--time 3 --set n=100,r=1e6,k=1e6"},
      {"builtin:cascade", "--time 3 --set n=0.1,e=0 --start S=0,A=0"},
      {"builtin:cascade", "--time 1e-8 --set d=1e9,r=1e9"},
      {"builtin:cascade", "--time 1e9 --set d=1e-9,r=1e-9"},
      {"builtin:cascade", "--time 1e-50 --interval 1"},
      {"builtin:cascade", "--time 30 --set r=1e6 --start S=0,A=0,B=0,C=0,D=0"},
      {"builtin:random", "--genes 80 --inhibitors 0.5 --time 16 --start g0=1e6"},
      {"builtin:random", "--genes 80 --time 1 --set k=0"},
      {folder.add("no-edges.topo", "A B 0"), "--time 2"}};
  for (const auto& [network, options] : cases) {
    const GeneTable expected = final_levels(network, options, "reference");
    for (const Implementation* implementation : implementations_of(workload)) {
      SCOPED_TRACE(options + " on " + implementation->name);
      const GeneTable found = final_levels(network, options, implementation->name);
      for (const std::string& gene : expected.header) expect_level(found.at(0, gene), expected.at(0, gene));
    }
  }
}

TEST_P(GenesModel, TheToggleSwitchSplitsWithinOnePercentOfItsBifurcation) {
  const double critical = 8.0 / 3 * std::pow(2.0 / 3, 0.25);
  const auto states_at = [&](double r) {
    final_levels("builtin:toggle",
                 fmt::format("--time 4000 --runs 64 --set r={},e=1,k=1 --states {}", r, folder / "states.csv"));
    EXPECT_EQ(report["unsettled"], 0);
    return report["states"].get<int>();
  };
  EXPECT_EQ(states_at(0.99 * critical), 1);
  EXPECT_EQ(states_at(1.01 * critical), 2);
  ASSERT_EQ(states_at(3), 2);
  const GeneTable states(folder / "states.csv");
  for (const int state : {0, 1}) {
    expect_level(std::max(states.at(state, "A"), states.at(state, "B")), 1.469888);
    expect_level(std::min(states.at(state, "A"), states.at(state, "B")), 0.449906);
  }
  EXPECT_EQ(states.at(0, "runs") + states.at(1, "runs"), 64);
}

// Returns the time between the last two moments at which lacI rises through its mean.
double period_of(const GeneTable& table) {
  double mean = 0;
  for (std::size_t row = table.rows.size() - 200; row < table.rows.size(); ++row) mean += table.at(row, "lacI") / 200;
  std::vector<double> rises;
  for (std::size_t row = table.rows.size() - 200; row < table.rows.size(); ++row) {
    const double before = table.at(row - 1, "lacI") - mean;
    const double after = table.at(row, "lacI") - mean;
    if (before < 0 && after >= 0)
      rises.push_back(std::lerp(table.at(row - 1, "time"), table.at(row, "time"), before / (before - after)));
  }
  return rises.at(rises.size() - 1) - rises.at(rises.size() - 2);
}

TEST_P(GenesModel, TheRepressilatorRingsWithinOnePercentOfItsBifurcation) {
  const double critical = 4 * std::pow(2, 0.25);
  const auto options = [](double r, const char* rest) {
    return fmt::format("--set r={},e=1,k=1 --start lacI=1,tetR=0.5,cI=0.2 {}", r, rest);
  };
  final_levels("builtin:repressilator", options(0.99 * critical, "--time 6000"));
  EXPECT_EQ(report["unsettled"], 0);
  final_levels("builtin:repressilator", options(1.01 * critical, "--time 6000"));
  EXPECT_EQ(report["unsettled"], 1);
  EXPECT_EQ(report["states"], 0);

  // At the bifurcation, the period is that of a small oscillation about the steady level, 1.189.
  const std::string small_swing = "--time 30 --interval 0.05 --start lacI=1.2,tetR=1.19,cI=1.18";
  EXPECT_NEAR(period_of(courses("builtin:repressilator", options(critical, small_swing.c_str()))),
              2 * std::numbers::pi / std::sqrt(3), 1e-3);
  EXPECT_NEAR(period_of(courses("builtin:repressilator", options(8, "--time 60 --interval 0.05"))), 3.87140, 2e-4);
}

std::string real_network(const char* name) { return (source_folder() / "../shared/genes/real" / name).string(); }

TEST_P(GenesModel, RealNetworksGiveTheirReferenceValues) {
  NEEDS_DATA(real_network(""));
  const auto expect = [&](const char* name, const std::map<std::string, double>& levels, double total) {
    std::string starts;
    for (const std::string& gene : final_levels(real_network(name), "--time 0").header) starts += gene + "=1,";
    for (const Implementation* implementation : implementations_of(workload)) {
      // With 256 runs, `tuned` uses its register kernel even for the larger network.
      const int runs = implementation->name == "tuned" ? 256 : 1;
      const GeneTable found = final_levels(
          real_network(name), fmt::format("--time 10 --runs {} --set r=3,e=1,k=1 --start {}", runs, starts),
          implementation->name);
      for (const auto& [gene, level] : levels) expect_level(found.at(runs - 1, gene), level);
      double sum = 0;
      for (const std::string& gene : found.header) sum += found.at(runs - 1, gene);
      expect_level(sum, total);
    }
  };
  expect("EMT_plosCompBio.tpo", {{"ZEB1", 2.999654}, {"miR-200b", 0.000511}}, 36.90641);
  expect("dream4_size100_1_signed.tsv", {{"G1", 0.007503}, {"G2", 2.581376}}, 130.60484);
  EXPECT_EQ(run_genes(real_network("ToggleSwitch.tpo"), "--time 1 --impl cpu")["edges"], 2);
}

TEST_P(GenesModel, TheEmtEnsembleHasItsTwoStates) {
  NEEDS_DATA(real_network(""));
  for (const int runs : {2000, 20000}) {
    final_levels(real_network("EMT_plosCompBio.tpo"),
                 fmt::format("--time 50 --runs {} --states {}", runs, folder / "s.csv"));
    EXPECT_NEAR(report["unsettled"].get<double>() / runs, 0.006, 0.004);
    ASSERT_EQ(report["states"], 2);
    const GeneTable states(folder / "s.csv");
    EXPECT_NEAR(states.at(0, "share"), 0.82, 0.03);
    EXPECT_NEAR(states.at(0, "ZEB1"), 0.993, 0.003);
    EXPECT_NEAR(states.at(0, "miR-200b"), 0.006, 0.002);
    EXPECT_NEAR(states.at(1, "share"), 0.18, 0.03);
    EXPECT_NEAR(states.at(1, "ZEB1"), 0.0005, 0.0003);
    EXPECT_NEAR(states.at(1, "miR-200b"), 0.5, 0.003);
  }
}

TEST_P(GenesModel, AResultDependsOnTheSeedAndNotOnTheSlices) {
  for (const Values& network :
       {Values{{"network", "builtin:teams"}, {"runs", std::int64_t{40}}},
        Values{{"network", "builtin:random"}, {"genes", std::int64_t{2500}}, {"inhibitors", 0.5}}}) {
    for (const Implementation* implementation : implementations_of(workload)) {
      Values values = network;
      values.set("time", 1.9);
      values.set("interval", "0.5");
      if (implementation->name == "resident" && network.has("genes")) continue;  // too large for it
      Runner whole(workload, {implementation}, workload.prepare(values, {}), context);
      const auto in_slices_of = [&](std::int64_t items) {
        whole.rewind();
        while (whole.step() < 4) whole.advance_items(4, items);
        return levels_of(whole);
      };
      const std::vector<float> fused = in_slices_of(std::numeric_limits<std::int64_t>::max());
      EXPECT_TRUE(fused == in_slices_of(1)) << implementation->name;
      values.set("seed", std::int64_t{2});
      EXPECT_FALSE(fused == levels_of(solved(*implementation, values))) << implementation->name;
    }
  }
}

TEST_P(GenesModel, DrawsFollowTheirDistributionsAndDoNotDependOnTheCount) {
  const std::string network = folder.add("n.topo", "A C 1\nB C 1\n");
  const GeneTable starts = final_levels(network, "--time 0 --runs 4000 --set r=6,d=2 --start B=0.25");
  const GeneTable sums = final_levels(network, "--op activation --runs 4000 --set n=1 --start A=2,B=0");
  int low_starts = 0;
  int light_weights = 0;
  for (std::size_t row = 0; row < 4000; ++row) {
    ASSERT_EQ(starts.at(row, "B"), 0.25);
    ASSERT_THAT(starts.at(row, "A"), ::testing::DoubleNear(1.5, 1.5));
    ASSERT_THAT(sums.at(row, "C"), ::testing::DoubleNear(5.5, 4.5));
    low_starts += starts.at(row, "A") < 1 ? 1 : 0;
    light_weights += sums.at(row, "C") < std::sqrt(10) ? 1 : 0;
  }
  EXPECT_NEAR(low_starts, 1333, 120);
  EXPECT_NEAR(light_weights, 2000, 120);
  EXPECT_EQ(final_levels(network, "--time 0 --runs 3 --set r=6,d=2 --start B=0.25").rows.at(2), starts.rows.at(2));
}

TEST_P(GenesModel, HeldGenesAndOwnWeightsGiveTheClosedForm) {
  const std::string network = folder.add("n.topo", "A C 1 0.5\nB C 2 3\nOff C 1\n");
  for (const Implementation* implementation : implementations_of(workload)) {
    const std::string options = "--time 1.5 --set r=2,n=2 --start C=0.1 --hold A=high,B=0.25 --hold Off=off";
    const GeneTable found = final_levels(network, options + " --activations " + folder / "a.csv", implementation->name);
    const double steady = 2 * (1 + 0.09) / (1 + 1 + 0.09 + 0.5625);
    EXPECT_NEAR(found.at(0, "C"), steady + (0.1 - steady) * std::exp(-1.5), 2e-6) << implementation->name;
    EXPECT_EQ(found.at(0, "A"), 2);
    EXPECT_EQ(found.at(0, "B"), 0.25);
    EXPECT_EQ(found.at(0, "Off"), 0);
    EXPECT_EQ(GeneTable(folder / "a.csv").rows.at(0), (std::vector<std::string>{"0", "1", "0", "0"}));
  }
}

TEST_P(GenesModel, LiveChangesKeepTheLevelsAndTakeEffect) {
  for (const std::int64_t size : {12, 2500}) {
    Values values{
        {"network", "builtin:random"}, {"genes", size}, {"inhibitors", 0.5}, {"time", 0.2}, {"interval", "0.1"}};
    const auto before = workload.prepare(values, {});
    values.set("set", "r=40,d=2,n=2,spread=3");
    values.set("hold", "g3=100");
    const auto after = workload.adjust(*before, values);
    const auto changed = [&](const Implementation& implementation) {
      Runner runner = solve(workload, {&implementation}, before, context);
      const float level = levels_of(runner).at(0);
      runner.retune(after, {});
      EXPECT_EQ(levels_of(runner).at(0), level);
      runner.advance_to(4);
      EXPECT_EQ(levels_of(runner).at(3), 100);
      return runner;
    };
    const Runner trusted = changed(workload.reference());
    EXPECT_GT(std::ranges::count_if(levels_of(trusted), [](float level) { return level > 1.5; }), 1);
    for (const Implementation* implementation : implementations_of(workload)) {
      if (implementation->name == "resident" && size > 12) continue;  // too large for it
      EXPECT_EQ(disagreement(workload, trusted, changed(*implementation), context), "") << implementation->name;
    }
  }
}

TEST_P(GenesModel, StraysAreExcusedButNotAWrongRunOrAWrongModel) {
  const Implementation& implementation = workload.implementation(fastest());
  Values values{{"network", "builtin:toggle"}, {"runs", std::int64_t{1000}}, {"set", "r=3,k=1,e=1"}, {"time", 5.0}};
  const Runner trusted = solved(workload.reference(), values);
  BorrowedScratch scratch(context);
  const auto with_one_spoilt = [&](std::size_t field) {
    const Runner spoilt = solved(implementation, values);
    const float wrong = 2.9F;
    const Band band{Where::host, ElementType::f32(), {999, 1, 1, 1}, reinterpret_cast<const std::byte*>(&wrong), 4};
    spoilt.run().write(field, context.bring(band, where(), scratch));
    return disagreement(workload, trusted, spoilt, context);
  };
  EXPECT_EQ(with_one_spoilt(0), "");
  EXPECT_THAT(with_one_spoilt(1), HasSubstr("first step at (999, 1)"));
  values.set("set", "r=3.001,k=1,e=1");
  EXPECT_THAT(disagreement(workload, trusted, solved(implementation, values), context), HasSubstr("levels"));
}

TEST_P(GenesModel, AFitRecoversKnownWeightsAndItsNetworkRunsAgain) {
  const std::vector<double> known{2, 1.5, 3, 2.5, 1.2, 0.6, 1.8, 0.9};
  const std::vector<std::string> edges{"S A 1", "A B 1", "S C 1", "B C 2", "C D 1", "A D 1", "D S 2", "D B 2"};
  std::string weighted;
  for (std::size_t i = 0; i < edges.size(); ++i) weighted += fmt::format("{} {}\n", edges[i], known[i]);
  const std::string options = "--time 8 --interval 0.5 --runs 4 --seed 7 --set r=2";
  const GeneTable truth =
      final_levels(folder.add("true.topo", weighted), options + " --courses " + folder / "c.csv", "reference");

  for (const Implementation* implementation : implementations_of(workload)) {
    if (implementation->speed_rank < 2) continue;
    const Json fit =
        run_genes("builtin:cascade",
                  fmt::format("--fit {} --set r=2 --generations 80 --impl {} --out {} --courses {}", folder / "c.csv",
                              implementation->name, folder / "fitted.topo", folder / "f.csv"));
    EXPECT_LT(fit["residual"].get<double>(), 1e-4) << implementation->name;
    for (std::size_t i = 0; i < known.size(); ++i)
      EXPECT_NEAR(fit["weights"][i]["weight"].get<double>() / known[i], 1, 0.01);
    const GeneTable again = final_levels(folder / "fitted.topo", options);
    for (const std::string& gene : truth.header) {
      EXPECT_NEAR(again.at(3, gene), truth.at(3, gene), 1e-3);
      EXPECT_NEAR(GeneTable(folder / "f.csv").at(67, gene), truth.at(3, gene), 1e-3);
    }
  }
}

TEST_P(GenesModel, AFitEstimatesTheStartOfAGeneThatWasNotMeasured) {
  const GeneTable all = courses(folder.add("true.topo", "A B 2 1.7\nB A 2 0.8\n"),
                                "--time 6 --interval 0.25 --set r=3,e=1 --start A=0.4,B=1.1");
  std::string measured = "time,A,B\n";
  for (std::size_t row = 0; row < all.rows.size(); ++row)
    measured +=
        fmt::format("{},{},{}\n", all.at(row, "time") + 10, all.at(row, "A"), row % 3 == 2 ? all.rows[row][2] : "");
  const Json fit = run_genes("builtin:toggle", fmt::format("--fit {} --set r=3,e=1 --generations 60 --impl {}",
                                                           folder.add("m.csv", measured), fastest()));
  EXPECT_NEAR(fit["weights"][0]["weight"].get<double>(), 1.7, 0.01);
  EXPECT_NEAR(fit["weights"][1]["weight"].get<double>(), 0.8, 0.01);
}

TEST_P(GenesModel, EveryItemHasAnOwnerAndEveryReadyMadeJobPrepares) {
  for (const Values& values : {Values{{"network", "builtin:teams"}, {"runs", std::int64_t{70}}, {"time", 0.1}},
                               Values{{"network", "builtin:teams"}, {"time", 0.1}}}) {
    for (const Implementation* implementation : implementations_of(workload)) {
      const Runner runner = solved(*implementation, values);
      const Decomposition decomposition = runner.run().decomposition();
      EXPECT_EQ(decomposition.items, runner.run().bounds(0));
      const Point last{decomposition.items.width - 1, decomposition.items.height - 1};
      EXPECT_EQ(decomposition.storage.offset(last), 4 * (decomposition.items.width * decomposition.items.height - 1));
      EXPECT_EQ(decomposition.reads(last).regions.size(), 2);
      if (where() == Where::host) continue;
      EXPECT_TRUE(decomposition.owner(last).warp_part.contains(last)) << implementation->name;
    }
  }
  for (const Job& preset : workload.jobs().presets(Where::host)) {
    const auto problem = workload.prepare(preset.values, {});
    EXPECT_EQ(workload.prepare(problem->settings, {})->settings, problem->settings);
    EXPECT_THAT(problem->warnings, ::testing::IsEmpty());
    EXPECT_TRUE(workload.prepare(workload.jobs().small_like(*problem), {})->last_step.has_value());
    EXPECT_GE(workload.jobs().size_sweep(*problem).size(), 8);
    EXPECT_FALSE(workload.prepare(workload.jobs().size_sweep(*problem).at(1).values, {})->last_step.has_value());
  }
}

TEST(GenesMethod, ItsWeightsMeetTheOrderConditions) {
  // On x' = x - x², a fourth-order step's error falls 32 times when its length is halved, and its estimate 16 times.
  const auto errors_of = [](double dt) {
    double result = 0.2;
    double trial = result;
    double estimate = 0;
    for (int stage = 0; stage < stage_count; ++stage) {
      const double change = dt * trial * (1 - trial);
      trial = result + weights_of(stage).trial * change;
      result += weights_of(stage).result * change;
      estimate += weights_of(stage).error * change;
    }
    return std::pair(result - 1 / (1 + 4 * std::exp(-dt)), estimate);
  };
  EXPECT_NEAR(std::log2(errors_of(0.8).first / errors_of(0.4).first), 5, 0.7);
  EXPECT_NEAR(std::log2(errors_of(0.4).second / errors_of(0.2).second), 4, 0.7);
}

TEST(GenesTuned, ItsKernelCompilesForANetworkAndGuardsOnlyWhereItMust) {
  const auto source_for = [](const char* set) {
    return register_kernel_source(*make_problem({{"network", "builtin:toggle"}, {"set", set}}), 1);
  };
  EXPECT_THAT(source_for("").instance, HasSubstr("<4, false, 2, 5, 6>"));
  EXPECT_THAT(source_for("n=20.5").instance, HasSubstr("<0, true,"));
  EXPECT_FALSE(gpu::compile(source_for("n=20.5"), 90).code.empty());
}

TEST(GenesTuned, TilesAreBalancedAndGiveEachListItsSum) {
  const Network network = random_network(270'000, 0);
  const Draws draws(3, Draws::Purpose::weights);
  std::vector<float> weights(network.edges());
  for (int edge = 0; float& weight : weights) weight = draws.uniform(0, edge++);
  const auto level = [](std::int64_t gene) { return 1e5F * static_cast<float>(gene % 1009); };
  const Pieces pieces = cut_into_pieces(network, Tiles::longest_piece);
  const Tiles tiles = make_tiles(network, pieces, weights, 40, 8192);
  ASSERT_EQ(tiles.count(), 80);
  ASSERT_EQ(tiles.windows, 2);

  std::vector<FixedPoint> sums(pieces.count());
  for (int part = 0; part < 160; ++part) {
    const int tile_edges = tiles.first_edge[part | 1U] - tiles.first_edge[part & ~1U];
    ASSERT_LE(tile_edges, network.edges() / 80 + Tiles::longest_piece);
    for (int i = tiles.first_edge[part]; i < tiles.first_edge[part + 1]; ++i) {
      const TileEdge edge = tiles.edges[i];
      const FixedPoint term = FixedPoint::of(edge.share, level(edge.source() + (part % 2 << TileEdge::source_bits)));
      FixedPoint& sum = sums[tiles.first_piece[part / 2] + edge.piece()];
      sum = {sum.coarse + term.coarse, sum.fine + term.fine};
    }
  }
  for (int list = 0; list < network.genes(); list += network.length(list + 1) > 1000 ? 1 : 7) {
    double expected = 0;
    for (int edge = network.first[list]; edge < network.first[list + 1]; ++edge)
      expected += weights[edge] * level(network.source[edge]);
    double found = 0;
    for (int piece = pieces.first[list]; piece < pieces.first[list + 1]; ++piece)
      found += sums[piece].value() * tiles.total_weight[piece];
    ASSERT_NEAR(found / expected, 1, 1e-6) << list;
  }
}

}  // namespace
}  // namespace warpscope::test
