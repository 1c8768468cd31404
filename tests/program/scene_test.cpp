#include <nlohmann/json.hpp>

#include "engine/scene/document.hpp"
#include "program/program_scene.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test::program_scene_tests {
namespace {

using namespace program;

// A release must go on reading this file, so never write it again.
const std::filesystem::path& saved_scene() {
  static const std::filesystem::path path = source_folder() / "tests/program/saved/program-scene-1.json";
  return path;
}

TEST(ProgramScenes, OneThatWasSavedOpensWholeAndIsWrittenAgainAsItWas) {
  const ProgramScene scene = read_program_scene(read_document(saved_scene()), saved_scene());
  const SavedProgram& saved = scene.programs.at(0);
  EXPECT_THAT(saved.program.texts.at("fill.cu"), ::testing::HasSubstr("fill<<<1, n>>>"));
  EXPECT_EQ(saved.constants, (ConstantValues{{"n", 64}}));
  EXPECT_EQ(scene.panes.at(0), (PaneChoice{0, false, {"fill", 0}, "d_values"}));
  EXPECT_EQ(scene.pictures.colouring, Colouring::writer);
  EXPECT_EQ(scene.pictures.arrays.at("d_values").type, ElementType::u8());

  const Folder folder;
  write_program_scene(scene, folder / "again.json");
  EXPECT_EQ(read_document(folder / "again.json"), read_document(saved_scene()));
}

TEST(ProgramScenes, ABadOneIsRefusedWithItsCause) {
  const auto error_with = [](const char* pointer, const Json& value) -> std::string {
    Json document = read_document(saved_scene());
    document[Json::json_pointer(pointer)] = value;
    try {
      read_program_scene(document, "s.json");
    } catch (const BadInput& error) {
      return error.what();
    }
    return "none";
  };
  EXPECT_EQ(error_with("/panes/0/program", 1), "s.json: a pane names a program that it lacks");
  EXPECT_EQ(error_with("/programs/0/sources", Json::array()), "s.json: a program has no sources");
  EXPECT_THAT(error_with("/programs/0/std", "c++17 -x"), ::testing::HasSubstr("std is c++17 or c++20"));
  EXPECT_THAT(error_with("/arrays/d_values/type", "quad"), ::testing::HasSubstr("cannot have the type"));
  EXPECT_THAT(error_with("/programs/0/sources/0/text", std::string(300'000, ' ')), ::testing::HasSubstr("256 KiB"));
}

}  // namespace
}  // namespace warpscope::test::program_scene_tests
