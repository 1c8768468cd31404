#include "engine/scene/scene_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace warpscope {
namespace {

bool holds_state(const Scene& scene) { return !scene.start.empty() || !scene.state.empty(); }

std::shared_ptr<const Problem> prepare_without_input(Scene& scene, const std::string& input,
                                                     const std::stop_token& stop) {
  scene.notice = one_line(
      fmt::format("{} has changed or gone, so the scene's own state is used without it", scene.settings.text(input)));
  scene.settings.erase(input);
  for (const auto& [name, value] : scene.stand_in.entries()) scene.settings.set(name, value);
  if (scene.start.empty()) scene.start = scene.state;
  return scene.workload->prepare(scene.settings, stop);
}

}  // namespace

void record_input(Scene& scene, const Problem& problem) {
  const auto [digest, stand_in] = scene.workload->about().scene_input;
  // An evolving run with no saved state starts afresh from the file, whatever that then holds.
  if (digest == nullptr || (scene.workload->stepping().keeps_state() && !holds_state(scene))) return;
  scene.input_digest = digest(problem);
  if (stand_in != nullptr && !scene.input_digest.empty())
    scene.stand_in = stand_in(problem, scene.start.empty() ? scene.window.integer("step") : problem.first_step);
}

std::shared_ptr<const Problem> prepare_scene(Scene& scene, const std::stop_token& stop) {
  const Workload& workload = *scene.workload;
  const auto [digest, stand_in] = workload.about().scene_input;
  const Parameter* input = workload.parameter(Parameter::Role::input);
  const bool can_do_without = stand_in != nullptr && holds_state(scene) && scene.settings.has(input->name) &&
                              !scene.settings.text(input->name).empty();
  std::shared_ptr<const Problem> problem;
  try {
    problem = workload.prepare(scene.settings, stop);
  } catch (const BadInput&) {
    if (!can_do_without) throw;
    return prepare_without_input(scene, input->name, stop);
  }
  if (digest == nullptr || scene.input_digest.empty() || scene.input_digest == digest(*problem)) return problem;
  if (can_do_without) return prepare_without_input(scene, input->name, stop);

  std::vector<std::string> names(problem->input_files.size());
  std::ranges::transform(problem->input_files, names.begin(), [](const auto& file) { return file.string(); });
  throw BadInput(
      fmt::format("{} has changed since the scene was saved, so the scene's edits would land in the wrong places; put "
                  "back the earlier file, or open the new one without the scene",
                  names.empty() ? "the input" : fmt::to_string(fmt::join(names, " or "))));
}

}  // namespace warpscope
