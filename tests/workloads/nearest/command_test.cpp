#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>
#include <sstream>

#include "core/files/npy.hpp"
#include "core/files/table_reader.hpp"
#include "support/fixtures.hpp"
#include "workloads/nearest/io/sample_reader.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/parameters.hpp"

namespace warpscope::test {
namespace {

namespace fs = std::filesystem;
using namespace nearest;
using ::testing::HasSubstr;
using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

fs::path faults() { return source_folder() / "tests/workloads/nearest/faults"; }
fs::path cases() { return source_folder() / "tests/workloads/nearest/cases"; }

Words split(const std::string& text, char separator) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

template <class T>
Numbers elements(const fs::path& path, const NpyHeader& header) {
  std::vector<T> values(header.count());
  read_npy_elements(path, header, 0, header.count(), values.data());
  return {values.begin(), values.end()};
}

// The elements of an .npy array, or the weights in a CSV file.
Numbers numbers_in(const fs::path& path) {
  if (path.extension() == ".npy") {
    const NpyHeader header = read_npy_header(path);
    if (header.type.kind == ElementType::Kind::integer) return elements<std::int32_t>(path, header);
    return header.type.bytes == 4 ? elements<float>(path, header) : elements<double>(path, header);
  }
  Numbers weights;
  for (TableReader table{TextReader(path)}; table.next();) weights.push_back(table.number(2));
  return weights;
}

Numbers expected_in(const std::string& cell) {
  if (cell.ends_with(".npy") || cell.ends_with(".csv")) return numbers_in(cases() / cell);
  Numbers numbers;
  for (const std::string& word : split(cell, ' ')) numbers.push_back(std::stod(word));
  return numbers;
}

std::vector<Words> rows_of_cases(bool errors) {
  std::vector<Words> rows;
  for (const std::string& line : split(read_file(cases() / "expected.tsv"), '\n')) {
    const Words row = split(line, '\t');
    if (row[0] != "case" && (row[3] == "error") == errors) rows.push_back(row);
  }
  return rows;
}

Outcome run_saving_all(const std::string& input, const std::string& options, const Folder& folder) {
  Words words{"nearest", input, "--out", folder / "d.npy", "--index", folder / "i.npy", "--weights", folder / "w.csv"};
  for (const std::string& word : split(options, ' ')) words.push_back(word);
  return run(words);
}

void expect_case(const Words& row, const Folder& folder) {
  const Samples samples = read_trajectory(cases() / row[1]).samples;
  const Size grid = std::get<Size>(Parameter{.initial = Size{}, .max = 9999}.parse(split(row[2], ' ')[1]));
  const GridGeometry geometry{parse_extent(split(row[2], ' ')[3], samples), static_cast<int>(grid.width),
                              static_cast<int>(grid.height)};
  EXPECT_THAT(read_npy_header(folder / "d.npy").shape, ::testing::ElementsAre(grid.height, grid.width));
  EXPECT_EQ(name_of(read_npy_header(folder / "i.npy").type), "int32");

  const Numbers squared = numbers_in(folder / "d.npy");
  const Numbers index = numbers_in(folder / "i.npy");
  const Numbers wanted_squared = expected_in(row[3]);
  const Numbers wanted_index = expected_in(row[4]);
  ASSERT_EQ(squared.size(), wanted_squared.size());
  for (std::int64_t pixel = 0; pixel < geometry.pixels(); ++pixel) {
    const double distance = std::sqrt(wanted_squared[pixel]);
    const double tolerance = 1e-6 * (geometry.extent.longer_side() + distance);
    ASSERT_NEAR(std::sqrt(squared[pixel]), distance, tolerance) << pixel;
    if (index[pixel] == wanted_index[pixel]) continue;
    // Only these two cases have ties that rounding decides.
    ASSERT_TRUE(row[0] == "radial" || row[0] == "spiral") << pixel;
    const Sample named = samples.at(std::llround(index[pixel]));
    ASSERT_NE(named, samples.at(std::llround(wanted_index[pixel]))) << pixel;
    ASSERT_NEAR(std::hypot(named.x - geometry.grid_point(pixel).x, named.y - geometry.grid_point(pixel).y), distance,
                tolerance);
  }

  const Numbers weights = numbers_in(folder / "w.csv");
  const Numbers wanted_weights = expected_in(row[5]);
  ASSERT_EQ(weights.size(), wanted_weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    EXPECT_NEAR(weights[i], wanted_weights[i],
                1e-5 * wanted_weights[i] + 1e-9 * geometry.extent.width() * geometry.extent.height())
        << i;
  }
  EXPECT_EQ(read_trajectory(folder / "w.csv").samples, samples);
}

class NearestCommand : public OnHostAndDevice {
 protected:
  // On the host this is only `cpu`: the implementations that try every sample take minutes over a real trajectory.
  [[nodiscard]] std::vector<const Implementation*> quick_implementations() const {
    return where() == Where::device ? implementations_of(workload) : std::vector{&workload.implementation("cpu")};
  }

  Json report_of(const fs::path& input, const std::string& options) {
    const Outcome outcome = run_saving_all(input, options + " --json", folder);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }

  NearestWorkload workload;
  Folder folder;
  fs::path real = source_folder() / "../shared/nearest/real";
};
ON_HOST_AND_DEVICE(NearestCommand);

TEST_P(NearestCommand, EveryCaseGivesItsValues) {
  ASSERT_EQ(rows_of_cases(false).size(), 10);
  for (const Implementation* implementation : implementations_of(workload)) {
    for (const Words& row : rows_of_cases(false)) {
      SCOPED_TRACE(row[0] + " by " + implementation->name);
      const Outcome outcome = run_saving_all(cases() / row[1], row[2] + " --impl " + implementation->name, folder);
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      expect_case(row, folder);
    }
  }
}

// The values are those of SciPy's cKDTree and Voronoi.
TEST_P(NearestCommand, ARealRadialScanGivesItsValues) {
  NEEDS_DATA(real);
  for (const Implementation* implementation : quick_implementations()) {
    SCOPED_TRACE(implementation->name);
    const Json report = report_of(real / "projection_coord.npy",
                                  "--grid 256x256 --extent -128:128,-128:128 --impl " + implementation->name);
    EXPECT_EQ(report["samples"], 49152);
    EXPECT_NEAR(report["largest_gap"], std::sqrt(2736.5693), 3e-4);
    EXPECT_NEAR(report["max_dist2"], 2736.5693, 3e-2);
    EXPECT_NEAR(report["mean_dist2"], 88.996639, 1e-4);
    EXPECT_NEAR(std::sqrt(numbers_in(folder / "d.npy")[100 * 256 + 37]), std::sqrt(0.02498246), 2.5e-4);
    EXPECT_EQ(numbers_in(folder / "i.npy")[100 * 256 + 37], 44611);
  }
  Numbers weights = numbers_in(folder / "w.csv");
  EXPECT_NEAR(std::reduce(weights.begin(), weights.end()), 65536, 1e-5);
  EXPECT_NEAR(weights[128], 1.047283, 1e-6);
  EXPECT_NEAR(weights[255], 0.0041070080138329, 1e-13);  // by exact fractions, where SciPy is off by 1e-7
  EXPECT_NEAR(std::ranges::max(weights), 260.5216, 1e-4);

  const Json round = report_of(real / "projection_coord.npy", "--grid 256x256 --extent -128:128 --radius 128 --impl " +
                                                                  quick_implementations().back()->name);
  EXPECT_NEAR(round["largest_gap"], 2.073694, 2.5e-4);
  weights = numbers_in(folder / "w.csv");
  EXPECT_NEAR(std::reduce(weights.begin(), weights.end()), std::numbers::pi * 128 * 128, 1e-5);
}

TEST_P(NearestCommand, ARealPropellerScanGivesItsValues) {
  NEEDS_DATA(real);
  for (const Implementation* implementation : quick_implementations()) {
    SCOPED_TRACE(implementation->name);
    const Json report = report_of(real / "om2D.npy", "--grid 256x256 --radius none --impl " + implementation->name);
    EXPECT_EQ(report["extent"], Json({-3.2, 3.2, -3.2, 3.2}));
    EXPECT_NEAR(report["largest_gap"], std::sqrt(1.900371), 7e-6);
    EXPECT_NEAR(report["mean_dist2"], 0.06726570, 1e-7);
    EXPECT_NEAR(std::sqrt(numbers_in(folder / "d.npy")[100 * 256 + 37]), std::sqrt(0.00009005754), 6e-6);
    EXPECT_EQ(numbers_in(folder / "i.npy")[100 * 256 + 37], 14879);
  }
  const Numbers weights = numbers_in(folder / "w.csv");
  EXPECT_NEAR(std::reduce(weights.begin(), weights.end()), 6.4 * 6.4, 1e-8);
}

TEST_P(NearestCommand, TheRadiusCutsTheGapSearchAndTheCellsButNotTheMap) {
  const std::string input = folder.add("one.csv", "0.5,0.5\n");
  const std::string options = "--grid 4x4 --extent -2:2,-2:2 --impl " + quick_implementations().back()->name;
  const Json whole = report_of(input, options);
  EXPECT_EQ(whole["gap_x"], -1.5);
  EXPECT_NEAR(whole["largest_gap"], std::sqrt(8), 1e-6);

  const Json disc = report_of(input, options + " --radius 1.6");
  EXPECT_NEAR(disc["largest_gap"], std::sqrt(5), 1e-6);
  EXPECT_EQ(Json({disc["gap_x"], disc["gap_y"], disc["gap_column"], disc["gap_row"]}), Json({-0.5, -1.5, 1, 0}));
  EXPECT_EQ(disc["max_dist2"], 8);
  EXPECT_NEAR(numbers_in(folder / "w.csv").at(0), std::numbers::pi * 1.6 * 1.6, 1e-10);
}

TEST_P(NearestCommand, ByDefaultTheRimsOfRealScansGetWhatTheirInsidesPredict) {
  NEEDS_DATA(real);
  const std::string options = "--grid 256x256 --impl " + quick_implementations().back()->name;
  EXPECT_NEAR(report_of(real / "projection_coord.npy", options)["largest_gap"], 2.07, 0.03);
  Numbers weights = numbers_in(folder / "w.csv");
  EXPECT_NEAR(weights[128], 1.047283, 1e-6);
  for (std::size_t spoke = 0; spoke < 96; ++spoke)
    EXPECT_NEAR(weights[spoke * 512], 128 * (256.0 / 511) * std::numbers::pi / 96, 2e-3);

  const double step = 2 * std::numbers::pi / 256;  // of a blade's lattice
  EXPECT_LT(report_of(real / "om2D.npy", options)["largest_gap"], step * 0.71);
  EXPECT_NEAR(std::ranges::max(numbers_in(folder / "w.csv")) / (step * step), 1, 1e-3);
}

TEST_P(NearestCommand, ByDefaultTheCellsAndTheGapSearchEndAtTheOutline) {
  const std::string options = "--grid 200x200 --impl " + quick_implementations().back()->name;
  EXPECT_NEAR(report_of(faults() / "oblong.npy", options)["largest_gap"], 0.66, 0.05);
  EXPECT_THAT(numbers_in(folder / "w.csv"), ::testing::Each(::testing::DoubleNear(1, 1e-9)));
  EXPECT_NEAR(report_of(faults() / "rim.npy", options)["largest_gap"], 0.025, 0.001);
  EXPECT_NEAR(std::ranges::max(numbers_in(folder / "w.csv")) / 0.00076699, 1, 0.01);
  // Half the distance between two turns. In front of the last sample the convex hull would give twice that.
  EXPECT_NEAR(report_of("spiral", "--shots 1 --readout 2000 --turns 10 " + options)["largest_gap"], 0.025, 0.003);
}

// Saves the weights under a name, and returns their path.
fs::path saved_weights(const Folder& folder, const std::string& name, Words words) {
  words.insert(words.begin(), "nearest");
  words.insert(words.end(), {"--grid", "16x16", "--impl", "cpu", "--weights", folder / name});
  const Outcome outcome = run(words);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return folder / name;
}

TEST(NearestFiles, BartsLayoutAndPandasHeaderGiveTheirSamples) {
  const Folder folder;
  const Samples bart =
      read_trajectory(saved_weights(folder, "w.csv", {faults() / "bart.npy", "--radius", "auto"})).samples;
  EXPECT_EQ(bart.size(), 128);
  EXPECT_EQ(box_round(bart).low.y, -8);
  EXPECT_EQ(box_round(bart).high.y, 7);

  const fs::path path = saved_weights(folder, "w.csv", {faults() / "pandas_header.csv", "--radius", "auto"});
  const Numbers weights = numbers_in(path);
  EXPECT_EQ(weights.size(), 128);
  EXPECT_EQ(read_trajectory(path).samples.front(), (Sample{-0.5, 0}));
  EXPECT_NEAR(std::reduce(weights.begin(), weights.end()), std::numbers::pi / 4, 1e-7);

  const std::string whole = folder.add("whole.csv", "0,1\n2,3\n");
  EXPECT_EQ(numbers_in(saved_weights(folder, "w.csv", {whole, "--header", "yes"})).size(), 1);
  EXPECT_EQ(numbers_in(saved_weights(folder, "w.csv", {whole, "--header", "no"})).size(), 2);
}

TEST(NearestFiles, FourAveragesShareTheirCellsEvenly) {
  const Folder folder;
  const Numbers weights = numbers_in(saved_weights(folder, "w.csv", {faults() / "repeats.npy", "--radius", "auto"}));
  ASSERT_EQ(weights.size(), 768);
  for (std::size_t i = 0; i < weights.size(); ++i) EXPECT_EQ(weights[i], weights[i % 192]) << i;
}

TEST(NearestFiles, AnArrayOfWeightsHasTheShapeOfTheTrajectory) {
  const Folder folder;
  const std::map<std::string, std::vector<std::int64_t>> shapes{{faults() / "bart.npy", {16, 8}},
                                                                {cases() / "radial_fortran.npy", {6, 9}},
                                                                {cases() / "spiral_one_arm.npy", {1, 60}},
                                                                {faults() / "pandas_header.csv", {128}},
                                                                {"spiral", {55, 64}}};
  for (const auto& [input, shape] : shapes) {
    const fs::path array = saved_weights(folder, "w.npy", {input});
    EXPECT_EQ(read_npy_header(array).shape, shape) << input;
    const fs::path table = saved_weights(folder, "w.tsv", {input});
    EXPECT_TRUE(read_file(table).starts_with("x\ty\tweight\n"));
    EXPECT_THAT(numbers_in(array), ::testing::Pointwise(::testing::DoubleNear(1e-10), numbers_in(table))) << input;
  }
}

void expect_refusal(const std::string& input, const std::string& options, const std::string& words) {
  const Folder folder;
  const Outcome outcome = run_saving_all(input, options, folder);
  EXPECT_EQ(outcome.status, 2) << input << ' ' << options;
  EXPECT_THAT(outcome.err, HasSubstr(words));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(NearestRefusals, EveryBadCaseNamesItsCauseAndWritesNothing) {
  const std::map<std::string, std::string> causes{{"three_d", "three_d.npy: its shape is (5,3)"},
                                                  {"has_nan", "has_nan.csv:3: column 'ky' is NaN"},
                                                  {"empty", "empty.npy: there are no samples"},
                                                  {"flat_extent", "extent cannot be '1:1,0:2'"}};
  ASSERT_EQ(rows_of_cases(true).size(), causes.size());
  for (const Words& row : rows_of_cases(true)) expect_refusal(cases() / row[1], row[2], causes.at(row[0]));
}

TEST(NearestRefusals, BadOptionsAreNamed) {
  expect_refusal("radial", "--grid 0x4", "grid cannot be");
  expect_refusal("radial", "--grid 40000x40000", "at most 1,073,741,824 pixels");
  expect_refusal("radial", "--extent -1:1,2", "give X0:X1,Y0:Y1");
  expect_refusal("radial", "--extent 0:1e-12", "a side may be from");
  expect_refusal("radial", "--radius -1", "radius cannot be");
  expect_refusal("radial", "--radius 1 --extent 5:6", "no grid point lies within radius 1");
  expect_refusal("radial", "--move 3520=0:0", "give one from 0 to 3519");
  expect_refusal("radial", "--move 1=0", "give NUMBER=X:Y");
  expect_refusal("radial", "--move 1=1e30:0", "sample 1 at (1e+30, 0)");
  expect_refusal("radial", "--turns 2", "--turns shapes a spiral");
  expect_refusal("radial", "--shots 9000 --readout 9000", "pass the limit");
  expect_refusal(cases() / "pandas.csv", "--shots 2", "--shots shapes a built-in pattern");
  expect_refusal(faults() / "kz.csv", "--json", "kz varies from -2 to 2, so the pattern is 3-D");
  expect_refusal("scan.mat", "--json", "save the samples as .npy or .csv");
  EXPECT_THAT(run({"nearest"}).err, HasSubstr("nearest needs samples"));
  EXPECT_THAT(run({"nearest", "radial", "--out", "d.csv"}).err, HasSubstr("end the name in .npy"));
  EXPECT_THAT(run({"nearest", "radial", "--weights", "w.xlsx"}).err, HasSubstr("end the name in .csv, .tsv or .npy"));
}

}  // namespace
}  // namespace warpscope::test
