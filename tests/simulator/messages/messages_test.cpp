#include "simulator/messages/messages.hpp"

#include <gmock/gmock.h>

namespace warpscope::simulator::message_tests {
namespace {

template <class Body>
Body sent_and_received(const Body& body) {
  const std::string line = encode(Message(body));
  EXPECT_EQ(line.find('\n'), std::string::npos);
  return std::get<Body>(decode_message(line).value_or(Message()));
}

std::string every_byte() {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  return bytes;
}

TEST(RuntimeMessages, KeepEveryFieldAndEveryByte) {
  const Finding finding{Code::race, every_byte(), "größe<2>", {{"a.cu", 3, 4, "reads"}, {.call = 5}}, 6, 1LL << 40};
  EXPECT_EQ(sent_and_received(finding), finding);

  LaunchReport launch{.grid = {1, 2, 0xFFFF'FFFF}, .stream = 7, .lines = {{"b.cu", 9}}};
  for (std::int64_t count = 0; const auto& [name, field] : counter_fields) launch.lines[0].counters.*field = ++count;
  const LaunchReport received = sent_and_received(launch);
  EXPECT_EQ(received.grid, launch.grid);
  EXPECT_EQ(received.stream, launch.stream);
  EXPECT_EQ(received.lines, launch.lines);

  EXPECT_EQ(sent_and_received(LaunchTime{1, 0.1}).milliseconds, 0.1);
  EXPECT_EQ(decode_settings(encode(Settings{.library_folders = {every_byte()}})).library_folders.at(0), every_byte());
}

TEST(RuntimeMessages, OtherLinesAreNoMessages) {
  for (const char* line : {"", "hello", "\xFF", "7", "[]", "[0]", "[99,[]]", "[-1,[]]", "[0,[1]]", "[0,[1,2]]",
                           "[0,[1e99,[]]]", R"([0,["1",[]]])", R"([1,[99,"","",[],0,1]])"})
    EXPECT_FALSE(decode_message(line)) << line;
  EXPECT_FALSE(decode_message(std::string(1'000'000, '[') + std::string(1'000'000, ']')));
}

}  // namespace
}  // namespace warpscope::simulator::message_tests
