#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

#include "support/inspecting.hpp"

namespace warpscope::test::marking {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr const char* host_harness = R"(#include <cstdio>
int answer();
int helper() { return 1; }  // #include SUBMISSION
int main() {
  const bool right = answer() == 42 && helper() == 1 && std::getchar() == EOF;
  std::puts(right ? "right" : "=wrong, \"sorry\"");
  return !right;
})";

class InspectEach : public ::testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const { std::ofstream(folder / name) << text; }

  [[nodiscard]] std::vector<std::string> command(std::vector<std::string> words) const {
    words.insert(words.begin(), {"--on", "simulator"});
    return inspect_command_line(words, folder.path());
  }

  [[nodiscard]] std::vector<std::string> rows() const {
    std::istringstream text(read_file(folder / "marks.csv"));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    return lines;
  }

  [[nodiscard]] std::vector<std::string> verdicts(const std::vector<std::string>& words) const {
    const Inspection inspection = inspect_with(words, folder.path());
    std::vector<std::string> all;
    for (const Json& result : inspection.json.at("results")) all.push_back(result.at("verdict"));
    return all;
  }

  Folder folder;
};

TEST_F(InspectEach, EverySubmissionGetsItsRow) {
  write("harness.cpp", host_harness);
  write("right.cpp", "int helper() { return 42; }\nint answer() { return helper(); }\nint main() { return 9; }\n");
  write("=wrong.cpp", "int answer() { return 41; }\n");
  write("broken.cpp", "\nint answer() { return x; }\n");
  write("other.cpp", "int question() { return 42; }\n");
  write("hangs.cpp", "int answer() {\n  for (;;) {}\n}\n");
  write("crashes.cpp", "int answer() {\n  return *(volatile int*)0;\n}\n");
  write("blas.cpp", "#include <cudnn.h>\n");
  const Outcome outcome = Process(command({"harness.cpp", "--time-limit", "1", "--each", "=wrong.cpp", "broken.cpp",
                                           "other.cpp", "hangs.cpp", "harness.cpp", "crashes.cpp", "blas.cpp",
                                           "absent.cpp", "right.cpp", "--out", "marks.csv"}))
                              .wait();
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("right.cpp    passed\n"));
  EXPECT_THAT(rows(),
              ElementsAre(StartsWith("file,verdict,status,findings,code,place,line,text,last_output,on,launches,"),
                          StartsWith(R"('=wrong.cpp,failed,1,0,,,,The program returned 1.,"'=wrong, ""sorry""",)"),
                          StartsWith("broken.cpp,compile-error,,,,broken.cpp,2,'x' was not declared"),
                          StartsWith("other.cpp,compile-error,,,,harness.cpp,5,undefined reference to `answer()'"),
                          StartsWith("hangs.cpp,timed-out,1,1,time-limit,hangs.cpp,2,"),
                          StartsWith("crashes.cpp,crashed,139,0,,crashes.cpp,2,"),
                          StartsWith("blas.cpp,unsupported,,,,blas.cpp,1,"), StartsWith("absent.cpp,unreadable,"),
                          StartsWith("right.cpp,passed,0,0,,,,,right,simulator,0,")));
}

TEST_F(InspectEach, AKernelIsLinkedAndGivesItsFindingsAndCounts) {
  write("harness.cu", R"(const int n = 32;
__global__ void fill(int* numbers);
int main() {
  int *numbers, last = 0;
  cudaMalloc(&numbers, n * sizeof(int));
  fill<<<1, n>>>(numbers);
  cudaMemcpy(&last, numbers + n - 1, sizeof last, cudaMemcpyDeviceToHost);
  return last != 1;
})");
  write("right.cu",
        "const int n = 1;\n__global__ void fill(int* p) { p[threadIdx.x] = n; }\nint main() { fill<<<1, 1>>>(0); }\n");
  write("overrun.cu", "__global__ void fill(int* p) {\n  p[threadIdx.x + 1] = 1;\n}\n");
  const Outcome outcome = Process(command({"harness.cu", "--each", "right.cu", "overrun.cu"})).wait();
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("\nright.cu,passed,0,0,,,,,,simulator,1,,0,0,1,4,"));
  EXPECT_THAT(outcome.out, HasSubstr("\noverrun.cu,findings,0,1,out-of-bounds,overrun.cu,2,"));
}

TEST_F(InspectEach, TemplatesAndDeviceFunctionsReachTheHarness) {
  const std::string test = R"(
__global__ void test() { if (twice(21) != 42) __trap(); }
int main() { test<<<1, 1>>>(); return cudaDeviceSynchronize(); })";
  write("including.cu", "using Number = int;\n#include SUBMISSION" + test);
  write("typed.cu", "__device__ Number twice(Number x) { return 2 * x; }\nint main() { return 1; }\n");
  EXPECT_THAT(verdicts({"including.cu", "--on", "simulator", "--each", "typed.cu"}), ElementsAre("passed"));

  write("declaring.cu", "template <class T> __device__ T twice(T);" + test);
  write("generic.cu", "template <class T> __device__ T twice(T x) { return 2 * x; }\nint main() { return 1; }\n");
  EXPECT_THAT(verdicts({"declaring.cu", "--on", "simulator", "--each", "generic.cu"}), ElementsAre("passed"));
}

TEST_F(InspectEach, AHarnessThatAnswersItselfPassesNobody) {
  write("harness.cpp", std::string(host_harness) + "\nint answer() { return 42; }\n");
  write("wrong.cpp", "int answer() { return 41; }\n");
  EXPECT_THAT(verdicts({"harness.cpp", "--on", "simulator", "--each", "wrong.cpp"}), ElementsAre("compile-error"));
}

TEST_F(InspectEach, AnInterruptedRunKeepsItsFinishedRows) {
  write("harness.cpp", host_harness);
  write("right.cpp", "int answer() { return 42; }\n");
  write("hangs.cpp", "#include <unistd.h>\nint answer() { return pause(); }\n");
  Process process(command({"harness.cpp", "--each", "right.cpp", "hangs.cpp", "--out", "marks.csv"}));
  while (process.running() && process.output_so_far().empty())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.send_signal(SIGKILL);
  process.wait();
  EXPECT_THAT(rows(), ElementsAre(StartsWith("file,"), StartsWith("right.cpp,passed,")));
}

}  // namespace
}  // namespace warpscope::test::marking
