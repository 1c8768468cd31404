#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "program/array_picture.hpp"
#include "program/constants.hpp"
#include "program/recording.hpp"

// What the Program tab shows, as a scene file keeps it. It has the programs' texts and none of their results.
namespace warpscope::program {

constexpr std::size_t most_programs = 8;

struct SavedProgram {
  inspect::Program program;  // with a text for each source
  std::vector<std::string> arguments;
  ConstantValues constants;  // those that differ from the text's
};

struct PaneChoice {
  std::size_t program = 0;
  bool is_last_run = false;  // the one before the latest
  LaunchName launch;
  std::string array;  // its inferred name; empty for the launch's result

  friend bool operator==(const PaneChoice&, const PaneChoice&) = default;
};

// What the user has changed of an array's inferred name and layout.
struct ArrayChoice {
  std::string name;
  std::optional<ElementType> type;
  std::int64_t width = 0;  // 0 if it is unchanged

  [[nodiscard]] ArrayLayout layout_for(const Array& array) const;
};

struct PictureChoices {
  bool shows_after = true;
  Colouring colouring = Colouring::value;
  std::map<std::string, ArrayChoice> arrays;  // by inferred name
};

struct ProgramScene {
  std::vector<SavedProgram> programs;
  std::vector<PaneChoice> panes;
  PictureChoices pictures;
};

bool is_program_scene(const Json& document);
// Both throw BadInput.
ProgramScene read_program_scene(const Json& document, const std::filesystem::path& path);
void write_program_scene(const ProgramScene& scene, const std::filesystem::path& path);

}  // namespace warpscope::program
