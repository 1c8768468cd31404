#include "user_code/compile/bounds_check.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/user_kernels.hpp"
#include "user_code/check/checker.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

// Builds a Life kernel whose body is `body`. The body is on line 3, and runs in two blocks of 32×32 threads.
user_code::Build life_doing(const std::string& body, const std::string& declarations = {},
                            const gpu::Probe& probe = {}) {
  const user_code::Contract& contract = contract_called("life");
  const std::string text = fmt::format(
      "{}\n__global__ void life_step({}) {{\n{}\n}}\n"
      "__device__ void configure(int, int, dim3& grid, dim3& block, int&) {{ grid.y = 2, block = dim3(32, 32); }}",
      declarations, contract.parameters, body);
  user_code::Build built = user_code::build(contract, {"k.cu", text}, probe);
  if (built.failed()) throw std::runtime_error(built.messages.front().text);
  return built;
}

// Each statement accesses memory `pitch` bytes beyond an array's start, with a different kind of instruction.
const std::vector<std::pair<std::string, std::string>> far_accesses{
    {"out[pitch] = 1;", "writes"},
    {"out[0] = in[pitch];", "reads"},
    {"out[0] = __ldg(in + pitch - 16);", "reads"},
    {"*(float4*)out = *(const float4*)(in + pitch);", "reads"},
    {"atomicAdd((int*)(out + pitch), 1);", "writes"},
    {"out[0] = atomicCAS((int*)(out + pitch), 1, 2);", "writes"},
    {"__shared__ unsigned char near[4]; unsigned char* volatile any = torus ? out + pitch : near; *any = 1;", "writes"},
    {R"(asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p st.global.u8 [%0+1], 1; }"::"l"(out+pitch), "r"(width));)",
     "writes"}};

// Variables that the kernel may use although no argument points to them. `first` is also the name of a register in the
// bounds check, and must not clash with it.
constexpr const char* own_variables =
    "__device__ int first[64] = {1, 2}; __device__ double sum; __constant__ short fixed[8] = {3};"
    "__noinline__ int at(const int* numbers, int index) { return numbers[index]; }";
constexpr const char* use_of_own_variables =
    R"(__shared__ int tile[32]; int mine[40]; static int calls; for (int& each : mine) each = tile[width] = height;)"
    R"(atomicAdd(&sum, sinf(1e30F * width)); atomicAdd(&calls, 1); const short* volatile any = fixed;)"
    R"(out[0] = at(first, 62 + width) + at(tile, width) + at(mine, width) + any[width] + "text"[width];)"
    R"(asm volatile("{ .reg .pred p; setp.eq.s32 p, %1, 0; @p st.global.u8 [%0], 1; }"::"l"(out+pitch), "r"(width));)";

std::ptrdiff_t count_in(const std::string& text, const std::string& word) {
  std::ptrdiff_t count = 0;
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) ++count;
  return count;
}

void expect_assembles(const std::string& ptx) {
  const Folder folder;
  const Outcome outcome = Process({"ptxas", "-arch=sm_75", folder.add("k.ptx", ptx), "-o", folder / "k.cubin"}).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(BoundsCheck, StandsBeforeEveryGlobalAccessOfTheStarters) {
  for (const char* workload : {"life", "stack", "genes", "nearest", "rays"}) {
    SCOPED_TRACE(workload);
    const std::string ptx =
        user_code::build(contract_called(workload), {"k.cu", changed_example(workload, "starter")}, {})
            .binary.checked_ptx;
    expect_assembles(ptx);
    const std::string theirs = ptx.substr(0, ptx.find(user_code::ranges_symbol));
    EXPECT_GT(count_in(theirs, "ld.global"), 0);
    EXPECT_EQ(count_in(theirs, "call warpscope_check"), count_in(theirs, "ld.global") + count_in(theirs, "st.global"));
  }
}

TEST(BoundsCheck, KnowsEachKindOfAccessAndItsLine) {
  for (const auto& [statement, verb] : far_accesses) {
    SCOPED_TRACE(statement);
    const std::string ptx = life_doing(statement).binary.checked_ptx;
    expect_assembles(ptx);
    EXPECT_THAT(ptx, HasSubstr(verb == "writes" ? "(%checked, 7)" : "(%checked, 6)"));
  }
  const std::string ptx = life_doing(use_of_own_variables, own_variables).binary.checked_ptx;
  expect_assembles(ptx);
  EXPECT_THAT(ptx, HasSubstr("mov.u64 %first, first; mov.u64 %bytes, 256;"));
  EXPECT_THAT(ptx, HasSubstr("mov.u64 %first, sum; mov.u64 %bytes, 8;"));
  EXPECT_THAT(ptx, HasSubstr("@p call warpscope_check"));
}

TEST(BoundsCheck, LeavesAKernelWithAHeapAlone) {
  EXPECT_EQ(life_doing("*(void**)out = malloc(width);").binary.checked_ptx, "");
  EXPECT_EQ(life_doing("*(int**)out = new int[width];").binary.checked_ptx, "");
  EXPECT_NE(life_doing("out[0] = 1;  // no malloc").binary.checked_ptx, "");
}

TEST(BoundsCheck, LeavesAKernelAloneThatItWouldMakeSlowToCompile) {
  const std::string store = "st.global.u8 [%rd1], 1;\n";
  std::string ptx;
  for (int count = 0; count < 1024; ++count) ptx += store;
  EXPECT_EQ(count_in(user_code::with_bounds_checks(ptx), "call warpscope_check"), 1024);
  EXPECT_EQ(user_code::with_bounds_checks(ptx + store), "");
}

TEST(BoundsCheck, ACheckLaunchesNothingThatLeftItsBoundsInTheDryRun) {
  int launches = 0;
  HostLauncher launcher([&](const user_code::Words&) { ++launches; });
  int dry_runs = 0;
  launcher.on_dry_run = [&](const user_code::Words&) {
    EXPECT_EQ(launches, 2 * dry_runs);
    if (++dry_runs == 3) throw user_code::Fault(user_code::Fault::Kind::crashed, "line 9 reads outside its arrays");
  };
  const user_code::CheckResult check_result = user_code::Checker(contract_called("life")).check(launcher);
  EXPECT_EQ(launches, 4);
  EXPECT_EQ(check_result.findings.at(0).text, "It crashed: line 9 reads outside its arrays.");
}

// The out-of-bounds address lies in another of the worker's arrays. So if the bounds check misses an access, the test
// fails without a page fault.
class BoundsCheckGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!probe_.device) skip_or_fail("gpu", probe_.problem);
  }

  // Returns the message of the dry run's Fault, if there is one, followed by what the kernel printed.
  std::string dry_run(const std::string& body, const std::string& declarations = {}, double time_limit = 20) {
    const user_code::Build built = life_doing(body, declarations, probe_);
    user_code::Worker worker(user_code::Worker::Machine::card);
    worker.load(built, time_limit);
    const user_code::GuardedArray board(worker, 1024, std::byte{0});
    const user_code::GuardedArray other(worker, 1024, std::byte{0});
    try {
      worker.dry_run(
          user_code::words_of(board.address(), board.address(), 1, 1, other.address() - board.address(), true, 0, 0));
    } catch (const user_code::Fault& fault) {
      return fault.what() + worker.take_printed();
    }
    return worker.take_printed();
  }

 private:
  gpu::Probe probe_ = gpu::probe();
};

TEST_F(BoundsCheckGpu, StopsTheThreadAndNamesTheFirst) {
  for (const auto& [statement, verb] : far_accesses) {
    EXPECT_EQ(dry_run("if (blockIdx.y == 0 || threadIdx.x < 5 || threadIdx.y < 2) return;" + statement +
                      R"(printf("went on");)"),
              "line 3 " + verb + " outside its arrays, in thread (5, 2, 0) of block (0, 1, 0)")
        << statement;
  }
}

TEST_F(BoundsCheckGpu, LetsAKernelUseWhatIsItsOwn) {
  EXPECT_EQ(dry_run(use_of_own_variables + std::string(R"(printf("again");)"), own_variables), "");
  // A violation in the last statement proves that the kernel ran to its end.
  EXPECT_THAT(dry_run(use_of_own_variables + std::string("\nout[pitch] = 1;"), own_variables),
              ::testing::StartsWith("line 4 writes"));
}

TEST_F(BoundsCheckGpu, FreesThreadsAtABarrierAndKeepsWhatWasPrinted) {
  EXPECT_EQ(dry_run(R"(if (blockIdx.y + threadIdx.x + threadIdx.y == 0) printf(", said it"), out[pitch] = 1;)"
                    "__syncthreads(); out[1] = 1;"),
            "line 3 writes outside its arrays, in thread (0, 0, 0) of block (0, 0, 0), said it");
}

TEST_F(BoundsCheckGpu, GivesUpBeforeTheTimeLimit) {
  const std::string reads_for_seconds =
      R"(long start, now; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));)"
      R"(do { asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); } while (now - start < 3e9 + *(volatile char*)in);)";
  EXPECT_EQ(dry_run(reads_for_seconds, {}, 2), "");
}

TEST_F(BoundsCheckGpu, IsDroppedWhereItHasNoRoom) {
  EXPECT_EQ(dry_run("out[0] = full[width];", "__constant__ char full[65536] = {1};"), "");
}

}  // namespace
}  // namespace warpscope::test
