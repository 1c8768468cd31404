// No command overwrites its inputs or its other results, and every name gets the format and the place that it promises.

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Outputs : public ::testing::Test {
 protected:
  // Runs a script in the folder. `warpscope` is the program, kept off the GPU.
  [[nodiscard]] Outcome shell(const std::string& script) const {
    const std::string prefix = R"(cd "$1"; export CUDA_VISIBLE_DEVICES=; warpscope() { "$0" "$@"; }; )";
    return Process({"bash", "-c", prefix + script, program_path(), folder.path()}).wait();
  }

  [[nodiscard]] std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      files[entry.path().filename()] = entry.is_regular_file() ? read_file(entry) : "";
    return files;
  }

  void expect_refusal(const std::string& script, const std::string& words, int status = 2) const {
    const auto before = contents();
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, status) << script;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << script;
    EXPECT_EQ(contents(), before) << script;
  }

  const Folder folder;
  const std::string glider = folder.add("p.rle", "#C mine\nx = 3, y = 3\nbo$2bo$3o!\n");
};

TEST_F(Outputs, AnInputIsNeverOverwrittenByAnyPathOrLink) {
  ASSERT_EQ(shell(R"(printf 'source,target,type\nA,B,2\nB,A,2\n' >net.csv; printf 'x,y\n0,0\n1,0\n0,1\n1,2\n' >k.csv
                     warpscope stack --generate noise --size 8x6 --depth 3 --op sort --out cube.tif &&
                     warpscope rays plate --freq 1GHz --out curve.csv && printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >m.obj &&
                     warpscope check life --example starter >mine.cu; mkdir sub)")
                .status,
            0);
  struct Use {
    std::string command, input, extension;
  };
  for (const auto& [command, input, extension] :
       std::vector<Use>{{"genes net.csv --time 1 --out", "net.csv", ".csv"},
                        {"genes net.csv --time 1 --states", "net.csv", ".csv"},
                        {"bench genes net.csv --time 1 --out", "net.csv", ".csv"},
                        {"nearest k.csv --grid 8x8 --weights", "k.csv", ".csv"},
                        {"nearest k.csv --grid 8x8 --out", "k.csv", ".npy"},
                        {"stack cube.tif --out", "cube.tif", ".tif"},
                        {"stack cube.tif --screenshot", "cube.tif", ".png"},
                        {"rays plate --freq 1GHz --reference curve.csv --out", "curve.csv", ".csv"},
                        {"rays m.obj --freq 1GHz --out", "m.obj", ".csv"},
                        {"life p.rle --steps 1 --population", "p.rle", ".csv"},
                        {"life p.rle --steps 1 --out", "p.rle", ".png"},
                        {"check life mine.cu --out", "mine.cu", ".csv"}}) {
    ASSERT_EQ(shell(fmt::format("ln -sf {0} soft{1}; ln -f {0} hard{1}", input, extension)).status, 0);
    std::vector<std::string> names{"soft" + extension, "sub/../hard" + extension};
    if (input.ends_with(extension)) names.insert(names.end(), {input, folder / input});
    for (const std::string& name : names)
      expect_refusal(fmt::format("warpscope {} {}", command, name), "would overwrite");
  }
  expect_refusal("warpscope genes net.csv --time 1 --out - >>net.csv", "would overwrite the input net.csv");
}

TEST_F(Outputs, AClipDoesNotOverwriteTheFramesThatItShows) {
  ASSERT_EQ(shell("warpscope life p.rle --steps 0 --size 8x8 --out f-00002.png").status, 0);
  expect_refusal("warpscope stack f-00002.png --frames 3 --clip f.png", "would overwrite");
  expect_refusal("warpscope life --frames 3 --clip g.png --screenshot g-00001.png", "would both write");
}

TEST_F(Outputs, LifeCarriesAPatternOnInItsOwnFile) {
  ASSERT_EQ(shell("warpscope life p.rle --steps 4 --out p.rle && warpscope life p.rle --steps 4 --out ./p.rle").status,
            0);
  EXPECT_EQ(read_file(glider), "#CXRLE Pos=2,2 Gen=8\n#C mine\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

TEST_F(Outputs, TwoResultsNeverShareAFile) {
  std::filesystem::create_symlink("o.csv", folder / "dangling.csv");
  for (const char* command :
       {"genes builtin:teams --time 1 --out o.csv --states ./o.csv",
        "genes builtin:teams --time 1 --out o.csv --courses dangling.csv", "nearest radial --out a.npy --index a.npy",
        "life --steps 1 --out a.png --screenshot a.png", "life --steps 1 --out - --population /dev/stdout",
        "life --steps 1 --out - --json"}) {
    expect_refusal(std::string("warpscope ") + command, "would both write");
  }
  EXPECT_EQ(shell("warpscope life p.rle --steps 1 --out /dev/null --population /dev/null --json >/dev/null").status, 0);
}

TEST_F(Outputs, StandardOutputIsAppendedToAndHoldsOnlyTheResult) {
  const std::string result = "#CXRLE Pos=0,0 Gen=0\n#C mine\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
  for (const char* ending : {"- >>log", "/dev/stdout >>log", "/dev/fd/3 3>>log", "- | cat >>log"}) {
    const std::string log = folder.add("log", "earlier\n");
    const Outcome outcome = shell(std::string("warpscope life p.rle --steps 0 --out ") + ending);
    EXPECT_EQ(read_file(log), "earlier\n" + result) << ending;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("population")) << ending;
    EXPECT_FALSE(std::filesystem::exists(folder / "-"));
  }
  EXPECT_THAT(shell("warpscope rays plate --freq 1GHz --out -").out, StartsWith("freq_hz,"));
  EXPECT_THAT(shell("warpscope nearest radial --grid 8x8 --out -").out, StartsWith("\x93NUMPY"));
  expect_refusal("warpscope life p.rle --steps 1 --out /dev/stdin </dev/null", "cannot write it", 3);
}

TEST_F(Outputs, ADanglingLinkIsWrittenThroughAndKept) {
  ASSERT_EQ(shell("mkdir far; ln -s b.rle far/a.rle; ln -s far/a.rle o.rle; ln -s gone/x.rle bad.rle").status, 0);
  ASSERT_EQ(shell("warpscope life p.rle --steps 0 --out o.rle").status, 0);
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "o.rle"));
  EXPECT_THAT(read_file(folder / "far/b.rle"), HasSubstr("bo$2bo$3o!"));
  expect_refusal("warpscope life p.rle --steps 0 --out bad.rle", "No such file", 3);
  std::filesystem::create_symlink("loop.rle", folder / "far/loop.rle");
  EXPECT_EQ(shell("warpscope life p.rle --steps 0 --out far/loop.rle").status, 3);
}

TEST_F(Outputs, ANameThatPromisesAnotherFormatIsRefused) {
  for (const char* command :
       {"life --steps 1 --out", "life --steps 1 --population", "rays plate --out",
        "genes builtin:teams --time 1 --courses", "nearest radial --index", "stack --generate noise --out"}) {
    for (const char* name : {"o.xlsx", "o.csv.gz", "o.H5"})
      expect_refusal(fmt::format("warpscope {} {}", command, name), name);
  }
  expect_refusal("warpscope rays plate --out o.tsv", "a cross-section is not saved as .tsv; end the name in .csv");
  expect_refusal("warpscope life --steps 1 --out o.npy", "end the name in .rle, .cells, .mc or .png");
  EXPECT_EQ(shell("warpscope life p.rle --steps 1 --out o.txt --population p.dat").status, 0);
}

// Each of these runs would take years.
TEST_F(Outputs, ARefusalComesBeforeTheRun) {
  const std::string life = "timeout 60 \"$0\" life --steps 1000000000000000 --impl reference ";
  expect_refusal(life + "--rule /2/3 --out o.cells", "plaintext holds two states");
  expect_refusal(life + "--rule R5,C0,M1,S34..58,B34..45,NM --out o.mc", "no macrocell");
  expect_refusal(life + "--size 20000x8 --out o.cells", "20,000 cells wide");
  expect_refusal(life + "--size 1000001x2 --out o.png", "a picture's limit");
}

TEST_F(Outputs, APatternThatOutgrowsItsFormatIsKeptAsRle) {
  const std::string taken = folder.add("o.rle", "someone else's");
  const Outcome outcome = shell("warpscope life builtin:acorn --steps 60000 --out o.cells --screenshot o.png");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_TRUE(std::filesystem::exists(folder / "o.png"));
  EXPECT_THAT(outcome.err, HasSubstr("the result is in o-2.rle instead"));
  EXPECT_THAT(read_file(folder / "o-2.rle"), HasSubstr("Gen=60000"));
  EXPECT_EQ(read_file(taken), "someone else's");
}

TEST_F(Outputs, AJobIsSizedAgainstUlimit) {
  for (const char* limit : {"-d 150000", "-v 900000"}) {
    const Outcome outcome =
        shell(fmt::format("ulimit {}; warpscope life --size 99999x99999 --steps 1 --impl cpu", limit));
    EXPECT_EQ(outcome.status, 3) << limit;
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex("needs .* of host memory, and [0-9.]+ MiB is free")) << limit;
  }
  EXPECT_EQ(shell("ulimit -d 60000; warpscope life builtin:acorn --steps 100 --impl sparse-cpu").status, 0);
}

// Under this rule, one cell grows into a filled square.
TEST_F(Outputs, AGrowingBoardThatMeetsAUlimitIsSaved) {
  static_cast<void>(folder.add("cell.rle", "x = 1, y = 1, rule = B12345678/S012345678\no!"));
  for (const char* implementation : {"cpu", "sparse-cpu"}) {
    const Outcome outcome = shell(fmt::format(
        "ulimit -d 40000; warpscope life cell.rle --steps 1000000000 --impl {} --out last.rle", implementation));
    EXPECT_EQ(outcome.status, 3);
    ASSERT_THAT(outcome.err, HasSubstr("last.rle holds that generation"));
    const Json saved = Json::parse(shell("warpscope life last.rle --steps 0 --json").out);
    const auto side = 2 * saved.at("generation").get<std::int64_t>() + 1;
    EXPECT_GT(side, 1000);
    EXPECT_EQ(saved.at("population"), side * side);
  }
}

}  // namespace
}  // namespace warpscope::test
