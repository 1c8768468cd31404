// Which experiment, and which gene, each measurement of a fit belongs to.

#include "workloads/genes/io/courses_file.hpp"
#include "workloads/genes/io/networks.hpp"
#include "workloads/genes/tables.hpp"

namespace warpscope::test {
namespace {

using namespace genes;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(GenesCourses, TheyReadTheSameHoweverTheyWereSaved) {
  const Network network = network_of("A B 1");
  for (const char* text : {"run,time,A,B\nx,0,1.5,\nx,0.5,,2\ny,0,3,\n", "b,a,Time,RUN\n,1.5,0,x\n2,,0.5,x\n,3,0,y\n",
                           "Plate 3\r\n\r\nRun;Time (h);B;A\r\nx;2,5;2;NA\r\n;2;;1,5\r\ny;7;;3\r\n"}) {
    const Courses courses = read_courses({"c.csv", text}, network);
    std::vector<std::string> found;
    found.reserve(courses.observations.size());
    for (const Observation& each : courses.observations)
      found.push_back(fmt::format("{} {} {} {}", courses.experiments[each.experiment], courses.times[each.time_point],
                                  network.names[each.gene], each.level));
    EXPECT_THAT(found, ::testing::UnorderedElementsAre("x 0 A 1.5", "x 0.5 B 2", "y 0 A 3")) << text;
  }
  const std::map<std::string, std::string> faults{{"A,B\n1,2\n", "need a header"},
                                                  {"time,X\n0,1\n1,2\n", "no column is a gene"},
                                                  {"time,A,A\n0,1,1\n", "'A' has two columns"},
                                                  {"time,A\n0,1\n1,2\n2,low\n", ":4: column 'A' holds 'low'"},
                                                  {"time,A\n0,1\n1,2,5\n", ":3: this row has more cells"},
                                                  {"time,A\n0,1\n", "nothing to fit"}};
  for (const auto& [text, message] : faults)
    EXPECT_THAT([&] { read_courses({"c.csv", text}, network); }, refuses_with(message));
}

// The experiment of each measurement, in the file's order.
std::string experiments_of(const std::string& text) {
  const Courses courses = read_courses({"c.csv", text}, network_of("A B 1"));
  std::string names;
  for (const Observation& each : courses.observations) names += courses.experiments[each.experiment] + ' ';
  return names.substr(0, names.size() - 1);
}

TEST(GenesCourses, ExperimentsPartWhereTimeStartsAgainOrABlankLineStands) {
  const std::map<std::string, std::string> tables{{"time,A\n0,1\n1,1\n2,1\n0,1\n1,1\n", "1 1 1 2 2"},
                                                  {"time,A\n0,1\n1,1\n2,1\n0.5,1\n1.5,1\n", "1 1 1 2 2"},
                                                  {"time,A\n0,1\n0,1\n1,1\n1,1\n0,1\n1,1\n", "1 1 1 1 2 2"},
                                                  {"time,A\n2,1\n1,1\n0,1\n2,1\n1,1\n0,1\n", "1 1 1 2 2 2"},
                                                  {"time,A\n\n0,1\n1,1\n\n\n2,1\n3,1\n\n", "1 1 2 2"},
                                                  {"time,A\r\n0,1\r\n1,1\r\n,\r\n2,NA\r\n3,1\r\n4,1\r\n", "1 1 2 2"},
                                                  {"time,A\n0,1\n1,1\ntime,A\n2,1\n3,1\n", "1 1 2 2"},
                                                  {"run,time,A\nx,0,1\n,1,1\n,0,1\n,1,1\ny,0,1\n", "x x x (2) x (2) y"},
                                                  {"Experiment,time,A\nx,0,1\ny,0,1\nx,1,1\ny,1,1\n", "x y x y"}};
  for (const auto& [text, expected] : tables) EXPECT_EQ(experiments_of(text), expected) << text;
  EXPECT_THAT([] { experiments_of("time,A\n1,1\n0,1\n2,1\n1,1\n0,1\n2,1\n"); }, refuses_with("add a `run` column"));
}

TEST(GenesCourses, SpacingSortingAndReplicatesPartNothing) {
  for (const char* text :
       {"time,A\n\n0,1\n\n1,1\n\n2,1\n\n3,1\n", "time,A\r\r\n0,1\r\r\n1,1\r\r\n2,1\r\r\n3,1\r\r\n",
        "time,A\n0,1\n0,1\n\n1,1\n1,1\n", "time,A\n0,1\n1,1\n# the lamp is on\n2,1\n3,1\n",
        "time,A\n3,1\n2,1\n1,1\n0,1\n", "time,A\n2,1\n0,1\n3,1\n1,1\n", "run,time,A\n1,0,1\n1,1,1\n\n1,2,1\n1,3,1\n",
        "run,time,A,B\n1,0,1,\n1,1,1,\n1,0,,1\n1,1,,1\n"})
    EXPECT_EQ(experiments_of(text), "1 1 1 1") << text;
}

TEST(GenesCourses, AFitToGeneNetWeaversSeriesFindsTheTrueWeights) {
  const Json fit = run_genes(gene_fault("series.topo"), "--impl cpu --generations 40 --fit", gene_fault("series.tsv"));
  EXPECT_EQ(fit["experiments"], 3);
  EXPECT_NEAR(fit["weights"][0]["weight"].get<double>(), 2, 1e-4);
  EXPECT_NEAR(fit["weights"][1]["weight"].get<double>(), 3, 1e-4);
  EXPECT_LT(fit["residual"].get<double>(), 1e-6);
}

TEST(GenesCourses, AColumnNeverNamesAnotherGene) {
  const auto genes_of = [](const char* edges, const std::string& header) {
    const Network network = network_of(edges);
    const std::string text = "time," + header + "\n0,1,1\n1,1,1\n";
    std::string names;
    for (const Observation& each : read_courses({"c.csv", text}, network).observations)
      names += each.time_point == 0 ? network.names[each.gene] + ' ' : "";
    return names;
  };
  EXPECT_EQ(genes_of("Dl dl 1", "dl,Dl"), "dl Dl ");
  EXPECT_EQ(genes_of("dl twi 1", "Dl,dl"), "dl ");
  EXPECT_EQ(genes_of("ZEB1 VIM 1", "Zeb1,VIM"), "ZEB1 VIM ");
  EXPECT_EQ(genes_of("dl twi 1", "DL,TWI"), "dl twi ");
  EXPECT_THAT([&] { genes_of("Dl dl 1\ndl twi 1", "DL,twi"); }, refuses_with("may be the gene 'Dl' or 'dl'"));
  EXPECT_THAT([&] { genes_of("Dl twi 1", "dl,twi"); },
              refuses_with("'dl' may be another gene than the network's 'Dl'"));
  EXPECT_THAT([&] { genes_of("dl twi 1", "Dl,sna"); }, refuses_with("'Dl' may be another gene"));
  const Outcome outcome = run({"genes", gene_fault("other_case.topo"), "--fit", gene_fault("other_case.csv")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("'Dl' may be another gene than the network's 'dl'"));
  EXPECT_THAT(read_courses({"c.csv", "time,Zeb1\n0,1\n1,1\n"}, network_of("ZEB1 VIM 1")).warnings,
              ElementsAre(HasSubstr("'Zeb1' is taken as the gene 'ZEB1'")));
}

TEST(GenesCourses, RunsWhoseLabelsLookAlikeAreRefused) {
  const Outcome outcome = run({"genes", gene_fault("run_label.topo"), "--fit", gene_fault("run_label.csv")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("run_label.csv:5: the runs 'ctrl' and 'Ctrl' look alike"));
  EXPECT_THAT([] { experiments_of("run,time,A\nrep 1,0,1\nrep_1,1,1\n"); }, refuses_with("'rep 1' and 'rep_1'"));
  EXPECT_EQ(experiments_of("run,time,A\n1-1,0,1\n1-1,1,1\n11,0,1\ndox-,0,1\ndox,0,1\n"), "1-1 1-1 11 dox- dox");
}

}  // namespace
}  // namespace warpscope::test
