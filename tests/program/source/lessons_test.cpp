// The lessons in assets/lessons: each is right, the counts that its text quotes hold, and its exercise is caught.

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "support/inspecting.hpp"

namespace warpscope::test::lessons_tests {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

std::string lesson_text(const std::string& name) {
  return read_file(source_folder() / "assets/lessons" / (name + ".cu"));
}

// The number of the one line of a lesson that holds `text`.
int line_with(const std::string& name, const std::string& text) {
  std::istringstream source(lesson_text(name));
  std::vector<int> found;
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (line.find(text) != std::string::npos) found.push_back(number);
  }
  if (found.size() != 1) throw std::logic_error(name + " should have one line with " + text);
  return found.front();
}

// Expects each of these versions to be right, with no finding and no warning. Returns the launches.
Json passed_launches(const Inspection& inspection, const std::vector<std::string>& versions) {
  std::string output;
  for (const std::string& version : versions) output += version + ": right\n";
  EXPECT_EQ(inspection.output(), output);
  EXPECT_EQ(inspection.json.at("findings"), Json::array());
  EXPECT_EQ(inspection.json.at("messages"), Json::array());
  EXPECT_EQ(inspection.status, 0) << inspection.err;
  return inspection.json.at("launches");
}

Json run_lesson(const std::string& name, const std::vector<std::string>& versions) {
  return passed_launches(inspect_program("builtin:" + name), versions);
}

Json run_thrust(const std::string& name) { return run_lesson(name + "-thrust", {"thrust"}); }

// The counters of one source line in a launch.
Json counters_at(const Json& launch, int line) {
  for (const Json& counters : launch.at("lines")) {
    if (counters.at("line") == line) return counters;
  }
  throw std::logic_error("the launch did not reach line " + std::to_string(line));
}

double count(const Json& counters, const char* name) { return counters.at(name); }
double loads(const Json& launch) { return count(launch, "global_load_requests"); }
double stores(const Json& launch) { return count(launch, "global_store_requests"); }
double sectors_per_load(const Json& launch) { return count(launch, "global_load_sectors") / loads(launch); }
double sectors_per_store(const Json& launch) { return count(launch, "global_store_sectors") / stores(launch); }
double sectors(const Json& launch) {
  return count(launch, "global_load_sectors") + count(launch, "global_store_sectors");
}
// For kernels in which each warp stores once.
double loads_per_warp(const Json& launch) { return loads(launch) / stores(launch); }

TEST(Lessons, VectorAddTouchesMoreSectorsWithAnOffsetOrAStride) {
  const Json launches = run_lesson("vector-add", {"coalesced", "offset", "strided"});
  EXPECT_EQ(sectors_per_load(launches.at(0)), 4);
  EXPECT_NEAR(sectors_per_load(launches.at(1)), 5, 0.01);
  EXPECT_EQ(sectors_per_load(launches.at(2)), 16);

  const Json thrust = run_thrust("vector-add");
  EXPECT_EQ(thrust.size(), 2);
  EXPECT_EQ(sectors(thrust.at(1)), sectors(launches.at(0)));
}

TEST(Lessons, TransposeTradesScatteredStoresForBankConflicts) {
  const Json launches = run_lesson("transpose", {"global", "shared"});
  EXPECT_EQ(sectors_per_load(launches.at(0)), 4);
  EXPECT_EQ(sectors_per_store(launches.at(0)), 32);
  EXPECT_EQ(sectors_per_load(launches.at(1)), 4);
  EXPECT_EQ(sectors_per_store(launches.at(1)), 4);
  const Json column = counters_at(launches.at(1), line_with("transpose", "= tile[threadIdx.x][threadIdx.y]"));
  EXPECT_EQ(count(column, "shared_wavefronts") / count(column, "shared_requests"), 32);

  const Json gather = run_thrust("transpose").at(1);
  EXPECT_EQ(sectors_per_load(gather), 32);
  EXPECT_EQ(sectors_per_store(gather), 4);
}

TEST(Lessons, PaddingRemovesTheTransposesBankConflicts) {
  std::string text = lesson_text("transpose");
  const std::string unpadded = "padding = 0;";
  text.replace(text.find(unpadded), unpadded.size(), "padding = 1;");
  const Folder folder;
  const Json launches = passed_launches(inspect_program(folder.add("padded.cu", text)), {"global", "shared"});
  EXPECT_EQ(launches.at(1).at("bank_conflicts"), 0);
}

TEST(Lessons, MatrixMultiplysTilesCutItsLoadsSixteenTimes) {
  const Json launches = run_lesson("matrix-multiply", {"global", "shared"});
  EXPECT_EQ(loads(launches.at(0)) / loads(launches.at(1)), 16);
  EXPECT_EQ(loads(run_thrust("matrix-multiply").at(1)), loads(launches.at(0)));
}

TEST(Lessons, ConvolutionLoadsLessWithEachIdea) {
  const Json launches = run_lesson("convolution", {"global", "constant", "shared"});
  // Warps at the image's edges load a little less than the rest.
  EXPECT_NEAR(loads_per_warp(launches.at(0)), 98, 0.5);
  EXPECT_NEAR(loads_per_warp(launches.at(1)), 49, 0.5);
  EXPECT_LT(loads_per_warp(launches.at(2)), 4);
  EXPECT_EQ(loads(run_thrust("convolution").at(1)), loads(launches.at(0)));
}

TEST(Lessons, StencilsTileMakesMoreRequestsAndItsColumnFewer) {
  const Json launches = run_lesson("stencil", {"global", "shared", "column"});
  EXPECT_NEAR(loads_per_warp(launches.at(0)), 5, 0.05);
  EXPECT_NEAR(loads_per_warp(launches.at(1)), 2.5, 0.05);
  EXPECT_GT(loads(launches.at(1)) + count(launches.at(1), "shared_requests"), loads(launches.at(0)));
  EXPECT_LT(loads(launches.at(2)), loads(launches.at(0)));
  EXPECT_EQ(loads(run_thrust("stencil").at(1)), loads(launches.at(0)));
}

TEST(Lessons, HistogramsPrivateBinsKeepMostAtomicsOutOfGlobalMemory) {
  const Json launches = run_lesson("histogram", {"global", "shared"});
  const double atomics = count(launches.at(1), "atomic_requests");
  const Json merge = counters_at(launches.at(1), line_with("histogram", "atomicAdd(&counts[bin]"));
  EXPECT_GT(atomics, count(launches.at(0), "atomic_requests"));
  EXPECT_EQ(atomics / count(merge, "atomic_requests"), 65);
  run_thrust("histogram");
}

TEST(Lessons, ReductionsPackedTreeKeepsMoreLanesActive) {
  const Json launches = run_lesson("reduction", {"global", "shared", "packed", "shuffle"});
  const Json& shared = launches.at(1);
  const Json& packed = launches.at(2);
  const double blocks = shared.at("grid").at(0);
  EXPECT_EQ(count(shared, "atomic_requests"), blocks);
  EXPECT_EQ(count(shared, "shared_requests") / blocks, 150);
  EXPECT_EQ(count(packed, "shared_requests") / blocks, 45);
  EXPECT_GT(count(counters_at(packed, line_with("reduction", "if (t < gap)")), "active_lanes"),
            count(counters_at(shared, line_with("reduction", "if (t % (2 * gap) == 0)")), "active_lanes"));

  const Json thrust = run_thrust("reduction");
  EXPECT_EQ(thrust.size(), 2);
  EXPECT_LT(count(thrust.at(0), "warp_instructions"), count(launches.at(3), "warp_instructions"));
}

TEST(Lessons, ScansTileLeavesOneLoadAndOneStoreForEachWarp) {
  const Json launches = run_lesson("scan", {"global", "shared", "whole array"});
  const Json& shared = launches.at(1);
  const double warps = shared.at("grid").at(0).get<double>() * shared.at("block").at(0).get<double>() / 32;
  EXPECT_GT(loads(launches.at(0)), warps);
  EXPECT_EQ(loads(shared), warps);
  EXPECT_EQ(stores(shared), warps);

  // Thrust's launches fill the output with zeros, prepare the scan, and scan.
  const Json thrust = run_thrust("scan");
  EXPECT_EQ(thrust.size(), 3);
  EXPECT_NEAR(sectors(thrust.at(2)) / sectors(shared), 1, 0.05);
}

TEST(Lessons, StreamsGivesEachChunkAStreamAndPrintsNoTimeInTheSimulator) {
  const Json launches = run_lesson("streams", {"serial", "overlapped"});
  // The warm-up and the serial version come first.
  ASSERT_EQ(launches.size(), 6);
  std::vector<int> streams;
  for (std::size_t i = 2; i < launches.size(); ++i) streams.push_back(launches[i].at("stream"));
  for (const int stream : streams) EXPECT_EQ(std::ranges::count(streams, stream), 1);
}

// The exercise must give this one finding, with a place on each line that holds one of `texts`.
void expect_mistake(const std::string& lesson, const std::string& code, const std::vector<std::string>& texts) {
  const std::string name = lesson + "-exercise";
  SCOPED_TRACE(name);
  const Inspection inspection = inspect_program("builtin:" + name);
  EXPECT_EQ(inspection.status, 1);
  EXPECT_EQ(inspection.json.at("messages"), Json::array());
  ASSERT_THAT(inspection.codes(), ElementsAre(code)) << inspection.json.at("findings").dump(1);
  for (const std::string& text : texts) EXPECT_THAT(inspection.lines(), Contains(line_with(name, text))) << text;
}

TEST(Lessons, EachExerciseGetsOneFindingOnTheLinesOfItsMistake) {
  expect_mistake("vector-add", "out-of-bounds", {"c[i] = a[i] + b[i]"});
  expect_mistake("transpose", "race", {"tile[threadIdx.y][threadIdx.x] =", "= tile[threadIdx.x][threadIdx.y]"});
  expect_mistake("matrix-multiply", "launch-refused", {"multiply<<<"});
  expect_mistake("convolution", "uninitialised", {"sum += tile[t + j]"});
  expect_mistake("stencil", "uninitialised", {"out[i] =", "cudaMalloc(&d_in"});
  expect_mistake("histogram", "race", {"counts[t] += block_counts[t]"});
  expect_mistake("reduction", "uninitialised", {"atomicAdd(total", "cudaMalloc(&d_total"});
  expect_mistake("scan", "call-failed", {"cudaMemcpy(out.data()"});
  expect_mistake("streams", "race", {"values[i] *= values[i]", "cudaMemcpyHostToDevice"});
}

TEST(Lessons, TheCostliestLineIsQuotedThoughALessonHasNoFile) {
  const Outcome outcome = Process(inspect_command_line({"builtin:vector-add-exercise", "--on", "simulator"})).wait();
  EXPECT_THAT(outcome.out, ::testing::HasSubstr("c[i] = a[i] + b[i];\n      └ It moves 11.7 KiB of global memory.\n"));
}

TEST(LessonsGpu, TheLessonsPassOnACardAtTheirLargeSize) {
  if (const gpu::Probe probe = gpu::probe(); !probe.device) {
    skip_or_fail("gpu", probe.problem);
    return;
  }
  for (const std::string name : {"vector-add", "transpose", "matrix-multiply", "convolution", "stencil", "histogram",
                                 "reduction", "scan", "streams"}) {
    const Inspection inspection = inspect_program("builtin:" + name, {}, {"--on", "gpu"});
    EXPECT_EQ(inspection.status, 0) << name << ": " << inspection.output() << inspection.json.at("findings");
  }
}

}  // namespace
}  // namespace warpscope::test::lessons_tests
