#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

// The real program, in a folder of its own, on a machine with no display and no GPU.
Outcome run_bare(const Folder& folder, const Words& arguments) {
  Words command{"env", "-i", "-C", folder.path(), "CUDA_VISIBLE_DEVICES="};
  if (const char* libraries = std::getenv("LD_LIBRARY_PATH"))
    command.push_back(std::string("LD_LIBRARY_PATH=") + libraries);
  command.push_back(program_path());
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Process(command).wait();
}

TEST(Program, LifeReportsInJson) {
  const Outcome outcome = run({"life", "builtin:r-pentomino", "--steps", "1103", "--impl", "cpu", "--json"});
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(report.at("generation"), 1103);
  EXPECT_EQ(report.at("population"), 116);
  EXPECT_EQ(report.at("rule"), "B3/S23");
  EXPECT_EQ(report.at("width"), 501);
  EXPECT_EQ(report.at("height"), 525);
  EXPECT_EQ(report.at("impl"), "cpu");
}

TEST(Program, AnErrorIsOneLineWithItsCauseAndStatus) {
  const Folder folder;
  struct Case {
    Words arguments;
    int status;
    std::string cause;
  };
  const std::vector<Case> cases = {
      {{"lief"}, 2, "not a command or a file"},
      {{"life"}, 2, "--steps"},
      {{"life", "--steps", "-1"}, 2, "steps cannot be '-1'"},
      {{"life", "--steps", "1", "--speed", "2"}, 2, "--speed"},
      {{"life", "--steps", "1", "--size", "0x5"}, 2, "size cannot be"},
      {{"life", "--steps", "1", "--soup", "50"}, 2, "from 0 to 1"},
      {{"life", "--steps", "1", "--rule", "B3/S2\n9"}, 2, "is unknown"},
      {{"life", "--steps", "1", "--rule", "B3/S23:T8", "--size", "9x9"}, 2, "name it once"},
      {{"life", "--steps", "1", "--impl", "fastest"}, 2, "give one of reference"},
      {{"life", "--steps", "1", "--impl", "cpu", "--knob", "depth=2"}, 2, "no knob 'depth'"},
      {{"life", "--steps", "1", "--out", "board.lif"}, 2, "not saved as .lif"},
      {{"life", "--steps", "1", "absent.rle", "--json"}, 2, "absent.rle: cannot read it"},
      {{"life", "--steps", "1", "/dev/zero"}, 2, "not a pattern file"},
      {{"bench", "life", "--steps", "0"}, 2, "nothing to time"},
      {{"rays", "plaet"}, 2, "no such file or shape"},
      {{"rays", "plate", "--freq", "10"}, 2, "such as 10GHz"},
      {{"rays", "plate", "--phi", "0:90:0"}, 2, "its step must lead"},
      {{"rays", "plate", "--phi", "0:360:1e-9"}, 2, "over a million"},
      {{"rays", "plate", "--freq", "900THz"}, 2, "10^11 rays"},
      {{"rays", "plate", "--units", "mm"}, 2, "does not apply"},
      {{"rays", "plate", "--coating", "4+1j,1,1mm"}, 2, "negative imaginary"},
      {{"rays", "plate", "--out", "plate.stl"}, 2, "not saved as .stl"},
      {{"verify", "lief"}, 2, "lief"},
      {{"--display-path", "vulkan"}, 2, "one of auto, interop"},
      {{"life", "--steps", "1", "--out", "no/such/folder.rle"}, 3, "cannot write it"},
      {{"life", "--steps", "1", "--size", "2000000000x2000000000"}, 3, "is free"},
      {{"life", "--steps", "1", "--impl", "tuned"}, 3, "needs a GPU"},
      {{"verify", "life", "--impl", "tuned"}, 3, "needs a GPU"},
      {{"life", "--window"}, 3, "no display"},
  };
  for (const Case& each : cases) {
    const Outcome outcome = run_bare(folder, each.arguments);
    SCOPED_TRACE(each.cause);
    EXPECT_EQ(outcome.status, each.status);
    EXPECT_THAT(outcome.err, HasSubstr(each.cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Program, WithNoDisplayItRacesInTheTerminalAndSavesAPicture) {
  const Folder folder;
  const std::string earlier = folder.add("warpscope-life.png", "the user's own");
  const Outcome outcome = run_bare(folder, {});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("there is no display"));
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("\n  cpu .* equal to thrust-cpu"));
  EXPECT_THAT(read_file(folder / "warpscope-life-2.png"), ::testing::StartsWith("\x89PNG"));
  EXPECT_EQ(read_file(earlier), "the user's own");
}

TEST(Program, DoctorSaysWhatIsMissingAndWhatToDo) {
  const Outcome outcome = run_bare(Folder(), {"doctor", "--json"});
  EXPECT_EQ(outcome.status, 0);
  const Json report = Json::parse(outcome.out);
  for (const char* part : {"gpu", "opengl", "display_path"}) {
    EXPECT_EQ(report.at(part).at("ok"), false) << part;
    EXPECT_NE(report.at(part).at("advice"), "") << part;
  }
}

TEST(Opening, AFileGoesToTheWorkloadWhoseKindItIs) {
  const WorkloadList& workloads = all_workloads();
  const auto reader = [&](const char* file) {
    return workloads.at(reader_of(workloads, source_folder() / "tests/workloads" / file))->about().name;
  };
  EXPECT_EQ(reader("life/cases/rle-gzip.rle.gz"), "life");
  EXPECT_EQ(reader("rays/meshes/ascii.stl"), "rays");
  EXPECT_EQ(reader("stack/cases/int32_large.npy"), "stack");
  EXPECT_EQ(reader("stack/cases/png_folder"), "stack");
  EXPECT_EQ(reader("genes/cases/repressilator_excel.csv"), "genes");
  EXPECT_EQ(reader("nearest/cases/radial_fortran.npy"), "nearest");
  EXPECT_EQ(reader("nearest/cases/pandas.csv"), "nearest");
}

}  // namespace
}  // namespace warpscope::test
