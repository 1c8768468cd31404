// Known answers, from NumPy, SciPy and Astropy.

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/files/npy.hpp"
#include "engine/model/availability.hpp"
#include "workloads/stack/arrays.hpp"

namespace warpscope::test {
namespace {

using namespace stack;
using ::testing::HasSubstr;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

struct Case {
  std::string name;
  std::vector<std::string> inputs;
  std::vector<std::string> options;
  std::string expected;

  [[nodiscard]] Values values() const {
    std::string input;
    for (const std::string& each : inputs) input += (input.empty() ? "" : "\n") + each;
    return {{"input", input}, {"op", options.at(1)}, {"axis", options.size() > 2 ? std::stol(options.at(3)) : 0}};
  }
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  std::ifstream file(stack_case("expected.tsv"));
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    const auto cells = split(line, '\t');
    cases.push_back({cells[0], split(cells[1], ' '), split(cells[2], ' '), cells[3]});
    for (std::string& input : cases.back().inputs) input = stack_case(input);
  }
  return cases;
}

void expect_answer(const Case& each, const std::string& path) {
  const NpyHeader header = read_npy_header(path);
  const Numbers found = numbers_in(path);
  if (each.expected.ends_with(".npy")) {
    const NpyHeader wanted = read_npy_header(stack_case(each.expected));
    EXPECT_EQ(header.shape, wanted.shape);
    EXPECT_EQ(header.type, wanted.type);
    EXPECT_THAT(found, same_numbers(numbers_in(stack_case(each.expected))));
    return;
  }
  const auto words = split(each.expected, ' ');
  EXPECT_EQ(std::to_string(header.shape.at(0)) + "x" + std::to_string(header.shape.at(1)) + ":", words.at(1));
  ASSERT_EQ(found.size(), words.size() - 2);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double wanted = std::stod(words[i + 2]);
    const double rounding =
        header.type.kind == ElementType::Kind::real && std::isfinite(wanted) ? 2e-7 * std::abs(wanted) : 0;
    EXPECT_THAT(found[i], ::testing::NanSensitiveDoubleNear(wanted, rounding));
  }
}

class StackCases : public OnHostAndDevice {
 protected:
  StackWorkload workload;
  Folder folder;
};
ON_HOST_AND_DEVICE(StackCases);

TEST_P(StackCases, EveryImplementationGivesTheListedAnswers) {
  int checked = 0;
  for (const Case& each : all_cases()) {
    if (each.expected == "error") continue;
    const auto problem = workload.prepare(each.values(), {});
    for (const Implementation* implementation : implementations_of(workload)) {
      SCOPED_TRACE(each.name + " by " + implementation->name);
      workload.result_output().save(*problem, solve(workload, {implementation}, problem, context).run(),
                                    folder / "out.npy", context);
      expect_answer(each, folder / "out.npy");
    }
    ++checked;
  }
  EXPECT_EQ(checked, 13);
}

TEST_P(StackCases, RealFilesGiveTheirReferenceSums) {
  const auto real = source_folder() / "../shared/stack/real";
  NEEDS_DATA(real);
  const std::array operations{"median", "mean", "rank:0", "percentile:90", "trimmed:0.2", "clipped:2"};
  const std::vector<std::tuple<std::string, Shape, Numbers>> files{
      {"stuck_crop.tif", {5, 256, 256}, {32788444, 32788101.2, 32406032, 33081467.6, 32788592.67, 32788642.73}},
      {"blobs_3d_fiji_skeleton.tif", {30, 32, 32}, {0, 34025.5, 0, 155116.5, 2181.667, 0}},
      {"o4sp040b0_raw.fits", {2, 44, 62}, {4115412, 4115412, 4112464, 4117770.4, 4115412, 4115412}}};
  for (const auto& [name, shape, sums] : files) {
    for (std::size_t i = 0; i < operations.size(); ++i) {
      const auto problem = workload.prepare({{"input", (real / name).string()}, {"op", operations.at(i)}}, {});
      EXPECT_EQ(as_stack(*problem).cube->shape, shape);
      for (const Implementation* implementation : implementations_of(workload)) {
        if (!refusal(*implementation, *problem, context.probe()).empty()) continue;
        const Json report =
            workload.report(*problem, solve(workload, {implementation}, problem, context).run(), context);
        EXPECT_NEAR(report.at("sum").get<double>(), sums[i], 1e-3 + 6e-8 * sums[i])
            << operations.at(i) << " of " << name << " by " << implementation->name;
      }
    }
  }
}

TEST_P(StackCases, CornersOfTheDefinitions) {
  constexpr double inf = HUGE_VAL;
  const std::vector<std::tuple<std::string, Numbers, double>> corners{
      {"clipped:1", {0.1, 0.7}, 0.4},          // both are on a bound
      {"clipped:2", {1, 2, 3, inf, -inf}, 2},  // infinities are skipped
      {"clipped:2", {inf, NAN}, NAN},          // nothing is finite
      {"clipped:0.5", {1, 3}, NAN},            // nothing is within the bounds
      {"clipped:2.5", {0, 1e2, 1e4, 1e6, 1e8, 1e10, 1e12, 0, 0, 0, 0, 0, 0, 0}, 100.0 / 9},  // five passes, no more
      {"robust:3", {10, 11, 12, 13, 5000}, 11.5},
      {"robust:2", {-900, 10, 12, 14, 16, 19, NAN, inf}, 14.2},
      {"robust:3", {7, 7, 7, 8, 9}, 7},  // most are equal, so the deviation is 0
      {"robust:1", {1, 3}, 2},
      {"min", {NAN, 4, -inf}, -inf},
      {"max", {NAN, 4, 2}, 4},
      {"max", {NAN, NAN}, NAN},
      {"sum", {1, NAN, 2.5}, 3.5},
      {"sum", {NAN}, NAN},
      {"std", {2, 4, 4, 4, NAN, 5, 5, 7, 9}, 2},
      {"std", {1e15 + 1, 1e15 + 3}, 1},  // a sum of squares would cancel
      {"std", {1, inf}, NAN},
      {"median", {1, inf}, inf},
      {"median", {1.5e308, 1.5e308}, 1.5e308},
      {"median", {-inf, inf}, NAN},
      {"percentile:0", {1, inf}, 1},
      {"percentile:100", {NAN, 4, 2}, 4},
      {"mean", {-inf, 1, NAN}, -inf},
      {"trimmed:0.25", {inf, 1, 3, -inf, NAN}, 2},
      {"trimmed:0.49999999999999994", {1, 2, 3, 5, 8, 13}, 4}};
  for (const auto& [operation, column, expected] : corners) {
    const std::string path =
        folder.add("a.npy", npy_of({ElementType::Kind::real, 8}, {std::ssize(column), 1, 1}, column));
    const auto problem = workload.prepare({{"input", path}, {"op", operation}}, {});
    for (const Implementation* implementation : implementations_of(workload)) {
      EXPECT_THAT(result_of(solve(workload, {implementation}, problem, context), context), same_numbers({expected}))
          << operation << " of " << ::testing::PrintToString(column) << " by " << implementation->name;
    }
  }
}

TEST(StackCommand, ListedErrorsNameTheirCauseAndWriteNothing) {
  const std::map<std::string, std::vector<std::string>> words{{"other_size", {"other_size.png: ", "3×2", "frame1.png"}},
                                                              {"truncated", {"truncated.npy: ", "cut off"}},
                                                              {"complex", {"complex.npy: ", "complex"}},
                                                              {"rank_too_high", {"rank 5", "5 frames"}},
                                                              {"trim_too_much", {"trimmed", "below 0.5"}}};
  const Folder folder;
  for (const auto& [name, wanted] : words) {
    const auto cases = all_cases();
    const Case& each = cases.at(std::ranges::find(cases, name, &Case::name) - cases.begin());
    std::vector<std::string> arguments{"stack", "--out", folder / "out.npy"};
    arguments.insert(arguments.end(), each.inputs.begin(), each.inputs.end());
    arguments.insert(arguments.end(), each.options.begin(), each.options.end());
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << name;
    for (const std::string& word : wanted) EXPECT_THAT(outcome.err, HasSubstr(word));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  }
}

TEST(StackCommand, RefusesBadRequests) {
  const Folder folder;
  const std::string cube = stack_case("nans.npy");
  const std::vector<std::pair<std::vector<std::string>, std::string>> requests{
      {{"--op", "median"}, "needs frames"},
      {{cube, "--depth", "3"}, "--depth is for a generated stack"},
      {{cube, "--axis", "3"}, "axis cannot be"},
      {{cube, "--op", "mode"}, "give sort, median"},
      {{cube, "--op", "median:2"}, "median takes no number"},
      {{cube, "--op", "rank"}, "rank takes a whole number"},
      {{cube, "--op", "rank:1.5"}, "rank takes a whole number"},
      {{cube, "--op", "rank:1e30"}, "there is no rank"},
      {{cube, "--op", "percentile:100.1"}, "from 0 to 100"},
      {{cube, "--op", "clipped:0"}, "above 0"},
      {{cube, "--op", "robust"}, "robust takes a number of sigmas"},
      {{cube, "--op", "clipped:nan"}, "above 0"},
      {{cube, "--out", folder / "a.jpg"}, "end the name in"},
      {{cube, "--op", "sort", "--out", folder / "a.png"}, "a PNG cannot hold an array of 5×2×3"},
      {{folder / "absent.tif"}, "No such file"},
      {{folder.path().string()}, "has no npy"},
      {{stack_case("png_folder/notes.txt")}, "not an npy, TIFF, FITS or PNG"}};
  for (auto [arguments, words] : requests) {
    arguments.insert(arguments.begin(), "stack");
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(StackCommand, JoinsItsInputsAndReportsTheResult) {
  const Outcome outcome = run({"stack", stack_case("png_folder/frame10.png"), stack_case("png_folder/frame1.png"),
                               "--op", "mean", "--impl", "cpu", "--json"});
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report.at("input_shape"), Json({2, 2, 3}));
  EXPECT_EQ(report.at("shape"), Json({2, 3}));
  EXPECT_EQ(report.at("input_type"), "uint16");
  EXPECT_EQ(report.at("type"), "float32");
  EXPECT_EQ(report.at("min"), 16856);
  EXPECT_EQ(report.at("max"), 46667.5);
  EXPECT_EQ(report.at("sum"), 204292.5);

  const Json with_nans =
      Json::parse(run({"stack", stack_case("nans.npy"), "--op", "rank:3", "--impl", "cpu", "--json"}).out);
  EXPECT_EQ(with_nans.at("nan_count"), 3);
  EXPECT_EQ(with_nans.at("max"), 4);
}

TEST(StackProblem, WarnsOfAClipThatCanRejectNothing) {
  const auto warnings = [](const char* operation) {
    return StackWorkload().prepare({{"input", stack_case("nans.npy")}, {"op", operation}}, {})->warnings;
  };
  EXPECT_THAT(warnings("clipped:2.59"), ::testing::ElementsAre(HasSubstr("can reject nothing among 5")));
  EXPECT_THAT(warnings("clipped:2.58"), ::testing::ElementsAre(HasSubstr("one outlier among 5")));
  EXPECT_THAT(warnings("clipped:2.49"), ::testing::IsEmpty());
  EXPECT_THAT(warnings("robust:5"), ::testing::IsEmpty());
}

TEST(StackProblem, ItsSettingsGiveItAgainAndAnOperationKeepsTheCube) {
  const StackWorkload workload;
  const auto first = workload.prepare({{"size", Size{9, 4}}, {"axis", std::int64_t{-1}}, {"op", " Rank:2.0"}}, {});
  EXPECT_EQ(as_stack(*first).cube->shape, (Shape{4, 9, 5}));
  EXPECT_EQ(first->settings.text("op"), "rank:2");
  const auto again = workload.prepare(first->settings, {});
  EXPECT_EQ(again->settings, first->settings);
  EXPECT_EQ(numbers_in(*as_stack(*again).cube), numbers_in(*as_stack(*first).cube));

  Values changed = first->settings;
  changed.set("op", "mean");
  EXPECT_EQ(as_stack(*workload.adjust(*first, changed)).cube, as_stack(*first).cube);
  changed.set("seed", std::int64_t{2});
  EXPECT_NE(numbers_in(*as_stack(*workload.adjust(*first, changed)).cube), numbers_in(*as_stack(*first).cube));
}

}  // namespace
}  // namespace warpscope::test
