// RLE that is long enough to be written and read on several threads.

#include <fmt/format.h>

#include <random>
#include <sstream>
#include <utility>

#include "support/fixtures.hpp"
#include "workloads/life/io/readers.hpp"
#include "workloads/life/io/rle_encoder.hpp"

namespace warpscope::test {
namespace {

using life::CellRun;

// Mostly short runs and gaps, and now and then a long one.
std::vector<CellRun> random_runs(int count, int states) {
  std::mt19937 random(count);
  const auto length = [&] { return static_cast<int>(1 + random() % (random() % 50 == 0 ? 700 : 4)); };
  std::vector<CellRun> runs{{0, 0, 1, 1}};
  while (std::ssize(runs) < count) {
    const CellRun last = runs.back();
    const auto state = static_cast<int>(1 + random() % (states - 1));
    const bool new_row = random() % 300 == 0;
    runs.push_back({new_row ? length() - 1 : last.x + last.length + length() - (state == last.state ? 0 : 1),
                    last.y + (new_row ? length() : 0), length(), state});
  }
  return runs;
}

std::string encoded(const std::vector<CellRun>& runs, int states) {
  life::RleEncoder encoder(states);
  for (const CellRun& run : runs) encoder.add({run.x, run.y}, run.length, run.state);
  return encoder.finish();
}

life::Pattern read_text(const std::string& text) {
  TextReader reader("big.rle", text);
  return life::read_pattern(reader);
}

TEST(LifeRunList, GivesBackItsRunsAndJoinsThoseThatTouch) {
  const std::vector<CellRun> runs = random_runs(150'000, 3);
  life::RunList list;
  for (const CellRun& run : runs) {
    list.add({run.x, run.y, 1, run.state});
    if (run.length > 1) list.add({run.x + 1, run.y, run.length - 1, run.state});
  }
  EXPECT_GT(list.pieces().size(), 1);
  EXPECT_TRUE(list.unpacked() == runs);
}

TEST(LifeBulkRle, PartsJoinToTheTextOfOneEncoder) {
  for (const int states : {2, 200}) {
    const std::vector<CellRun> runs = random_runs(3000, states);
    std::mt19937 random(states);
    life::RleEncoder whole(states);
    life::RleEncoder part = life::RleEncoder::part(states);
    std::string text;
    for (const CellRun& run : runs) {
      for (int x = run.x; x < run.x + run.length; ++x) {
        part.add({x, run.y}, 1, run.state);
        while (random() % 9 == 0) whole.append(std::exchange(part, life::RleEncoder::part(states)));
      }
      text += whole.take_lines();
    }
    whole.append(part);
    EXPECT_EQ(text + whole.finish(), encoded(runs, states));
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
      EXPECT_THAT(line.size(), ::testing::AllOf(::testing::Gt(64), ::testing::Le(70)));
  }
}

TEST(LifeBulkRle, IsReadAsItWasWrittenWhateverInterruptsIt) {
  for (const int states : {2, 5, 200}) {
    const std::vector<CellRun> runs = random_runs(200'000, states);
    const std::string clean = "x = 1, y = 1\n" + encoded(runs, states);
    EXPECT_TRUE(read_text(clean).runs.unpacked() == runs) << states;

    std::string untidy;
    for (int line = 0; const char character : clean) {
      if (character == '\n') untidy += ++line % 3000 == 0 ? " \r\n#C caf\u00e9 $o\r" : "\r";
      untidy += character;
    }
    EXPECT_TRUE(read_text(untidy).runs.unpacked() == runs) << states;
  }
}

TEST(LifeBulkRle, AnErrorFarIntoItNamesItsLine) {
  std::string text = "x = 1, y = 1\n" + encoded(random_runs(200'000, 2), 2);
  const std::size_t place = text.find('$', text.size() * 3 / 4);
  const auto line = std::ranges::count(text.substr(0, place), '\n') + 1;
  EXPECT_THAT([&] { read_text(std::string(text).insert(place + 1, "?")); },
              refuses_with(fmt::format("big.rle:{}: '?' is not", line)));
  EXPECT_THAT([&] { read_text(text.insert(place + 1, "1999999999$")); },
              refuses_with(fmt::format("big.rle:{}: the pattern passes the limit", line)));
}

}  // namespace
}  // namespace warpscope::test
