#include "user_code/compile/build.hpp"

#include "support/process.hpp"
#include "support/user_kernels.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

user_code::Message first_message(const std::string& text) {
  const user_code::Build built = user_code::build(contract_called("life"), {"k.cu", text}, {});
  EXPECT_TRUE(built.failed());
  return built.messages.at(0);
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
  EXPECT_EQ(first_message("\n#include <no_such_header>\n").line, 2);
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

TEST(UserBuild, AWrongSignatureIsToldWhichParameterDiffers) {
  const auto message_after = [](const std::string& from, const std::string& to) {
    return first_message(changed_example("life", "starter", {{from, to}})).text;
  };
  EXPECT_THAT(message_after("size_t pitch", "int pitch"),
              StartsWith("parameter 5 of life_step should be `size_t pitch`;"));
  EXPECT_THAT(message_after("unsigned survival", "unsigned survival, int steps"),
              StartsWith("life_step has more than 8"));
  EXPECT_THAT(message_after("int& shared_bytes", "size_t& shared_bytes"),
              StartsWith("parameter 5 of configure should be `int& shared_bytes`;"));
  EXPECT_THAT(
      first_message("void launch_life_step(const unsigned char*, int*, int, int, size_t, bool, unsigned, unsigned) {}")
          .text,
      StartsWith("parameter 2 of launch_life_step should be `unsigned char* out`;"));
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

// Each of these alone is too much for NVRTC.
TEST(UserBuild, TakesWhatNvccTakes) {
  const std::string before = R"(#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cmath>
#include <cub/warp/warp_reduce.cuh>
#include <iostream>
#include <limits>
#include <vector>
#include "mine.cuh"
#define T 16
#define B 32
#define N 64
using namespace std;
)";
  const std::string uses = R"(
  const uint rank = cooperative_groups::this_thread_block().thread_rank();
  __shared__ cub::WarpReduce<int>::TempStorage room;
  if (std::fmax(__half2float(__float2half(rank)), one) > std::numeric_limits<int>::max())
    *out = cub::WarpReduce<int>(room).Sum(rank);)";
  const std::string after = R"(
#if 0
void old() { life_step<<<1, 1>>>(); }
#endif
int main() { life_step<<<1, 1>>>(nullptr, nullptr, 0, 0, 0, true, 0, 0); cout << vector<int>(3).size(); }
)";
  const Folder folder;
  const std::string awkward = "week 3, Ann's $HOME";
  std::filesystem::create_directory(folder / awkward);
  static_cast<void>(folder.add(awkward + "/mine.cuh", "constexpr float one = 1;\n"));
  const user_code::Build built =
      user_code::build(contract_called("life"), {"k.cu", before + life_that_first(uses) + after, folder / awkward}, {});
  for (const user_code::Message& message : built.messages) ADD_FAILURE() << message.spell_out("k.cu");
  EXPECT_THAT(built.binary.symbol, StartsWith("_Z9life_step"));
  EXPECT_THAT(built.binary.checked_ptx, HasSubstr("call warpscope_check"));
}

TEST(UserBuild, TakesAStaticKernelAndIgnoresAHostFunctionInDisabledCode) {
  const std::string text =
      changed_example("life", "starter", {{"__global__", "static __global__"}, {"const int x", "const uint x"}});
  const user_code::Build built =
      user_code::build(contract_called("life"), {"k.cu", text + "#if 0\nvoid launch_life_step();\n#endif\n"}, {});
  EXPECT_THAT(built.binary.symbol, HasSubstr("life_step"));
}

TEST(UserBuild, BlamesOnlyTheRealErrorInAFileThatOneCompilerCannotTake) {
  EXPECT_EQ(first_message("#include <vector>\n" + life_that_first("  nonsense();")).spell_out("k.cu"),
            "k.cu:11: error: identifier \"nonsense\" is undefined");
  EXPECT_EQ(first_message(life_that_first("  uint fine = 0;\n  *out = fine + nonsense();")).line, 11);
  // Only NVRTC takes a function that lacks __device__.
  EXPECT_EQ(first_message("int one() { return 1; }\n" + life_that_first("  *out = one();\n  nonsense();")).line, 12);
}

}  // namespace
}  // namespace warpscope::test
