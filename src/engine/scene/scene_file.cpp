#include "engine/scene/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "engine/scene/document.hpp"

namespace warpscope {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& file) { return fs::absolute(file).lexically_normal().parent_path(); }

Json state_json(const SavedState& state) {
  Json bands = Json::array();
  for (const auto& [field, region, packed] : state) {
    bands.push_back({{"field", field},
                     {"x", region.x},
                     {"y", region.y},
                     {"width", region.width},
                     {"height", region.height},
                     {"data", packed}});
  }
  return bands;
}

SavedState read_state(const Json& document, const char* key) {
  SavedState state;
  if (!document.contains(key)) return state;
  for (const Json& band : document.at(key)) {
    state.push_back(
        {band.at("field"), {band.at("x"), band.at("y"), band.at("width"), band.at("height")}, band.at("data")});
  }
  return state;
}

// Values are saved as strings. Numbers are accepted too, since someone who edits the file may leave out the quotes.
Values read_values(const Json& object, const char* key, std::span<const Parameter> parameters, std::string_view kind) {
  Values values;
  if (!object.contains(key)) return values;
  for (const auto& [name, value] : object.at(key).items()) {
    parse_setting(name, value.is_number() ? value.dump() : value.get<std::string>(), parameters, kind, values);
  }
  return values;
}

const Workload* workload_named(const std::string& name, const WorkloadList& workloads) {
  const auto found = std::ranges::find(workloads, name, [](const auto& each) { return each->about().name; });
  if (found == workloads.end()) throw BadInput(fmt::format("this Warpscope has no workload {}", quote(name)));
  return found->get();
}

}  // namespace

void check_scene_name(const fs::path& path) {
  if (!names_document(path)) throw BadInput(path.string() + ": a scene is JSON; end the name in .json");
}

void write_scene(const Scene& scene, const fs::path& path) {
  check_scene_name(path);
  const Values settings = rename_files(*scene.workload, scene.settings, [&](const fs::path& file) {
    const fs::path relative = file.lexically_relative(folder_of(path));
    return !file.is_absolute() || relative.empty() || *relative.begin() == ".." ? file : "." / relative;
  });
  Json panes = Json::array();
  for (const Candidate& pane : scene.panes)
    panes.push_back({{"impl", pane.implementation->name}, {"knobs", to_json(pane.knobs)}});
  Json document{{"format_version", 1}, {"workload", scene.workload->about().name}, {"settings", to_json(settings)},
                {"panes", panes},      {"window", to_json(scene.window)},          {"look", to_json(scene.look)}};
  if (!scene.input_digest.empty()) document["input_digest"] = scene.input_digest;
  if (!scene.stand_in.entries().empty()) document["stand_in"] = to_json(scene.stand_in);
  if (!scene.start.empty()) document["start"] = state_json(scene.start);
  if (!scene.state.empty()) document["state"] = state_json(scene.state);

  OutputFile file(path);
  try {
    file.write(document.dump(2) + '\n');
  } catch (const Json::type_error&) {
    throw BadInput(path.string() + ": JSON cannot hold a name that is not UTF-8; rename the input file");
  }
  file.commit();
}

Scene read_scene(const Json& document, const fs::path& path, const WorkloadList& workloads,
                 const std::vector<const Implementation*>& further) {
  Scene scene;
  with_file_in_errors(path.string(), [&] {
    const Workload& workload = *workload_named(document.at("workload"), workloads);
    scene.workload = &workload;
    scene.settings = rename_files(
        workload, read_values(document, "settings", workload.about().parameters, "setting"), [&](const fs::path& file) {
          const fs::path beside = (folder_of(path) / file).lexically_normal();
          std::error_code unreadable;
          return file.string().starts_with("./") ||
                         (file.is_relative() && file.has_extension() && fs::exists(beside, unreadable))
                     ? beside
                     : file;
        });
    for (const Json& pane : document.value("panes", Json::array())) {
      const std::string name = pane.at("impl");
      const auto found = std::ranges::find(further, name, &Implementation::name);
      const Implementation& implementation = found != further.end() ? **found : workload.implementation(name);
      scene.panes.push_back({&implementation, read_values(pane, "knobs", implementation.knobs, "knob")});
    }
    if (scene.panes.size() > most_panes) throw BadInput("it has more than four panes");
    scene.window = read_values(document, "window", window_parameters(), "window setting");
    scene.look = read_values(document, "look", workload.about().look, "look");
    scene.input_digest = document.value("input_digest", "");
    scene.stand_in = read_values(document, "stand_in", workload.about().parameters, "setting");
    scene.start = read_state(document, "start");
    scene.state = read_state(document, "state");
  });
  return scene;
}

}  // namespace warpscope
