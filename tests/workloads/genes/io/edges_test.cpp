// The direction, sign and weight of each edge of a network file, and the warnings for what is left out.

#include "workloads/genes/io/networks.hpp"
#include "workloads/genes/prepare.hpp"
#include "workloads/genes/tables.hpp"

namespace warpscope::test {
namespace {

using namespace genes;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(GenesEdges, AHeaderSaysWhichWayTheyPoint) {
  for (const auto& [source, target] :
       std::vector<std::pair<std::string, std::string>>{{"Repressor", "Target"},
                                                        {"source_gene", "target_gene"},
                                                        {"regulatoryGene", "targetGene"},
                                                        {"Regulator", "Gene"},
                                                        {"TF", "Target TF"},
                                                        {"Transcription factor", "Regulated gene"},
                                                        {"Gene 1", "Gene 2"},
                                                        {"from (symbol)", "to (symbol)"}}) {
    for (const std::string& text :
         {fmt::format("{},{},Type\nA,B,2\n", source, target), fmt::format("{},{},Type\nB,A,2\n", target, source),
          fmt::format(",edge_type,{},{}\n0,2,B,A\n", target, source)}) {
      const Network network = network_of(text);
      EXPECT_EQ(edges_of(network), "A|B") << text;
      EXPECT_THAT(network.warnings, ::testing::IsEmpty()) << text;
    }
  }
  EXPECT_EQ(edges_of(network_of("Target,Repressor\nB,A\nTF,activator\n")), "A|B activator|TF");
  EXPECT_EQ(edges_of(network_of("Target,Activator,Weight\nB,A,2\n")), "A>B:2");
  EXPECT_EQ(edges_of(network_of("Data source,Target type,Target,Regulator,Sign\nx,y,B,A,-\n")), "A|B");
  EXPECT_EQ(edges_of(network_of("id,Gene,Regulator,Note,Type\n7,B,A,x,2\n")), "A|B");
  EXPECT_EQ(edges_of(network_of("id,Regulator,Promoter,Type\n7,A,B,2\n")), "A|B");
  EXPECT_EQ(edges_of(network_of("# target source type\nB A 2\n")), "A|B");
  EXPECT_EQ(edges_of(network_of("# The target of each source has a type\nA B 2\n")), "A|B");
  EXPECT_EQ(edges_of(network_of("target interaction source\nB inhibits A\n", "n.sif")), "A|B");
  EXPECT_THAT(network_of("X,Y,Type\nA,B,2\n").warnings, ElementsAre(HasSubstr("'X' is taken as the source")));

  const Folder folder;
  run_genes(gene_fault("reversed.csv"), "--set k=4 --time 50 --impl cpu --out " + folder / "o.csv");
  EXPECT_NEAR(GeneTable(folder / "o.csv").at(0, "lacZ"), 1.0 / 18, 1e-6);
  EXPECT_NEAR(GeneTable(folder / "o.csv").at(0, "lacI"), 0.5, 1e-6);
}

TEST(GenesEdges, AWeightMayCarryTheSign) {
  EXPECT_EQ(edges_of(read_network(TextReader(gene_fault("signed_weight.csv")))), "MYC>TERT:1 TP53|MYC:1");
  for (const char* text : {"source,target,weight\nA,B,2\nB,A,-0.5\n", "EdgeWeight;Target;TF\n+2;B;A\n−0,5;A;B\n",
                           "A B + 2\nB A - -0.5\n"}) {
    EXPECT_EQ(edges_of(network_of(text)), "A>B:2 B|A:0.5") << text;
    EXPECT_THAT(network_of(text).warnings, ::testing::IsEmpty());
  }
  EXPECT_THAT(network_of("source,target,weight\nA,B,2\n").warnings, ElementsAre(HasSubstr("every edge activates")));
  const std::map<std::string, std::string> faults{{"A B -0.5\n", "need the header Source Target Weight"},
                                                  {"A B 2\nB A -1\n", ":2: the third column has both -1 and 2"},
                                                  {"source,target,weight\nA,B,\n", ":2: the weight is missing"},
                                                  {"source,target,weight\nA,B,NA\n", ":2: the weight 'NA'"},
                                                  {"source,target,weight\nA,B,-1e7\n", ":2: the weight cannot be"}};
  for (const auto& [text, message] : faults) EXPECT_THAT([&] { network_of(text); }, refuses_with(message));
}

TEST(GenesEdges, TrrustsCitationsAreNotWeights) {
  for (const char separator : {'\t', ','}) {
    std::string text = "A B Activation 654321\nB C Repression 12345678;23456789;345678\nC D Unknown 22909821\n";
    std::ranges::replace(text, ' ', separator);
    const Network network = network_of(text, "trrust_rawdata.human.tsv");
    EXPECT_EQ(edges_of(network), "A>B B|C");
    EXPECT_EQ(network.genes(), 4);
    EXPECT_THAT(network.warnings,
                ElementsAre(HasSubstr("PubMed IDs"), HasSubstr(":3: 1 of 3 lines is dropped, for an unknown sign")));
  }
  EXPECT_EQ(edges_of(network_of("A B Activation 25\n")), "A>B:25");
}

TEST(GenesEdges, NoneIsDroppedWithoutAWord) {
  EXPECT_THAT(read_network(TextReader(gene_fault("type_zero.topo"))).warnings,
              ElementsAre(HasSubstr("type_zero.topo:2: 2 of 4 lines are dropped")));
  for (const char* text : {"A B 0\nB A 1\n", "Source Target Type\nA A 0\nB A 1\n", "from to weight\nA B 0\nB A -1\n"})
    EXPECT_THAT(network_of(text).warnings, ElementsAre(HasSubstr("1 of 2 lines is dropped"))) << text;
  EXPECT_THAT(read_network(TextReader(gene_case("dream_gold.tsv"))).warnings, ::testing::IsEmpty());
  // These lines only look like headers.
  for (const char* text : {"A B 1\nB C effect\n", "A\tB\tdown-regulation\nB\tC\t1\n", "A B 1\nTF C mode\n"})
    EXPECT_THAT([&] { network_of(text); }, refuses_with("is unknown")) << text;
}

TEST(GenesEdges, NoMissingWeightIsDrawnWithoutAWord) {
  const Folder folder;
  const auto warnings_of = [&](const char* text, const char* set = "") {
    return make_problem({{"network", folder.add("n.topo", text)}, {"set", set}})->warnings;
  };
  EXPECT_THAT(warnings_of("A B 1 2\nB C 2\nC A 1 3\n"),
              ElementsAre("1 of 3 edges, such as that from 'B' to 'C', has no weight, so each run draws one"));
  EXPECT_THAT(warnings_of("Source,Target,Type,Weight\nA,B,1,\n"), ElementsAre(HasSubstr("column of weights is empty")));
  EXPECT_THAT(warnings_of("A B 1 2\nB C 2\n", "k=1"), ::testing::IsEmpty());
  EXPECT_THAT(warnings_of("A B 1\nB C 2\n"), ::testing::IsEmpty());
}

}  // namespace
}  // namespace warpscope::test
