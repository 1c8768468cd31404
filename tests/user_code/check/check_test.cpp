// Tests `warpscope check`, in the simulator alone and with a GPU.

#include <nlohmann/json.hpp>
#include <set>

#include "support/process.hpp"
#include "support/user_kernels.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

Outcome check_without_gpu(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"env", "CUDA_VISIBLE_DEVICES=", "CUDACXX=no-such-nvcc", program_path(), "check"});
  return Process(arguments).wait();
}

TEST(UserCheck, WithNoCardAndNoNvccItStillJudgesAPlainKernel) {
  const Folder folder;
  const Outcome good = check_without_gpu({"life", "builtin:starter"});
  EXPECT_EQ(good.status, 0);
  EXPECT_THAT(good.out, HasSubstr("passed, in 19 cases\n  It ran in the simulator, which gives no time"));
  EXPECT_THAT(check_without_gpu({"life", folder.add("v.cu", "#include <vector>\n" + life_that_first(""))}).err,
              HasSubstr("needs nvcc"));
  EXPECT_THAT(check_without_gpu({"life", "builtin:starter", "--on", "gpu"}).err, HasSubstr("--on gpu needs a GPU"));
  const std::string bad = folder.add("=bad.cu", life_that_first("  nonsense();"));
  const Outcome broken = check_without_gpu({"life", bad, "--json"});
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("=bad.cu:10: error"));
  EXPECT_EQ(Json::parse(broken.out)["results"][0]["messages"][0]["line"], 10);
  const Outcome host_code = check_without_gpu({"genes", "builtin:thrust"});
  EXPECT_EQ(host_code.status, 3);
  EXPECT_THAT(host_code.err, HasSubstr("needs nvcc"));

  const Outcome many = check_without_gpu({"life", bad, folder / "gone.cu", "builtin:tiled", "--out", folder / "m.csv"});
  EXPECT_EQ(many.status, 2);
  EXPECT_EQ(many.out, read_file(folder / "m.csv"));
  EXPECT_THAT(many.out, ::testing::MatchesRegex("file,verdict,.*bad.cu,compile-error,.*gone.cu,unreadable,.*\n"
                                                "builtin:tiled,passed,,,,,,,\n"));
}

TEST(UserCheck, PrintsExamplesAndRefusesBadUsage) {
  EXPECT_EQ(run({"check", "stack", "--example", "starter"}).out,
            read_file(source_folder() / "assets/kernels/stack/starter.cu"));
  EXPECT_THAT(run({"check", "life", "--example", "x"}).err,
              HasSubstr("starter, device-vector, tiled, missing-syncthreads"));
  for (const std::vector<std::string>& arguments : {std::vector<std::string>{"check"},
                                                    {"check", "life"},
                                                    {"check", "life", "builtin:starter", "--out", "marks.cu"},
                                                    {"check", "life", "builtin:starter", "--time-limit", "0"},
                                                    {"life", "--steps", "1", "--kernel", "builtin:starter"}}) {
    EXPECT_EQ(run(arguments).status, 2) << arguments.back();
  }
}

TEST(UserCheck, SaysWhyItCannotInferAWorkload) {
  const Folder folder;
  const auto error_for = [](const std::string& file) {
    const Outcome outcome = run({"check", file});
    EXPECT_EQ(outcome.status, 2) << file;
    return outcome.err;
  };
  EXPECT_THAT(error_for(folder.add("none.cu", "__global__ void step() {}")), HasSubstr("defines none of life_step, "));
  EXPECT_THAT(error_for(folder.add("main.cu", "int main() {}")), HasSubstr("warpscope inspect"));
  EXPECT_THAT(error_for(folder.add("two.cu", "void life_step(), sort_stack();")),
              HasSubstr("could be for life or stack"));
  EXPECT_THAT(error_for("builtin:starter"), HasSubstr("name the workload"));
  EXPECT_THAT(error_for("builtin:nothing"), HasSubstr("no workload has an example"));
  EXPECT_THAT(error_for(folder / "gone.cu"), HasSubstr("gone.cu"));
}

// Checks the files of programs/ together, with no workload named.
void expect_verdicts_on_learners_files(const std::string& machine) {
  struct Expected {
    std::string file;
    std::string diagnosis;
    std::set<int> lines;  // all that the findings with that code start at
  };
  const std::vector<Expected> files{{"life-right_cg_template_uint8"},
                                    {"stack-right_leftover_main"},
                                    {"life-wrong_halo_corners_unset", "uninitialised", {26, 28}},
                                    {"life-wrong_shared_overrun", "out-of-bounds", {13, 20}},
                                    {"genes-wrong_sum_without_atomic", "race", {12}},
                                    {"stack-wrong_ties_collide", "ties"},
                                    {"rays-wrong_normal_not_unit", "wrong-values"}};
  std::vector<std::string> command{"check", "--json", "--on", machine};
  for (const Expected& each : files)
    command.push_back(source_folder() / "tests/user_code/check/programs" / (each.file + ".cu"));
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  const Json results = Json::parse(outcome.out).at("results");
  for (std::size_t index = 0; const Expected& each : files) {
    const Json& result = results.at(index++);
    SCOPED_TRACE(result.dump(1));
    EXPECT_THAT(each.file, ::testing::StartsWith(result.at("workload").get<std::string>()));
    EXPECT_EQ(result.at("verdict"), each.diagnosis.empty() ? "passed" : "wrong");
    EXPECT_EQ(result.at("on"), each.diagnosis.empty() ? machine : "simulator");
    if (each.diagnosis.empty()) continue;
    EXPECT_EQ(result.at("findings").at(0).at("code"), each.diagnosis);
    std::set<int> lines;
    for (const Json& finding : result.at("findings")) {
      if (finding.at("code") == each.diagnosis && !finding.at("lines").empty())
        lines.insert(finding.at("lines").at(0).get<int>());
    }
    EXPECT_EQ(lines, each.lines);
  }
}

TEST(UserCheck, JudgesLearnersFilesInTheSimulator) { expect_verdicts_on_learners_files("simulator"); }

TEST(UserCheck, JudgesLearnersFilesWithAGpu) {
  if (const gpu::Probe probe = gpu::probe(); !probe.device) {
    skip_or_fail("gpu", probe.problem);
    return;
  }
  expect_verdicts_on_learners_files("gpu");
}

struct Entry {
  std::string name;
  std::string workload;
  std::string example;
  std::vector<std::string> codes;  // the first is the diagnosis, and the others must be among the findings
  std::vector<std::pair<std::string, std::string>> changes;
  std::string verdict = "wrong";
};

void expect_verdict(const Entry& entry, const std::string& machine) {
  const Folder folder;
  const std::string file = folder.add("k.cu", changed_example(entry.workload, entry.example, entry.changes));
  const Outcome outcome = run({"check", entry.workload, file, "--json", "--on", machine, "--time-limit",
                               entry.verdict == "timed-out" ? "1" : "60"});
  const Json result = Json::parse(outcome.out)["results"][0];
  ::testing::Test::RecordProperty("result", result.dump());
  SCOPED_TRACE(result.dump(1));
  ASSERT_EQ(outcome.status, entry.codes.empty() ? 0 : 1);
  EXPECT_EQ(result["verdict"], entry.codes.empty() ? "passed" : entry.verdict);
  EXPECT_EQ(result["median_ms"].is_number(), entry.codes.empty() && machine == "gpu");
  if (entry.codes.empty()) return;
  std::vector<std::string> codes;
  for (const Json& finding : result["findings"]) codes.push_back(finding["code"]);
  EXPECT_EQ(codes.at(0), entry.codes[0]);
  EXPECT_THAT(codes, ::testing::IsSupersetOf(entry.codes));
}

using UserCheckSimulated = ::testing::TestWithParam<Entry>;
TEST_P(UserCheckSimulated, GetsItsVerdict) { expect_verdict(GetParam(), "simulator"); }

class UserCheckGpu : public ::testing::TestWithParam<Entry> {
 protected:
  void SetUp() override {
    if (const gpu::Probe probe = gpu::probe(); !probe.device) skip_or_fail("gpu", probe.problem);
  }
};
TEST_P(UserCheckGpu, GetsItsVerdict) { expect_verdict(GetParam(), "gpu"); }

std::string entry_name(const ::testing::TestParamInfo<Entry>& info) { return info.param.name; }

std::vector<Entry> examples() {
  return {Entry{"LifeTiled", "life", "tiled"},
          Entry{"Rays", "rays", "starter"},
          Entry{"Pitch", "life", "pitch-ignored", {"pitch"}},
          Entry{"Axes", "life", "x-and-y-swapped", {"x-y-swapped", "never-written"}},
          Entry{"InPlace", "life", "update-in-place", {"writes-input", "race"}},
          Entry{"Barrier", "life", "missing-syncthreads", {"race"}},
          Entry{"GridAndBlock", "stack", "grid-and-block-swapped", {"grid-block-swapped"}},
          Entry{"ThreeRays", "rays", "three-rays-normalised", {"only-first"}},
          Entry{"Overflow", "nearest", "integer-overflow", {"large-values"}}};
}

INSTANTIATE_TEST_SUITE_P(Examples, UserCheckSimulated, ::testing::ValuesIn(examples()), entry_name);
INSTANTIATE_TEST_SUITE_P(Examples, UserCheckGpu, ::testing::ValuesIn(examples()), entry_name);

// These take seconds each. In CI, the teaching kernels' copies take the same paths through the simulator.
INSTANTIATE_TEST_SUITE_P(
    Slow, UserCheckGpu,
    ::testing::Values(Entry{"Life", "life", "starter"}, Entry{"LifeDeviceVector", "life", "device-vector"},
                      Entry{"Stack", "stack", "starter"}, Entry{"Genes", "genes", "starter"},
                      Entry{"GenesTwoKernels", "genes", "two-kernels"}, Entry{"GenesThrust", "genes", "thrust"},
                      Entry{"Nearest", "nearest", "starter"}, Entry{"RaysThrust", "rays", "thrust"},
                      Entry{"EmptyRange", "rays", "empty-range", {"nothing-written"}},
                      Entry{"DroppedGenes", "genes", "dropped-genes", {"no-activators"}}),
    entry_name);

// The simulator passes this one, so the card's own check must find it.
INSTANTIATE_TEST_SUITE_P(
    BeyondTheSimulator, UserCheckGpu,
    ::testing::Values(Entry{
        "FixedLimit", "life", "starter", {"large-size", "never-written"}, {{"x >= width", "x >= min(width, 4096)"}}}),
    entry_name);

// Mistakes that are not among the built-in examples, and that the diagnoses were not designed around.
std::vector<Entry> further_mistakes() {
  return {Entry{"HaloWithoutCorners",
                "life",
                "tiled",
                {"block-edges"},
                {{"+ column] = cell",
                  "+ column] = row % (tile_height - 1) == 0 && column % (tile_width - 1) == 0 ? 0 : cell"}}},
          Entry{"ClampsInsteadOfWrapping",
                "life",
                "starter",
                {"edges"},
                {{"(nx + width) % width", "min(max(nx, 0), width - 1)"},
                 {"(ny + height) % height", "min(max(ny, 0), height - 1)"}}},
          Entry{"GridRoundedDown",
                "stack",
                "starter",
                {"block-multiple", "never-written"},
                {{"(width + block.x - 1) / block.x", "max(width / 32, 1)"}}},
          Entry{"AddsToItsOutput",
                "genes",
                "starter",
                {"reads-output"},
                {{"sum += ", "activation[gene] += "}, {"powf(sum,", "powf(sum + activation[gene],"}}},
          Entry{"OneRayTooMany", "rays", "starter", {"out-of-bounds", "block-multiple"}, {{"i >= rays", "i > rays"}}},
          Entry{"DropsTheLastTile", "nearest", "starter", {"sample-count"}, {{"i < count", "i < count / 64 * 64"}}},
          Entry{"SumsWithoutAtomics",
                "genes",
                "starter",
                {"race"},
                {{"const int gene = blockIdx.x * blockDim.x + threadIdx.x", "const int gene = blockIdx.x"},
                 {"float sum = 0;", "__shared__ volatile float sum; sum = 0; __syncthreads();"},
                 {"edge = first[gene]", "edge = first[gene] + threadIdx.x / 32"},
                 {"++edge", "edge += 8"},
                 {"sum += ", "sum = sum + "},
                 {"  activation[gene] =", "  __syncthreads();\n  activation[gene] ="},
                 {"(genes + block.x - 1) / block.x", "genes"}}}};
}

INSTANTIATE_TEST_SUITE_P(Further, UserCheckSimulated, ::testing::ValuesIn(further_mistakes()), entry_name);
INSTANTIATE_TEST_SUITE_P(Further, UserCheckGpu, ::testing::ValuesIn(further_mistakes()), entry_name);

std::vector<Entry> faults() {
  return {
      Entry{"Trap", "life", "starter", {"crash"}, {{"  const int x", "__trap(); const int x"}}, "crashed"},
      Entry{"WildAddress", "life", "starter", {"crash"}, {{"out[y * pitch", "out[(y + 1L << 36) * pitch"}}, "crashed"},
      Entry{"HostReadsTheDevice",
            "genes",
            "two-kernels",
            {"crash"},
            {{"  add_up<<<", "genes += first[0]; add_up<<<"}},
            "crashed"},
      Entry{"HostSwapsGridAndBlock",
            "genes",
            "two-kernels",
            {"grid-block-swapped"},
            {{"<<<(genes + 255) / 256, 256>>>", "<<<256, (genes + 255) / 256>>>"}}}};
}

INSTANTIATE_TEST_SUITE_P(Faults, UserCheckSimulated, ::testing::ValuesIn(faults()), entry_name);
INSTANTIATE_TEST_SUITE_P(Faults, UserCheckGpu, ::testing::ValuesIn(faults()), entry_name);

// A card gets a loop that ends by its clock. The simulator's clock is no time, so it gets one that never ends.
INSTANTIATE_TEST_SUITE_P(Spin, UserCheckGpu,
                         ::testing::Values(Entry{"ThreeSeconds",
                                                 "life",
                                                 "starter",
                                                 {"time-limit"},
                                                 {{"  const int x", spin_statement + std::string(" const int x")}},
                                                 "timed-out"}),
                         entry_name);
INSTANTIATE_TEST_SUITE_P(Spin, UserCheckSimulated,
                         ::testing::Values(Entry{
                             "Endless",
                             "life",
                             "starter",
                             {"time-limit"},
                             {{"  const int x", "while (*(const volatile unsigned char*)in < 2) {} const int x"}},
                             "timed-out"}),
                         entry_name);

TEST(UserClassGpu, GetsARowEachWhateverAnotherKernelDoes) {
  if (const gpu::Probe probe = gpu::probe(); !probe.device) {
    skip_or_fail("gpu", probe.problem);
    return;
  }
  const Folder folder;
  const std::string trap = folder.add("trap.cu", life_that_first("__trap();"));
  const Outcome outcome = run({"check", "life", trap, "builtin:pitch-ignored", "builtin:starter"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ::testing::MatchesRegex(".*trap.cu,crashed,crash,256x256,.*\n"
                                                   "builtin:pitch-ignored,wrong,pitch,256x256 with pitch 512,\"out .*\n"
                                                   "builtin:starter,passed,,,,,,[0-9.]+,\n"));
}

}  // namespace
}  // namespace warpscope::test
