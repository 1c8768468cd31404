#include <future>
#include <nlohmann/json.hpp>

#include "core/files/csv.hpp"
#include "engine/race/sweeps.hpp"
#include "engine/report/diagnosis.hpp"
#include "engine/report/evidence.hpp"
#include "engine/report/report_json.hpp"
#include "engine/report/report_text.hpp"
#include "engine/scene/document.hpp"
#include "support/fixtures.hpp"
#include "support/ripple.hpp"
#include "workloads/rays/rays.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;
using Standing = RaceResult::Outcome;

RaceResult timed(const char* name, Where where, double items, double seconds) {
  return {.implementation = name,
          .where = where,
          .outcome = Standing::verified,
          .steps = 1,
          .samples = 5,
          .median_seconds = seconds,
          .items_per_second = items / seconds};
}

TEST(Reports, TheShippedOneHasEveryPartForEveryWorkload) {
  const Report report = shipped_report();
  EXPECT_THAT(report.machine.name(), HasSubstr("NVIDIA"));
  for (const auto& entry : all_workloads()) {
    const std::string& name = entry->about().name;
    const auto measurement = std::ranges::find(report.measurements, name, &Measurement::workload);
    ASSERT_NE(measurement, report.measurements.end()) << name;
    const auto tuned = std::ranges::find(measurement->results, "tuned", &RaceResult::implementation);
    ASSERT_NE(tuned, measurement->results.end()) << name;
    EXPECT_EQ(tuned->outcome, Standing::verified);
    EXPECT_TRUE(roofline_point(*tuned, *measurement, report.machine));
    EXPECT_FALSE(tuned->profile.value_or(Profile{}).compute.kernels.empty());
    EXPECT_EQ(std::ranges::count(report.size_sweeps, name, &SizeSweep::workload), 1);
    EXPECT_GT(
        std::ranges::count(report.knob_sweeps, name, [](const KnobSweep& sweep) { return sweep.measurement.workload; }),
        0);
  }
}

TEST(Reports, WritingAndReadingLosesNothingThatIsShown) {
  const Report report = shipped_report();
  const Report again = read_report(Json::parse(as_json(report)), "again");
  EXPECT_EQ(as_markdown(again), as_markdown(report));
  const auto profiles = [](const Report& each) {
    const Json document = Json::parse(as_json(each));
    std::string text;
    for (const Json& result : document.at("results")) text += result.at("profile").dump() + result.at("cost").dump();
    return text;
  };
  EXPECT_THAT(profiles(again), HasSubstr("step_strips"));
  EXPECT_EQ(profiles(again), profiles(report));
}

// Times are converted from milliseconds to seconds and back, so they may differ in their last digit.
void expect_same(const Json& found, const Json& expected, const std::string& file) {
  const nlohmann::json flat_found = nlohmann::json(found).flatten();
  const nlohmann::json flat_expected = nlohmann::json(expected).flatten();
  EXPECT_EQ(flat_found.size(), flat_expected.size()) << file;
  for (const auto& [key, value] : flat_expected.items()) {
    const nlohmann::json other = flat_found.value(key, nlohmann::json("absent"));
    if (value.is_number_float() && other.is_number()) {
      EXPECT_DOUBLE_EQ(other.get<double>(), value.get<double>()) << file << key;
    } else {
      EXPECT_EQ(other, value) << file << key;
    }
  }
}

TEST(Reports, ThoseOfTheFirstReleaseAndTheShippedOneOpenWhole) {
  for (const char* file : {"tests/engine/saved/report-1-cpu.json", "tests/engine/saved/report-1-gpu.json",
                           "assets/reports/gpu-server.json"}) {
    const Json saved = read_document(source_folder() / file);
    expect_same(Json::parse(as_json(read_report(saved, file))), saved, file);
  }
}

TEST(Reports, AMissingOrBadFigureIsRefusedByName) {
  const Json whole = read_document(source_folder() / "tests/fuzz/corpus/report/every-part.json");
  const auto reading = [](const Json& document) { return [document] { read_report(document, "r.json"); }; };
  EXPECT_NO_THROW(reading(whole)());
  for (const char* place : {"/ceilings/fp32_per_second", "/gpu/l2_bytes", "/results/0/median_ms", "/results/0/spread",
                            "/results/0/download_ms", "/results/0/cost/bytes", "/results/0/profile/kernels/0/registers",
                            "/size_sweeps/0/sizes/0/results/0/throughput", "/knob_sweeps/0/results/0/samples"}) {
    const Json::json_pointer pointer(place);
    Json damaged = whole;
    for (const Json& bad : {Json(-1), Json("fast")}) {
      damaged[pointer] = bad;
      EXPECT_THAT(reading(damaged), refuses_with("r.json: ")) << place << ' ' << bad;
    }
    damaged[pointer.parent_pointer()].erase(pointer.back());
    EXPECT_THAT(reading(damaged), refuses_with(pointer.back())) << place;
  }
}

TEST(Reports, AUsersTextStaysTextInCsvAndMarkdown) {
  const Report report{
      .measurements = {
          {.workload = "life", .job = "=cmd|'a',\"b\" <i>", .results = {timed("cpu", Where::host, 8, 2)}}}};
  EXPECT_THAT(as_csv(report), HasSubstr("\nrace,life,\"'=cmd|'a',\"\"b\"\" <i>\",cpu,verified,1,2000,4,"));
  EXPECT_THAT(as_markdown(report), HasSubstr(R"(## life: =cmd\|'a',"b" \<i\>)"));
  for (const char* text : {"-1", "'=a", "'tis", "plain", ""}) EXPECT_EQ(without_apostrophe(csv_text(text)), text);
}

TEST(Diagnosis, NamesTheLimitThatTheFiguresShow) {
  const Machine machine{.gpu = gpu::Device{.multiprocessors = 100}, .ceilings = gpu::Ceilings{1e12, 1e13}};
  const gpu::KernelFacts healthy{
      .blocks = 10'000, .resident_blocks = 8, .occupancy = 1, .launches = 1, .seconds_a_launch = 1e-3};
  const auto limit = [&](
                         const Cost& cost,
                         const std::function<void(gpu::KernelFacts&)>& change = [](gpu::KernelFacts& /*kernel*/) {}) {
    gpu::KernelFacts kernel = healthy;
    change(kernel);
    RaceResult result = timed("k", Where::device, 1, 1e-3);
    result.cost = cost;
    result.profile = Profile{.compute = {.kernels = {kernel}}};
    return what_limits(kernel, result, {}, machine);
  };
  const Cost light{1e8, 1e9};
  EXPECT_THAT(limit({9e8, 7e9}), HasSubstr("Memory bandwidth limits it: by the model it moves 90%"));
  EXPECT_THAT(limit({7e8, 8e9}), HasSubstr("Arithmetic limits it: by the model it runs at 80%"));
  EXPECT_THAT(limit(light), HasSubstr("10% of the bandwidth and 10% of the arithmetic"));
  EXPECT_THAT(limit(light, [](auto& kernel) { kernel.seconds_a_launch = 4e-6; }), HasSubstr("Launching"));
  EXPECT_THAT(limit(light, [](auto& kernel) { kernel.blocks = 12; }), HasSubstr("12 blocks, and the card holds 800"));
  EXPECT_THAT(limit(light, [](auto& kernel) { kernel.local_bytes = 64; }), HasSubstr("64 bytes in local memory"));
  EXPECT_THAT(limit(light,
                    [](auto& kernel) {
                      kernel.occupancy = 0.25;
                      kernel.occupancy_limit = "registers";
                    }),
              HasSubstr("its registers hold it to 25%"));
}

// A kernel of a millisecond, on a card that copies 1 TB/s and does 10, 20 and 0.3 T operations a second.
struct CountedKernel {
  Machine machine{.gpu = gpu::Device{.multiprocessors = 100}, .ceilings = gpu::Ceilings{1e12, 1e13, 2e13, 3e11}};
  RaceResult result = timed("k", Where::device, 1, 1e-3);

  // Line 7 has the counts, and line 3 a little of everything.
  CountedKernel(const simulator::Counters& line, double distinct_bytes) {
    const simulator::Counters little{.global_load_requests = 1, .global_load_sectors = 1, .warp_instructions = 1};
    gpu::KernelCounts counts{.total = line,
                             .lines = {{"kernels/a.cu", 3, little}, {"kernels/a.cu", 7, line}},
                             .distinct_bytes = distinct_bytes};
    counts.total += little;
    gpu::KernelFacts kernel{
        .blocks = 10'000, .resident_blocks = 8, .occupancy = 1, .launches = 1, .seconds_a_launch = 1e-3};
    kernel.counts = counts;
    result.cost = {.bytes = distinct_bytes, .model = "counted", .instructions = lane_slots(counts.total)};
    result.profile = Profile{.steps = 1, .compute = {.kernels = {kernel}}};
  }

  [[nodiscard]] std::string limit() const {
    return what_limits(result.profile.value_or(Profile{}).compute.kernels.at(0), result, {}, machine);
  }
};

TEST(Diagnosis, CountsNameTheLimitAndItsLine) {
  EXPECT_THAT(CountedKernel({.global_load_sectors = 30'000'000, .global_bytes = 960'000'000}, 9e8).limit(),
              HasSubstr("Memory bandwidth limits it: its sectors come at 90% of a copy's rate, and line 7 of a.cu"));
  EXPECT_THAT(CountedKernel({.integer_instructions = 250'000'000}, 1e8).limit(),
              HasSubstr("Integer arithmetic limits it: those PTX instructions run at 80%"));
  EXPECT_THAT(CountedKernel({.shared_wavefronts = 125'000'000, .bank_conflicts = 100'000'000}, 1e8).limit(),
              ::testing::AllOf(HasSubstr("The load and store unit limits it"),
                               HasSubstr("80% of its passes over memory are bank conflicts, and line 7 of a.cu")));
  EXPECT_THAT(CountedKernel({.global_load_requests = 1000, .global_load_sectors = 32'000, .global_bytes = 128'000}, 1e6)
                  .limit(),
              HasSubstr("a request takes 32.0 sectors, 88% of the bytes go unused, and line 7 of a.cu"));
  EXPECT_THAT(CountedKernel({.warp_instructions = 1000, .thread_instructions = 8000}, 1e6).limit(),
              HasSubstr("24 of 32 lanes are idle on average, and line 7 of a.cu"));
}

TEST(Diagnosis, AFewDoublesCountAgainstTheirOwnCeiling) {
  const CountedKernel kernel({.float_instructions = 150'000'000, .double_instructions = 7'500'000}, 1e8);
  EXPECT_THAT(kernel.limit(), HasSubstr("Double arithmetic limits it: those PTX instructions run at 80%"));
  const RooflinePoint point = roofline_point(kernel.result, {}, kernel.machine).value_or(RooflinePoint{});
  EXPECT_EQ(point.arithmetic, gpu::Arithmetic::fp64);
  EXPECT_DOUBLE_EQ(point.operations_a_byte, 2.4);
}

TEST(Reports, CountsAndIdeasAreSavedAndRead) {
  CountedKernel kernel({.integer_instructions = 250'000'000}, 1e8);
  kernel.result.builds_on = "global";
  kernel.result.idea = "a tile";
  const Report report{
      .machine = kernel.machine,
      .measurements = {{.workload = "life", .results = {timed("global", Where::device, 1, 2e-3), kernel.result}}}};
  const Measurement read = read_report(Json::parse(as_json(report)), "again").measurements.at(0);
  const std::string limit = kernel.limit();
  kernel.result = read.results.at(1);
  EXPECT_EQ(kernel.limit(), limit);
  EXPECT_EQ(kernel.result.cost.instructions, report.measurements[0].results[1].cost.instructions);
  EXPECT_THAT(worth_of_idea(kernel.result, read), ::testing::MatchesRegex("2(\\.0+)?× global, for a tile"));
}

TEST(Diagnosis, OverlapIsTheShareOfBusyTimeWithTwoStreamsAtWork) {
  EXPECT_EQ(overlap({.spans = {{.start = 0, .end = 1}, {.start = 1, .end = 2}}}), 0);
  EXPECT_DOUBLE_EQ(
      overlap({.spans = {{.start = 0, .end = 3}, {.lane = 1, .start = 2, .end = 4}, {.start = 9, .end = 10}}}), 0.2);
}

TEST(Diagnosis, AKernelsNameLosesItsScopeAndArguments) {
  EXPECT_EQ(gpu::short_name("void a::(anonymous namespace)::step_tiled<128>(a::View<unsigned char const>, int)"),
            "step_tiled");
  EXPECT_EQ(
      gpu::short_name(
          "void a::visit<a::(anonymous namespace)::close_seam(a::Dealt*, int)::{lambda(long, long)#1}>(unsigned int)"),
      "visit in close_seam");
}

TEST(Sweeps, TheDeviceOvertakesWhereItStaysAhead) {
  SizeSweep sweep;
  for (const auto& [items, device_seconds] : {std::pair{1.0, 0.5}, {4.0, 2.0}, {16.0, 0.5}, {64.0, 0.25}}) {
    sweep.measurements.push_back(
        {.results = {timed("cpu", Where::host, items, 1), timed("global", Where::device, items, device_seconds)}});
  }
  EXPECT_EQ(overtaking_size(sweep), 16);
}

TEST(Sweeps, AKnobsValuesSpanItsRangeAndHoldItsDefault) {
  EXPECT_THAT(axis_of({.initial = std::int64_t{12}, .min = 1, .max = 16}).values,
              ::testing::ElementsAre("1", "2", "3", "5", "9", "12", "16"));
  EXPECT_THAT(axis_of({.initial = std::int64_t{3}, .min = 1, .max = 3}).values, ::testing::ElementsAre("1", "2", "3"));
}

TEST(Races, ACancelledOneKeepsWhatItHasMeasured) {
  const RippleWorkload ripple;
  Context context{gpu::Probe{}};
  const std::stop_source stop;
  const RaceRules rules{.stop = stop.get_token(), .report = [&](double share, const std::string& /*name*/) {
                          if (share > 0) stop.request_stop();
                        }};
  Measurement measurement;
  EXPECT_THROW(race(ripple, ripple.prepare({}, {}), {{&ripple.reference()}, {&ripple.implementation("cpu")}}, rules,
                    context, measurement),
               RaceCancelled);
  ASSERT_EQ(measurement.results.size(), 1);
  EXPECT_TRUE(measurement.results[0].timed());
}

TEST(Races, AJobWhoseStartIsDeceptivelyCheapIsSkippedAllTheSame) {
  // On so wide a grid, the first rows of rays all miss.
  const rays::RaysWorkload rays;
  const auto problem = rays.prepare(
      {{"target", "duct"}, {"freq", "1GHz:9GHz:0.1GHz"}, {"grid", std::int64_t{600}}, {"grid-side", 0.6}}, {});
  Context context{gpu::Probe{}};
  Measurement measurement;
  race(rays, problem, {{&rays.reference()}},
       {.longest_sample_seconds = 0.1, .sample_seconds = 1e-3, .checks_small = false}, context, measurement);
  EXPECT_THAT(measurement.results.at(0).note, HasSubstr("a sample would take about"));
}

TEST(Races, AFrameGetsNoTurnWhileASampleIsTimed) {
  GpuLock gpu_lock;
  const auto can_draw = [&] { return std::async([&] { return gpu_lock.lock_for_drawing().owns_lock(); }).get(); };
  {
    const GpuLock::Guard timing = gpu_lock.lock_for_timing();
    EXPECT_FALSE(can_draw());
  }
  EXPECT_TRUE(can_draw());
}

}  // namespace
}  // namespace warpscope::test
