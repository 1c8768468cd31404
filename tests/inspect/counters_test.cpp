#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

#include "support/inspecting.hpp"

namespace warpscope::test {
namespace {

// What Nsight Compute counted on an H200: for each launch, the text in each column.
std::vector<std::map<std::string, std::string>> counted_on_the_card() {
  std::vector<std::vector<std::string>> table;
  std::ifstream file(test_program("inspect/programs/counters.tsv"));
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    table.emplace_back(std::istream_iterator<std::string>(cells), std::istream_iterator<std::string>());
  }
  std::vector<std::map<std::string, std::string>> launches(table.size() - 1);
  for (std::size_t row = 1; row < table.size(); ++row) {
    for (std::size_t column = 0; column < table[0].size(); ++column)
      launches[row - 1][table[0][column]] = table[row].at(column);
  }
  return launches;
}

constexpr std::array exact_counters{"global_load_requests", "global_load_sectors", "global_store_requests",
                                    "global_store_sectors", "bank_conflicts"};

TEST(Counters, RequestsSectorsAndBankConflictsAreExactlyTheCards) {
  const Inspection inspection = inspect_program(test_program("inspect/programs/counters.cu"));
  EXPECT_EQ(inspection.status, 0) << inspection.json.at("findings");
  const Json& launches = inspection.json.at("launches");
  const auto card = counted_on_the_card();
  ASSERT_EQ(card.size(), 18);
  ASSERT_EQ(launches.size(), card.size());
  for (std::size_t i = 0; i < card.size(); ++i) {
    const std::string kernel = card[i].at("kernel");
    SCOPED_TRACE(kernel);
    EXPECT_THAT(launches[i].at("kernel").get<std::string>(), ::testing::StartsWith(kernel.substr(0, kernel.find('<'))));
    std::vector counters(exact_counters.begin(), exact_counters.end());
    // The assembler merges the multiply's shared loads, and turns the reductions' branches into predicates.
    if (kernel != "multiply_tiled") counters.push_back("shared_wavefronts");
    if (kernel != "multiply_tiled" && !kernel.starts_with("reduce")) counters.push_back("shared_requests");
    for (const char* counter : counters) EXPECT_EQ(launches[i].at(counter), std::stoll(card[i].at(counter))) << counter;
  }
}

TEST(Counters, EachCostGoesToTheLineThatCausesIt) {
  const std::filesystem::path program = test_program("inspect/programs/counters.cu");
  const Json launches = inspect_program(program).json.at("launches");
  for (const Json& launch : launches) {
    for (const char* counter : exact_counters) {
      std::int64_t sum = 0;
      for (const Json& line : launch.at("lines")) sum += line.at(counter).get<std::int64_t>();
      EXPECT_EQ(launch.at(counter), sum) << launch.at("kernel") << ' ' << counter;
    }
  }
  const Json& transpose = launches.at(5);
  EXPECT_EQ(transpose.at("line"), marked_line(program, "without padding"));
  for (const Json& line : transpose.at("lines"))
    EXPECT_EQ(line.at("bank_conflicts") > 0, line.at("line") == marked_line(program, "by columns")) << line;
}

}  // namespace
}  // namespace warpscope::test
