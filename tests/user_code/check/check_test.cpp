// Tests `warpscope check`. The tests that only compile run anywhere, and the others need a GPU.

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/user_kernels.hpp"
#include "user_code/compile/build.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

user_code::Message first_message(const std::string& text) {
  const user_code::Build built = user_code::build(contract_called("life"), {"k.cu", text}, {});
  EXPECT_TRUE(built.failed());
  return built.messages.at(0);
}

Outcome check_without_gpu(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"env", "CUDA_VISIBLE_DEVICES=", "CUDACXX=no-such-nvcc", program_path(), "check"});
  return Process(arguments).wait();
}

TEST(UserBuild, EveryShippedKernelButThrustsCompilesWithoutAWarning) {
  int built = 0;
  for (const char* workload : {"life", "stack", "genes", "nearest", "rays"}) {
    for (const user_code::Example& example : user_code::examples_of(contract_called(workload))) {
      if (example.text.find("<thrust/") != std::string_view::npos) continue;  // slow, and built by the GPU tests
      const user_code::Build result =
          user_code::build(contract_called(workload), {"k.cu", std::string(example.text)}, {});
      for (const user_code::Message& message : result.messages) ADD_FAILURE() << message.spell_out(example.name);
      built += result.failed() ? 0 : 1;
    }
  }
  EXPECT_EQ(built, 14);
}

TEST(UserBuild, AKilledCheckLeavesNoCompilerAndNoFolder) {
  namespace fs = std::filesystem;
  const Folder scripts;
  const Folder temporary;
  // Like nvcc, it has a child. Both ignore SIGTERM, so only SIGKILL ends them before the test gives up.
  const std::string compiler = scripts.add("nvcc", R"(#!/bin/sh
trap '' TERM
sleep 120 &
echo $$ $! >"$0.ids"
wait
)");
  fs::permissions(compiler, fs::perms::owner_all);
  const std::string ids = scripts.add("nvcc.ids", "");
  {
    const Process check({"env", "CUDACXX=" + compiler, "TMPDIR=" + temporary.path().string(), program_path(), "check",
                         "genes", "builtin:thrust"});
    ASSERT_TRUE(soon([&] { return read_file(ids).ends_with('\n'); }));
    EXPECT_FALSE(have_ended(read_file(ids)));
    EXPECT_FALSE(fs::is_empty(temporary.path()));
  }
  EXPECT_TRUE(soon([&] { return have_ended(read_file(ids)); }));
  EXPECT_TRUE(soon([&] { return fs::is_empty(temporary.path()); }));
}

TEST(UserBuild, ErrorsHaveTheirLines) {
  EXPECT_EQ(first_message(life_that_first("  nonsense();")).spell_out("k.cu"),
            "k.cu:10: error: identifier \"nonsense\" is undefined");
  EXPECT_EQ(first_message("\n#include <vector>\n").line, 2);
  EXPECT_THAT(first_message(changed_example("life", "starter", {{"= 0;\n}", "= 0;\n"}})).text, HasSubstr("}"));
  EXPECT_THAT(first_message(life_that_first("__shared__ char big[99999]; big[pitch] = 1; *out = big[width];")).text,
              HasSubstr("shared"));
  EXPECT_EQ(first_message("\n\nvoid launch_life_step() { nonsense(); }\n").line, 3);
}

TEST(UserBuild, AWrongSignatureIsAnsweredWithTheRightOne) {
  const user_code::Message narrow = first_message(changed_example("life", "starter", {{"size_t pitch", "int pitch"}}));
  EXPECT_EQ(narrow.line, 8);
  EXPECT_THAT(narrow.text, HasSubstr("must define `__global__ void life_step(const unsigned char* in,"));
  EXPECT_THAT(first_message("").text, HasSubstr("life_step"));
  EXPECT_THAT(first_message(changed_example("life", "starter", {{"__global__", ""}})).text, HasSubstr("__global__"));
  EXPECT_THAT(first_message(changed_example("life", "starter", {{"void configure", "void plan"}})).text,
              HasSubstr("void configure(int width, int height, dim3& grid"));
}

TEST(UserBuild, TakesAFileAsPeopleWriteAndSaveIt) {
  const Folder folder;
  static_cast<void>(folder.add("mine.cuh", "constexpr int one = 1;\n"));
  std::string text = "\xEF\xBB\xBF";
  for (const char character :
       "#include <stdio.h>\n#include <cstdint>\n#include <cuda_runtime.h>\n#include <cfloat>\n#include <assert.h>\n"
       "#include \"mine.cuh\"\n" +
           changed_example("life", "starter",
                           {{"__global__", "extern \"C\" __global__"},
                            {"const unsigned char* in", "const std::uint8_t* __restrict__ in"},
                            {"  int neighbours", "assert(one < INFINITY); printf(\"%d\", x); int neighbours"}})) {
    text += character == '\n' ? "\r\n" : std::string(1, character);
  }
  const user_code::Contract& contract = contract_called("life");
  const user_code::Build built =
      user_code::build(contract, user_code::read_source(contract, folder.add("a b.cu", text)), {});
  for (const user_code::Message& message : built.messages) ADD_FAILURE() << message.spell_out("a b.cu");
  EXPECT_EQ(built.binary.symbol, "life_step");
  EXPECT_THAT([&] { user_code::read_source(contract, folder.add("wide.cu", {"/\0/\0", 4})); }, refuses_with("UTF-8"));
  EXPECT_THAT([&] { user_code::read_source(contract, folder.add("long.cu", std::string(300'000, ' '))); },
              refuses_with("256 KiB"));
}

TEST(UserCheck, WithNoCardItCompilesAndSaysThatItCouldNotRun) {
  const Folder folder;
  const Outcome good = check_without_gpu({"life", "builtin:starter"});
  EXPECT_EQ(good.status, 3);
  EXPECT_THAT(good.err, HasSubstr("it compiles, but could not be run"));
  const std::string bad = folder.add("=bad.cu", life_that_first("  nonsense();"));
  const Outcome broken = check_without_gpu({"life", bad, "--json"});
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("=bad.cu:10: error"));
  EXPECT_EQ(Json::parse(broken.out)["results"][0]["messages"][0]["line"], 10);
  const Outcome host_code = check_without_gpu({"genes", "builtin:thrust"});
  EXPECT_EQ(host_code.status, 3);
  EXPECT_THAT(host_code.err, HasSubstr("needs nvcc"));

  const Outcome many = check_without_gpu({"life", bad, folder / "gone.cu", "builtin:tiled", "--out", folder / "m.csv"});
  EXPECT_EQ(many.status, 3);
  EXPECT_EQ(many.out, read_file(folder / "m.csv"));
  EXPECT_THAT(many.out, ::testing::MatchesRegex("file,verdict,.*bad.cu,compile-error,.*gone.cu,unreadable,.*\n"
                                                "builtin:tiled,not-run,.*"));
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

struct Entry {
  std::string name;
  std::string workload;
  std::string example;
  std::vector<std::string> codes;  // the first is the diagnosis, and the others must be among the findings
  std::vector<std::pair<std::string, std::string>> changes;
  std::string verdict = "wrong";
};

class UserCheckGpu : public ::testing::TestWithParam<Entry> {
 protected:
  void SetUp() override {
    if (const gpu::Probe probe = gpu::probe(); !probe.device) skip_or_fail("gpu", probe.problem);
  }
};

TEST_P(UserCheckGpu, GetsItsVerdict) {
  const Entry& entry = GetParam();
  const Folder folder;
  const std::string file = folder.add("k.cu", changed_example(entry.workload, entry.example, entry.changes));
  const Outcome outcome =
      run({"check", entry.workload, file, "--json", "--time-limit", entry.verdict == "timed-out" ? "1" : "20"});
  const Json result = Json::parse(outcome.out)["results"][0];
  RecordProperty("result", result.dump());
  SCOPED_TRACE(result.dump(1));
  ASSERT_EQ(outcome.status, entry.codes.empty() ? 0 : 1);
  EXPECT_EQ(result["verdict"], entry.codes.empty() ? "passed" : entry.verdict);
  EXPECT_EQ(result["median_ms"].is_number(), entry.codes.empty());
  if (entry.codes.empty()) return;
  std::vector<std::string> codes;
  for (const Json& finding : result["findings"]) codes.push_back(finding["code"]);
  EXPECT_EQ(codes.at(0), entry.codes[0]);
  EXPECT_THAT(codes, ::testing::IsSupersetOf(entry.codes));
}

std::string entry_name(const ::testing::TestParamInfo<Entry>& info) { return info.param.name; }

INSTANTIATE_TEST_SUITE_P(Starters, UserCheckGpu,
                         ::testing::Values(Entry{"Life", "life", "starter"}, Entry{"LifeTiled", "life", "tiled"},
                                           Entry{"LifeDeviceVector", "life", "device-vector"},
                                           Entry{"Stack", "stack", "starter"}, Entry{"Genes", "genes", "starter"},
                                           Entry{"GenesTwoKernels", "genes", "two-kernels"},
                                           Entry{"GenesThrust", "genes", "thrust"},
                                           Entry{"Nearest", "nearest", "starter"}, Entry{"Rays", "rays", "starter"},
                                           Entry{"RaysThrust", "rays", "thrust"}),
                         entry_name);

INSTANTIATE_TEST_SUITE_P(
    Mistakes, UserCheckGpu,
    ::testing::Values(Entry{"Pitch", "life", "pitch-ignored", {"pitch"}},
                      Entry{"Axes", "life", "x-and-y-swapped", {"x-y-swapped", "never-written"}},
                      Entry{"InPlace", "life", "update-in-place", {"writes-input"}},
                      Entry{"Barrier", "life", "missing-syncthreads", {"race"}},
                      Entry{"GridAndBlock", "stack", "grid-and-block-swapped", {"grid-block-swapped"}},
                      Entry{"EmptyRange", "rays", "empty-range", {"nothing-written"}},
                      Entry{"ThreeRays", "rays", "three-rays-normalised", {"only-first"}},
                      Entry{"DroppedGenes", "genes", "dropped-genes", {"no-activators"}},
                      Entry{"Overflow", "nearest", "integer-overflow", {"large-values"}}),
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

INSTANTIATE_TEST_SUITE_P(Further, UserCheckGpu, ::testing::ValuesIn(further_mistakes()), entry_name);

TEST(UserBuild, TheFurtherMistakesStillFitTheStarters) {
  for (const Entry& entry : further_mistakes()) {
    const user_code::Source source{"k.cu", changed_example(entry.workload, entry.example, entry.changes)};
    EXPECT_FALSE(user_code::build(contract_called(entry.workload), source, {}).failed()) << entry.name;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Faults, UserCheckGpu,
    ::testing::Values(
        Entry{"Trap", "life", "starter", {"crash"}, {{"  const int x", "__trap(); const int x"}}, "crashed"},
        Entry{
            "WildAddress", "life", "starter", {"crash"}, {{"out[y * pitch", "out[(y + 1L << 36) * pitch"}}, "crashed"},
        Entry{"Spin",
              "life",
              "starter",
              {"time-limit"},
              {{"  const int x", spin_statement + std::string(" const int x")}},
              "timed-out"},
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
              {{"<<<(genes + 255) / 256, 256>>>", "<<<256, (genes + 255) / 256>>>"}}}),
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
