#include "support/inspecting.hpp"

namespace warpscope::test::library_storage {
namespace {

TEST(LibraryStorage, IsTrustedWithinACallButNotBetweenTwo) {
  const std::filesystem::path program = test_program("simulator/programs/library_storage.cu");
  const Inspection right = inspect_program(program, {});
  EXPECT_EQ(right.json.at("findings"), Json::array());
  EXPECT_EQ(right.status, 0);

  const Inspection wrong = inspect_program(program, {"reuse"});
  ASSERT_THAT(wrong.codes(), ::testing::ElementsAre("race"));
  const Json& places = wrong.json.at("findings").at(0).at("places");
  EXPECT_THAT((std::array<int, 2>{places.at(0).at("line"), places.at(1).at("line")}),
              ::testing::UnorderedElementsAre(marked_line(program, "first use"), marked_line(program, "second use")));
}

}  // namespace
}  // namespace warpscope::test::library_storage
