#include <fstream>
#include <random>

#include "core/text.hpp"
#include "support/fixtures.hpp"
#include "support/readers.hpp"

namespace warpscope::test {
namespace {

std::string damaged(std::string bytes, std::mt19937& random) {
  constexpr std::array pieces{"\n", "\r", "\"", ",",   ";",   "#",   " ",         "-",
                              "0",  "9",  "[",  "nan", "1e9", "1e-", "999999999", "\xff"};
  for (auto faults = 1 + random() % 3; faults > 0; --faults) {
    // Half the faults go in the first 256 bytes, since a file's header has the most influence on a reader.
    const std::size_t at = random() % (std::min<std::size_t>(bytes.size(), random() % 2 == 0 ? 256 : 1 << 20) + 1);
    switch (random() % 5) {
      case 0: bytes.resize(at); break;
      case 1: bytes.erase(at, random() % 8); break;
      case 2: bytes.insert(at, bytes.substr(at, random() % 40)); break;
      case 3: bytes.replace(at, 1, 1, static_cast<char>(random())); break;
      default: bytes.replace(at, random() % 2, pieces.at(random() % pieces.size()));
    }
  }
  return bytes;
}

// Whether the reader accepts the file. It may refuse with BadInput or MachineError; any other exception fails the test.
bool is_read(const Reader& reader, const std::string& path) {
  try {
    reader.read(path);
    return true;
  } catch (const BadInput& error) {
    EXPECT_GT(std::string_view(error.what()).size(), 10);
  } catch (const MachineError& error) {
    EXPECT_THAT(error.what(), ::testing::HasSubstr("memory"));
  }
  return false;
}

TEST(Readers, EachReadsItsSamplesAndReadsOrRefusesThemDamaged) {
  const Folder folder;
  for (const Reader& reader : all_readers(source_folder())) {
    SCOPED_TRACE(reader.name);
    const auto reads = [&](const std::string& bytes) { return is_read(reader, folder.add(reader.file, bytes)); };
    ASSERT_GT(std::ranges::count_if(reader.samples, reads), 0);
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 150; ++round) {
      SCOPED_TRACE(round);
      refused += reads(damaged(reader.samples[random() % reader.samples.size()], random)) ? 0 : 1;
    }
    EXPECT_GT(refused, 0);
  }
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  for (all.reserve(text.size() * count); count > 0; --count) all += text;
  return all;
}

void expect_refused(const std::vector<std::string>& arguments, const std::string& cause) {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 2) << cause;
  EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause));
}

// Each file also has a syntax error near its top. A reader that parsed the file before it checked the limit would
// report that error instead.
TEST(Limits, ALongTextIsRefusedBeforeItIsParsed) {
  const Folder folder;
  const auto mesh = [&](const char* name, const std::string& text) {
    return std::vector<std::string>{"rays", folder.add(name, text)};
  };
  expect_refused({"nearest", folder.add("a.csv", "x,y\n1,2\n1,oops\n" + repeated("1,2\n", (1 << 24) - 1))},
                 "16,777,216 samples");
  expect_refused(mesh("a.obj", "v oops\n" + repeated("f" + repeated(" 1", 12) + '\n', 1'000'000) + "f 1 1 1"),
                 "10,000,000 triangles");
  expect_refused(mesh("a.stl", "oops\n" + repeated("endfacet\n", 10'000'001)), "10,000,000 triangles");
}

TEST(Limits, ANetworkIsLimitedByItsGenesAndEdgesAndNotByItsBytes) {
  const Folder folder;
  const std::string network = folder.add("a.topo", "A B 1\nA B oops\n");
  std::filesystem::resize_file(network, std::uintmax_t{3} << 30);
  expect_refused({"genes", network, "--time", "1"}, "a.topo:2: the type 'oops'");

  std::string lines;
  for (int gene = 0; gene <= 1 << 24; ++gene) lines += (gene % 1024 == 0 ? "\n0 + " : " ") + std::to_string(gene);
  expect_refused({"genes", folder.add("a.sif", lines), "--time", "1"}, "more genes than the limit of 16,777,216");
}

TEST(Limits, ADocumentHasNoLongListsAndOnlySoManyValues) {
  const Folder folder;
  const auto list = [](const std::string& entry, int count) {
    return '[' + repeated(entry + ',', count - 1) + entry + ']';
  };
  expect_refused({folder.add("a.json", list("{}", 4096))}, "no format_version");
  expect_refused({folder.add("a.json", list("{}", 4097))}, "4,096 entries");
  std::string object = "{";
  for (int key = 0; key < 256; ++key) object += '"' + std::to_string(key) + "\":0,";
  expect_refused({folder.add("a.json", object + R"("last":0})")}, "256 keys");
  expect_refused({folder.add("a.json", list(list("0", 1000), 500))}, "500,000 values");
  expect_refused({folder.add("a.json", R"({"state":)" + list("0", 7'400'000) + '}')}, "524,288 bands");
}

TEST(Limits, GltfThatNestsDeeplyDoesNotOverflowTheStack) {
  const Folder folder;
  const std::string sound = read_file(source_folder() / "tests/fuzz/corpus/gltf/triangles.gltf");
  const std::string deep = R"({"extras":)" + repeated("[", 200'000) + repeated("]", 200'000) + ',' + sound.substr(1);
  expect_refused({"rays", folder.add("a.gltf", deep)}, "nests over 256 deep");
}

TEST(Limits, AnObjWithFewerFacesThanItDeclaresIsCutShort) {
  const Folder folder;
  const std::string start = "# Faces: 2\nv 0 0 0\nv 0 1 0\nv 0 0 1\nv 0 1 1\nf 1 2 3\n";
  expect_refused({"rays", folder.add("a.obj", start)}, "1 of the 2 faces");
  EXPECT_EQ(run({"rays", folder.add("a.obj", start + "f 2 3 4\n"), "--freq", "1GHz"}).status, 0);
}

TEST(Limits, AReportOfANewerFormatIsRefusedByName) {
  const Folder folder;
  expect_refused({folder.add("race.json", R"({"format_version": 2, "results": []})")},
                 "race.json: it has format version 2");
}

}  // namespace
}  // namespace warpscope::test
