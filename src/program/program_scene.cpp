#include "program/program_scene.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "engine/scene/document.hpp"
#include "engine/scene/scene_file.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::program {
namespace {

constexpr auto colouring_names =
    std::to_array<std::string_view>({"value", "writer", "reads", "unwritten", "difference"});

Json program_json(const SavedProgram& saved) {
  const inspect::Program& program = saved.program;
  Json sources = Json::array();
  for (const std::string& name : program.sources) sources.push_back({{"name", name}, {"text", program.texts.at(name)}});
  return {{"sources", sources},
          {"include_folders", program.include_folders},
          {"definitions", program.definitions},
          {"std", program.standard},
          {"arguments", saved.arguments},
          {"constants", saved.constants}};
}

SavedProgram read_program(const Json& json) {
  using Texts = std::vector<std::string>;
  SavedProgram saved{{.include_folders = json.value("include_folders", Texts()),
                      .definitions = json.value("definitions", Texts()),
                      .standard = json.value("std", "c++17")},
                     json.value("arguments", Texts()),
                     json.value("constants", ConstantValues())};
  inspect::Program& program = saved.program;
  if (program.standard != "c++17" && program.standard != "c++20")
    throw BadInput("std is c++17 or c++20, not " + quote(program.standard));
  for (const Json& source : json.at("sources")) {
    const std::string& name = program.sources.emplace_back(source.at("name"));
    const std::string& text = program.texts[name] = source.at("text");
    if (text.size() > user_code::longest_source || text.find('\0') != std::string::npos)
      throw BadInput(fmt::format("the text of {} has a zero byte, or is over 256 KiB", quote(name)));
  }
  if (program.sources.empty()) throw BadInput("a program has no sources");
  return saved;
}

ArrayChoice read_array_choice(const Json& json) {
  ArrayChoice choice{json.value("name", ""), std::nullopt, json.value("width", std::int64_t{0})};
  if (const std::string type = json.value("type", ""); !type.empty()) {
    choice.type = type_spelled(type.substr(0, 40));
    if (!choice.type) throw BadInput("an array cannot have the type " + quote(type));
  }
  return choice;
}

}  // namespace

ArrayLayout ArrayChoice::layout_for(const Array& array) const {
  const ArrayLayout& inferred = array.layout;
  const ElementType chosen = type.value_or(inferred.type);
  if (width > 0) return layout_in_rows(chosen, array.bytes, width);
  if (chosen == inferred.type) return inferred;
  if (inferred.is_flat) return flat_layout(chosen, array.bytes);
  return pitched_layout(chosen, array.bytes, inferred.pitch * inferred.type.bytes,
                        inferred.width * inferred.type.bytes);
}

bool is_program_scene(const Json& document) { return document.contains("programs"); }

ProgramScene read_program_scene(const Json& document, const std::filesystem::path& path) {
  ProgramScene scene;
  with_file_in_errors(path.string(), [&] {
    for (const Json& program : document.at("programs")) scene.programs.push_back(read_program(program));
    if (scene.programs.empty() || scene.programs.size() > most_programs)
      throw BadInput("it must have from one to eight programs");
    for (const Json& pane : document.value("panes", Json::array())) {
      scene.panes.push_back({pane.value("program", std::size_t{0}),
                             false,
                             {pane.at("kernel"), pane.value("nth", std::int64_t{0})},
                             pane.value("array", "")});
      if (scene.panes.back().program >= scene.programs.size()) throw BadInput("a pane names a program that it lacks");
    }
    if (scene.panes.size() > most_panes) throw BadInput("it has more than four panes");

    scene.pictures.shows_after = document.value("moment", "after") != "before";
    const std::string colouring = document.value("colouring", "value");
    const auto* const named = std::ranges::find(colouring_names, colouring);
    if (named == colouring_names.end()) throw BadInput("there is no colouring " + quote(colouring));
    scene.pictures.colouring = static_cast<Colouring>(named - colouring_names.begin());
    const Json arrays = document.value("arrays", Json::object());
    for (const auto& [name, choice] : arrays.items()) scene.pictures.arrays[name] = read_array_choice(choice);
  });
  return scene;
}

void write_program_scene(const ProgramScene& scene, const std::filesystem::path& path) {
  check_scene_name(path);
  Json document{{"format_version", 1},
                {"workload", "program"},
                {"programs", Json::array()},
                {"panes", Json::array()},
                {"moment", scene.pictures.shows_after ? "after" : "before"},
                {"colouring", colouring_names.at(static_cast<std::size_t>(scene.pictures.colouring))},
                {"arrays", Json::object()}};
  for (const SavedProgram& program : scene.programs) document["programs"].push_back(program_json(program));
  for (const PaneChoice& pane : scene.panes) {
    document["panes"].push_back(
        {{"program", pane.program}, {"kernel", pane.launch.kernel}, {"nth", pane.launch.nth}, {"array", pane.array}});
  }
  for (const auto& [name, choice] : scene.pictures.arrays) {
    document["arrays"][name] = {
        {"name", choice.name}, {"type", choice.type ? name_of(*choice.type) : ""}, {"width", choice.width}};
  }

  OutputFile file(path);
  try {
    file.write(document.dump(2) + '\n');
  } catch (const Json::type_error&) {
    throw BadInput(path.string() + ": JSON cannot hold text that is not UTF-8; save the program's files as that");
  }
  file.commit();
}

}  // namespace warpscope::program
