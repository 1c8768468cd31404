// A program's run as the Program tab sees it: its calls, its arrays, and replays of its launches.

#include <cstdlib>

#include "core/child.hpp"
#include "program/array_picture.hpp"
#include "program/program_scene.hpp"
#include "program/ptx_listing.hpp"
#include "program/race_launches.hpp"
#include "program/record.hpp"
#include "program/replay_warp.hpp"
#include "program/source/constants.hpp"
#include "program/source/lessons.hpp"
#include "support/inspecting.hpp"

namespace warpscope::test::recording_tests {
namespace {

using namespace program;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Kind = Call::Kind;

// The parameter says whether the program runs on the card.
class Recordings : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    setenv("XDG_CACHE_HOME", test_cache().c_str(), 1);
    if (!GetParam()) return;
    probe = gpu::probe();
    if (!probe.device) skip_or_fail("gpu", probe.problem);
  }

  [[nodiscard]] Request request_for(const std::string& name, const ConstantValues& values = {}) const {
    Request request{with_lesson_texts({.sources = {name}}), {.card = probe.device}};
    if (request.program.texts.empty()) request.program.texts[name] = read_file(name);
    request.program.texts[name] =
        with_values(request.program.texts[name], values, definitions_of(request.program, request.options));
    return request;
  }

  static const Array& array_named(const Recording& recording, std::string_view name) {
    return recording.arrays.at(std::ranges::find(recording.arrays, name, &Array::name) - recording.arrays.begin());
  }

  static ArrayValues values_of(const Recording& recording, std::int64_t launch, const std::string& name,
                               bool after = true) {
    const Array& array = array_named(recording, name);
    const simulator::ArrayState* const state = recording.state_of(launch, array.number, after);
    if (state == nullptr) throw std::runtime_error(name + " was not captured");
    return {recording, *state, array.layout};
  }

  gpu::Probe probe;
  const std::string arrays_file = test_program("program/programs/arrays.cu");
};
INSTANTIATE_TEST_SUITE_P(, Recordings, ::testing::Bool(),
                         [](const auto& each) { return each.param ? "Gpu" : "Simulator"; });

TEST_P(Recordings, HaveEachArrayBeforeAndAfterWithItsNameTypeAndShape) {
  std::string output;
  const auto recording = record(request_for(arrays_file), {}, [&](std::string_view text) { output += text; });
  ASSERT_EQ(recording->report.verdict, inspect::Verdict::passed) << recording->report.ending();
  EXPECT_EQ(output, "done\n");
  std::map<std::string, std::string> shapes;
  for (const Array& array : recording->arrays) shapes[array.name] = array.layout.summary();
  EXPECT_EQ(shapes, (std::map<std::string, std::string>{{"d_picture", "40 × 24 float"},
                                                        {"d_board", "10 × 6 uint8"},
                                                        {"d_levels", "30 int16"},
                                                        {"d_opaque", "15 × 8 int32"},
                                                        {"d_spare", "100 double"},
                                                        {"d_unused", "3 float"},
                                                        {"weights", "3 float"}}));
  EXPECT_EQ(array_named(*recording, "d_board").layout.pitch, 512);
  for (const auto& [launch, name] : {std::pair(0, "d_picture"), {1, "d_board"}, {2, "d_opaque"}})
    EXPECT_EQ(recording->result_of(launch), array_named(*recording, name).number);

  EXPECT_EQ(values_of(*recording, 0, "d_picture", false).unwritten_count, 40 * 24);
  const ArrayValues picture = values_of(*recording, 0, "d_picture");
  EXPECT_EQ(picture.at(5 * 40 + 3), 251.5);
  EXPECT_EQ(picture.most, 0.5 * 2239);
  EXPECT_EQ(picture.unwritten_count, 40);
  EXPECT_EQ(picture.unwritten.front(), 23 * 40);
  EXPECT_EQ(values_of(*recording, 1, "d_board").unwritten_count, 0);
  EXPECT_EQ(values_of(*recording, 2, "d_opaque").text_at(119), "-1");

  const ArrayLayout as_bytes = ArrayChoice{.type = ElementType::u8()}.layout_for(array_named(*recording, "d_picture"));
  EXPECT_EQ(as_bytes.summary(), "160 × 24 uint8");
  EXPECT_EQ(ArrayChoice{.width = 96}.layout_for(array_named(*recording, "d_picture")).summary(), "96 × 10 float");
}

TEST_P(Recordings, ListTheCallsInOrderOnTheirStreams) {
  const auto recording = record(request_for(arrays_file));
  std::vector<std::pair<Kind, int>> calls;
  for (const Call& call : std::span(recording->calls).subspan(5)) calls.emplace_back(call.kind, call.stream);
  EXPECT_EQ(calls, (std::vector<std::pair<Kind, int>>{{Kind::allocation, -1},
                                                      {Kind::copy, 0},
                                                      {Kind::fill, 0},
                                                      {Kind::launch, 0},
                                                      {Kind::launch, 1},
                                                      {Kind::ordering, 1},
                                                      {Kind::launch, 0},
                                                      {Kind::release, -1}}));
  EXPECT_EQ(recording->calls.front().place.line, marked_line(arrays_file, "allocate"));
  EXPECT_EQ(recording->calls.at(6).to, array_named(*recording, "weights").number);
  EXPECT_EQ(recording->calls.at(11).launch, 2);
}

TEST_P(Recordings, AReplayTellsWhoWroteEachElementAndHowOftenItIsRead) {
  const auto recording = record(request_for(arrays_file));
  const Array& picture = array_named(*recording, "d_picture");
  const AccessMap writers = map_accesses(*recording, 0, picture, picture.layout);
  EXPECT_TRUE(writers.is_whole);
  const AccessMap::Entry& entry = writers.entries.at(9 * 40 + 35);
  EXPECT_TRUE(entry.is_written);
  EXPECT_EQ(entry.block, 1 * 3 + 2);
  EXPECT_EQ(entry.thread, 1 * 16 + 3);
  EXPECT_FALSE(writers.entries.back().is_touched());
  const Array& levels = array_named(*recording, "d_levels");
  for (const AccessMap::Entry& level : map_accesses(*recording, 2, levels, levels.layout).entries)
    EXPECT_EQ(level.reads, 4);

  // The replay reads the constant that the program had copied.
  const WarpReplay replay = replay_warp(*recording, 0, entry.block, 0);
  ASSERT_FALSE(replay.steps.empty());
  EXPECT_EQ(std::bit_cast<float>(static_cast<std::uint32_t>(replay.steps.back().values.at(entry.thread))), 467.5F);
  EXPECT_EQ(replay.lines.at(replay.steps.back().line).file, arrays_file);

  const ArrayValues values = values_of(*recording, 0, "d_picture");
  const View view{.size = {40, 24}, .centre = {20, 12}};
  const Image blocks = paint_array({values, &writers}, Colouring::writer, view);
  EXPECT_EQ(blocks.at(0, 0), blocks.at(15, 7));
  EXPECT_NE(blocks.at(15, 7), blocks.at(16, 7));
  EXPECT_NE(blocks.at(15, 7), blocks.at(15, 8));
  EXPECT_EQ(blocks.at(0, 23), array_colours::nothing);
  const Image unwritten = paint_array({values}, Colouring::unwritten, view);
  EXPECT_EQ(unwritten.at(0, 23), array_colours::fault);
  EXPECT_NE(unwritten.at(0, 20), array_colours::fault);

  EXPECT_THAT(ptx_of_line(*recording, arrays_file, marked_line(arrays_file, "fill")),
              ::testing::AllOf(::testing::StartsWith("// fill_picture\n"), HasSubstr("st.global.f32"),
                               Not(HasSubstr("%ctaid"))));
  EXPECT_EQ(ptx_of_line(*recording, arrays_file, 1), "");
}

TEST_P(Recordings, AFindingLeadsToItsStepAndARefusedLaunchIsListed) {
  Request request = request_for(arrays_file);
  request.options.arguments = {"faults"};
  const auto recording = record(request);
  const inspect::Place& place = recording->report.findings.at(0).places.at(0);
  EXPECT_EQ(place.line, marked_line(arrays_file, "overrun"));
  ASSERT_EQ(place.site.launch, 3);
  const WarpReplay replay = replay_warp(*recording, 3, place.site.block, place.site.thread / simulator::warp_size);
  const auto is_shared_store = [](const simulator::Step& step) {
    return step.kind == simulator::Step::Kind::store && step.space == ptx::Space::shared;
  };
  // Eight rounds of the loop fill the array.
  const std::size_t step = step_of(place, replay);
  EXPECT_TRUE(is_shared_store(replay.steps.at(step)));
  EXPECT_EQ(std::ranges::count_if(std::span(replay.steps).first(step), is_shared_store), 8);

  const auto refused = std::ranges::find(recording->calls, "cudaErrorInvalidValue", &Call::error);
  if (GetParam()) return;  // the overrun is kept from the card, which then drops later launches
  ASSERT_NE(refused, recording->calls.end());
  EXPECT_EQ(refused->name, "spread");
  EXPECT_EQ(refused->launch, -1);
}

TEST_P(Recordings, CanStartAtALaterLaunch) {
  Request request = request_for(arrays_file);
  request.options.first_captured_launch = 2;
  const auto recording = record(request);
  EXPECT_EQ(recording->capture_of(1), nullptr);
  EXPECT_EQ(values_of(*recording, 2, "d_picture", false).at(1), 0.5);
}

TEST_P(Recordings, AConstantChangesTheBuildAndTwoRunsAreCompared) {
  const auto wide = record(request_for(arrays_file, {{"COLUMNS", 48}, {"rows", 20}}));
  EXPECT_EQ(array_named(*wide, "d_picture").layout.summary(), "48 × 20 float");
  const auto usual = record(request_for(arrays_file));
  const ArrayValues picture = values_of(*usual, 0, "d_picture");
  EXPECT_EQ(compare(picture, values_of(*usual, 2, "d_picture")).different_count, 0);
  // Only the first row of 40 has the same values in both, and the last 40 are unwritten in both.
  const ArrayDifference difference = compare(values_of(*wide, 0, "d_picture"), picture);
  EXPECT_EQ(difference.different_count, 960 - 40 - 40);
  EXPECT_EQ(difference.different.front(), 40);
  EXPECT_FALSE(compare(picture, values_of(*usual, 2, "d_opaque")).is_comparable);
}

class SimulatedRecordings : public Recordings {};
INSTANTIATE_TEST_SUITE_P(, SimulatedRecordings, ::testing::Values(false), [](const auto&) { return "Simulator"; });

TEST_P(SimulatedRecordings, AnAlgorithmThatLaunchedNothingIsAmongTheCalls) {
  const std::string file = test_program("program/programs/empty_range.cu");
  const auto recording = record(request_for(file));
  const std::vector<Call>& calls = recording->calls;
  ASSERT_EQ(std::ranges::count(calls, true, &Call::launched_nothing), 1);
  const auto idle = std::ranges::find(calls, true, &Call::launched_nothing);
  EXPECT_EQ(idle->name, "thrust::transform");
  EXPECT_EQ(idle->place.line, marked_line(file, "idle"));
  EXPECT_EQ(std::next(idle)->kind, Kind::release);
}

TEST_P(SimulatedRecordings, ATextIncludesHeadersFromBesideItsFileAndNamesThem) {
  const Folder folder;
  std::filesystem::create_directory(folder / "a, b");
  std::ignore = folder.add("a, b/fill.cuh", "__global__ void fill(int* a) {\n  a[threadIdx.x] = 1;\n}\n");
  const std::string name = folder / "a, b/unsaved.cu";
  Request request{
      {.sources = {name},
       .texts = {
           {name, "#include \"fill.cuh\"\nint main() {\n  int* a;\n  cudaMalloc(&a, 8);\n  fill<<<1, 3>>>(a);\n}"}}}};
  const auto recording = record(request);
  const std::vector<inspect::Place>& places = recording->report.findings.at(0).places;
  EXPECT_EQ(places.at(0).name(), folder / "a, b/fill.cuh:2");
  EXPECT_EQ(places.at(1).name(), name + ":4");
  EXPECT_EQ(places.at(1).source, "cudaMalloc(&a, 8);");
  EXPECT_TRUE(recording->texts.contains(places.at(0).file));

  request.program.texts[name] += "\noops";
  EXPECT_EQ(record(request)->report.diagnostics.at(0).place.name(), name + ":7");
}

TEST_P(SimulatedRecordings, AReplayCanBeCancelled) {
  const auto recording = record(request_for(arrays_file));
  const std::stop_source stop;
  stop.request_stop();
  const Array& picture = array_named(*recording, "d_picture");
  EXPECT_THROW(map_accesses(*recording, 0, picture, picture.layout, {stop.get_token()}), Cancelled);
}

class CardRecordings : public Recordings {};
INSTANTIATE_TEST_SUITE_P(, CardRecordings, ::testing::Values(true), [](const auto&) { return "Gpu"; });

// The bins are added to, so the program's own check passes only if each sample's work was undone.
TEST_P(CardRecordings, ARaceTimesEachLaunchFromItsOwnInputAndASweepEachSetting) {
  const auto recording = record(request_for("builtin:histogram"));
  const Report report = race_launches({{"global", recording, 0}, {"shared", recording, 1}}, probe);
  ASSERT_TRUE(report.machine.ceilings);
  for (const RaceResult& result : report.measurements.at(0).results) {
    EXPECT_EQ(result.outcome, RaceResult::Outcome::verified) << result.note;
    EXPECT_GE(result.samples, 5);
    EXPECT_GT(result.cost.bytes, 0);
  }

  const auto transpose = record(request_for("builtin:transpose", {{"n", 256}}));
  const KnobSweep sweep =
      sweep_constants({"shared", transpose, 1}, {"padding", {"0", "1"}}, {"tile_size", {"32", "64"}});
  std::vector<bool> timed;
  timed.reserve(sweep.measurement.results.size());
  for (const RaceResult& result : sweep.measurement.results) timed.push_back(result.timed());
  EXPECT_THAT(timed, ElementsAre(true, true, false, false));
  EXPECT_THAT(sweep.measurement.results.back().note, HasSubstr("static assertion"));
  EXPECT_EQ(to_text(sweep.measurement.results.at(1).knobs), "padding=1 tile_size=32");

  const auto racy = record(request_for("builtin:transpose-exercise"));
  const RaceResult wrong = race_launches({{"racy", racy, 0}}, probe).measurements.at(0).results.at(0);
  EXPECT_EQ(wrong.outcome, RaceResult::Outcome::wrong);
  EXPECT_FALSE(wrong.timed());
}

}  // namespace
}  // namespace warpscope::test::recording_tests
