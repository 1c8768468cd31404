// Networks and time courses as people save them, and what the command refuses.

#include <fmt/format.h>

#include <random>

#include "workloads/genes/genes.hpp"
#include "workloads/genes/io/courses_file.hpp"
#include "workloads/genes/io/network_file.hpp"
#include "workloads/genes/io/networks.hpp"
#include "workloads/genes/io/prescan.hpp"
#include "workloads/genes/parameters.hpp"
#include "workloads/genes/prepare.hpp"
#include "workloads/genes/tables.hpp"

namespace warpscope::test {
namespace {

using namespace genes;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(GenesFiles, ANetworkReadsTheSameHoweverItWasSaved) {
  for (const char* text : {"A\tB\t1\t0.5\nB\tA\t2", "Source\tTarget\tType\tWeight\r\n  A  B 1 0.5 \rB A 2\n\n",
                           "\xEF\xBB\xBFGene1,Gene2,Type\r\nA, B, +, 0.5\r\nB,A,'-,\r\n,,,\r\n",
                           "\"source\";\"target\";\"sign\";\"k\"\n\"A\";\"B\";1,0;0,5\nB;A;-1;\n",
                           "sep=,\nMy network, version 2\n\nWeight,Type,Target,Source\n0.5,1,B,A\n,2,A,B\n",
                           "# note, with commas\nA\tB\tActivates\t5e-1\t\nB\tA\tinhibits\nA\tB\t+\t0.5\nA\tA\t0\n"}) {
    EXPECT_EQ(edges_of(network_of(text)), "A>B:0.5 B|A") << text;
    EXPECT_THAT(network_of(text).warnings, ::testing::IsEmpty());
  }
  EXPECT_EQ(edges_of(network_of("A activates B C\nD\n", "n.SIF")), "A>B A>C");
}

TEST(GenesFiles, GenesMayHaveTheNamesOfColumns) {
  EXPECT_EQ(edges_of(network_of("A activates mode to\n", "n.sif")), "A>mode A>to");
}

TEST(GenesFiles, APrescanRefusesExactlyWhatIsPastALimit) {
  std::mt19937 random(7);
  for (const int names : {3, 16, 17, 256, 5000, 100'000}) {
    std::string text = "Row,Type,Target,Source\n";
    for (int row = 0; row < 2 * names; ++row)
      text += fmt::format("{},+-,g{},\"g{}\"\n", row, random() % names, random() % names);
    const std::int64_t genes = network_of(text).genes();
    const std::int64_t edges = std::int64_t{4} * names;
    const auto prescan = [&](NetworkLimits limits) {
      return [&text, limits] { prescan_network({"n.csv", text}, limits); };
    };
    EXPECT_NO_THROW(prescan({genes, edges})());
    EXPECT_THAT(prescan({genes - 1, edges}), refuses_with("n.csv: there are more genes than the limit"));
    EXPECT_THAT(prescan({genes, edges - 1}), refuses_with("n.csv: there are more edges than the limit"));
  }
}

TEST(GenesFiles, SamplesRefuseTooManyEdgesAndNeverANetworkThatFits) {
  constexpr std::int64_t rows = 400'000;
  const Folder folder;
  std::mt19937 random(11);
  // Stretches of `run` rows alternate between edges and rows of type 0, so half of the rows are not edges.
  for (const std::int64_t run : {std::int64_t{1}, std::int64_t{2500}, rows / 2}) {
    std::string text = "Title\r\nRow,Type,Target,Source\r\n";
    for (std::int64_t row = 0; row < rows; ++row)
      text += fmt::format("{},{},g{},g{}\r\n", row, row / run % 2, random() % 1000, random() % 1000);
    const std::string file = folder.add("n.csv", text);
    EXPECT_NO_THROW(sample_edges(file, {.edges = rows / 2})) << run;
    const std::int64_t too_few = run == 1 ? rows * 48 / 100 : rows / 6;
    EXPECT_THAT([&] { sample_edges(file, {.edges = too_few}); }, refuses_with("n.csv: there are more edges")) << run;
  }
  EXPECT_NO_THROW(sample_edges(folder.add("bad.csv", "A B 1\n" + std::string(8 << 20, '\0')), {.edges = 1}));
}

TEST(GenesFiles, WhatIsLeftOutOfANetworkIsSaid) {
  const Network cited = network_of("Source,Target,Type,PMID\nA,B,1,123456\n");
  EXPECT_EQ(edges_of(cited), "A>B");
  EXPECT_THAT(cited.warnings, ElementsAre(HasSubstr("'PMID'")));
  const Network repeated = network_of("A B 1 2\nA B 1 3\n");
  EXPECT_EQ(edges_of(repeated), "A>B:2");
  EXPECT_THAT(repeated.warnings, ElementsAre(HasSubstr("another weight")));
  EXPECT_THAT(network_of("Zeb1 ZEB1 1").warnings, ElementsAre(HasSubstr("two genes")));
}

TEST(GenesFiles, ABadNetworkIsRefusedByLine) {
  const std::map<std::string, std::string> faults{{"A B 1\nA B 1 -2\n", ":2: the weight cannot be '-2'"},
                                                  {"A B 1 nan\n", ":1: the weight"},
                                                  {"A B 1.5\n", ":1: the type '1.5'"},
                                                  {"A,B,1,0,5\n", ":1: there are 5 columns"},
                                                  {"\nA\n", ":2: the type is missing after 'A'"},
                                                  {"Title\nA B 1\n", ":1: the type is missing"},
                                                  {"A,,1\n", ":1: a gene's name is empty"},
                                                  {"\"A,B,1\n", ":1: a quotation mark"},
                                                  {std::string(300, 'x') + " B 1", "limit of 256"},
                                                  {std::string("A\0 \0B\0", 6), "UTF-16"},
                                                  {"", "no genes"}};
  for (const auto& [text, message] : faults) EXPECT_THAT([&] { network_of(text); }, refuses_with(message));
}

TEST(GenesFiles, AWrittenNetworkReadsBackWhateverItsNames) {
  const std::vector<std::string> names{"=SUM(A1)", "-x",    "a,b", "TGF beta", "say \"hi\"",
                                       "#1",       "p;q;r", "@at", "é",        "+"};
  const Folder folder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Edge> edges(random() % 12);
    for (Edge& edge : edges)
      edge = {static_cast<int>(random() % 10), static_cast<int>(random() % 10), random() % 2 == 0,
              0.25F * static_cast<float>(random() % 9)};
    const Network network = make_network(names, edges);
    const std::string path = folder / (trial % 2 == 0 ? "n.csv" : "n.topo");
    write_network(network, std::vector<double>(network.given.begin(), network.given.end()), path);
    const Network again = read_network(TextReader(path));
    ASSERT_EQ(again.names, names) << read_file(path);
    ASSERT_EQ(edges_of(again), edges_of(network));
    EXPECT_THAT(again.warnings, ::testing::IsEmpty());
  }
}

TEST(GenesFiles, NamesStayTextInEveryResultAndReadBack) {
  const Folder folder;
  const std::string network = folder.add("n.tsv", "=cmd\ta,b\t1\n");
  run_genes(network, fmt::format("--time 1 --impl cpu --start =cmd=0.5,a,b=1 --out {} --courses {} --states {}",
                                 folder / "f.csv", folder / "c.csv", folder / "s.csv"));
  EXPECT_TRUE(read_file(folder / "f.csv").starts_with("'=cmd,\"a,b\"\n"));
  EXPECT_TRUE(read_file(folder / "c.csv").starts_with("time,'=cmd,\"a,b\"\n0,0.5,1\n0.02,"));
  EXPECT_EQ(read_file(folder / "s.csv"), "state,runs,share,'=cmd,\"a,b\"\nunsettled,1,1,,\n");
  EXPECT_EQ(read_courses(TextReader(folder / "c.csv"), read_network(TextReader(network))).observations.size(), 102);
}

TEST(GenesFiles, CoursesEndOnTheFinalLevelsAtExactlyTheTime) {
  const Folder folder;
  run_genes("builtin:toggle", fmt::format("--time 2.3 --interval 1 --runs 2 --impl cpu --out {} --courses {}",
                                          folder / "f.csv", folder / "c.csv"));
  const GeneTable courses(folder / "c.csv");
  ASSERT_EQ(courses.rows.size(), 8);
  const auto last = GeneTable(folder / "f.csv").rows.at(1);
  EXPECT_THAT(courses.rows.back(), ElementsAre("2", "2.3", last.at(0), last.at(1)));
}

TEST(GenesCommand, ABadOptionIsNamedAndNothingIsWritten) {
  const std::map<std::string, std::string> faults{
      {"--runs 2", "needs --time"},
      {"--time -1", "time cannot be '-1'"},
      {"--time 1 --set q=1", "--set has no 'q'"},
      {"--time 1 --set r", "give NAME=VALUE"},
      {"--time 1 --set d=0", "'d' cannot be '0'"},
      {"--time 1 --set r=1e9", "r/d"},
      {"--time 1 --hold a=1", "no gene 'a'; give one of its names, such as 'A'"},
      {"--time 1 --hold A=nan", "--hold: 'A' cannot be"},
      {"--time 1 --interval 0", "interval cannot be"},
      {"--time 1e9 --interval 1e-9", "10^9 steps"},
      {"--op activation --runs 1000000000", "over the limit"},
      {"--time 1 --states s.png", "is not saved as .png"},
      {"--fit nowhere.csv", "nowhere.csv: cannot read it"}};
  const Folder folder;
  for (const auto& [options, message] : faults) {
    std::vector<std::string> arguments{"genes", "builtin:toggle", "--impl", "cpu", "--out", folder / "f.csv"};
    std::ranges::copy(split_at(options, ' '), std::back_inserter(arguments));
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

TEST(GenesCommand, AnOutputsNameMustPromiseWhatItGets) {
  const GenesWorkload workload;
  const auto ensemble = make_problem({{"network", "builtin:toggle"}});
  const auto fit = make_problem({{"network", "builtin:cascade"}, {"fit", "builtin:cascade"}});
  for (const Output& output : workload.about().outputs) {
    const auto check = [&](const Problem& problem, const char* name) {
      return [&output, &problem, name] {
        output.check_name(name);
        if (output.check_result != nullptr) output.check_result(problem, name);
      };
    };
    for (const char* name : {"o.csv", "o.CSV", "o.txt", "-", "/dev/stdout"}) EXPECT_NO_THROW(check(*ensemble, name)());
    for (const char* name : {"o.npy", "o.xlsx", "o.csv.gz", "o.tsv", "o.topo", "o.sif", "o.parquet"})
      EXPECT_THAT(check(*ensemble, name), refuses_with("is not saved as")) << output.flag << ' ' << name;
    for (const char* name : {"o.topo", "o.tpo", "o.tsv"}) {
      if (output.flag == "out") {
        EXPECT_NO_THROW(check(*fit, name)());
      } else {
        EXPECT_THAT(check(*fit, name), refuses_with("end the name in .csv"));
      }
    }
  }
}

TEST(GenesCommand, AProblemListsTheFilesThatItRead) {
  const Values values{{"network", gene_fault("series.topo")}, {"fit", gene_fault("series.tsv")}};
  const auto problem = make_problem(values);
  EXPECT_THAT(problem->input_files, ElementsAre(gene_fault("series.topo"), gene_fault("series.tsv")));
  EXPECT_EQ(make_problem(values, problem.get())->input_files, problem->input_files);
  EXPECT_THAT(make_problem({{"network", "builtin:cascade"}, {"fit", "builtin:cascade"}})->input_files,
              ::testing::IsEmpty());
}

TEST(GenesCommand, AListIsEditedInPlace) {
  EXPECT_EQ(with_entry("r=3,a,b=1", "r", "4"), "r=4,a,b=1");
  EXPECT_EQ(with_entry("r=3,a,b=1", "a,b", ""), "r=3");
  EXPECT_EQ(with_entry("", "=x", "off"), "=x=off");
}

}  // namespace
}  // namespace warpscope::test
