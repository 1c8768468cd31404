#include "ui/program/program_workspace.hpp"

#include <set>

#include "engine/scene/scene.hpp"
#include "inspect/names.hpp"

namespace warpscope::ui {
namespace {

// The first launch from each line. The program's own kernels come before Thrust's, and a vector's filling comes last.
std::vector<std::int64_t> launches_worth_showing(const program::Recording& recording) {
  std::map<int, std::vector<std::int64_t>> by_rank;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& [number, capture] : recording.report.capture.launches) {
    if (recording.capture_of(number) == nullptr) continue;
    const inspect::Launch& launch = recording.report.launches[number];
    if (!seen.emplace(launch.kernel, launch.place.name()).second) continue;
    const auto line = recording.report.capture.host_lines.find(launch.call);
    const bool is_librarys = inspect::is_library_kernel(launch.kernel);
    const bool fills_vector =
        line != recording.report.capture.host_lines.end() && line->second.source.find("_vector<") != std::string::npos;
    by_rank[static_cast<int>(is_librarys) + static_cast<int>(is_librarys && fills_vector)].push_back(number);
  }
  return by_rank.empty() ? std::vector<std::int64_t>() : by_rank.begin()->second;
}

}  // namespace

void ProgramWorkspace::close_all() {
  for (const auto& each : programs) each->keep_drafts();
  while (!programs.empty()) close(programs.size() - 1);
  pictures = {};
  show_side(Side::code);
  fit();
}

void ProgramWorkspace::close(std::size_t index) {
  programs.at(index)->keep_drafts();
  std::erase_if(panes, [&](const auto& pane) { return pane->choice.program == index; });
  for (const auto& pane : panes) pane->choice.program -= pane->choice.program > index ? 1 : 0;
  programs.erase(programs.begin() + static_cast<std::ptrdiff_t>(index));
  chosen_program = chosen_pane = 0;
  race.clear();
  sweep.clear();
}

void ProgramWorkspace::open(const program::Request& request) {
  auto opened = std::make_unique<OpenProgram>(request, tell_);
  if (opened->is_lesson() && opened->files.size() == 1 && request.program.definitions.empty()) {
    std::vector<std::string> names = request.program.sources;
    for (const program::Lesson& lesson : program::lessons()) {
      if (lesson.name == names.front() && !lesson.thrust.empty()) names.push_back(lesson.thrust);
    }
    replace_by_lessons(names, request.options);
    for (const auto& each : programs) each->run();
    return;
  }
  if (std::ranges::all_of(programs, &OpenProgram::is_lesson)) close_all();
  const std::filesystem::path& file = opened->files.front().document.file();
  const auto same = std::ranges::find_if(
      programs, [&](const auto& each) { return !file.empty() && each->files.front().document.file() == file; });
  if (same == programs.end() && programs.size() == program::most_programs)
    throw BadInput("eight programs are open; close one first");
  chosen_program = same - programs.begin();
  if (same == programs.end()) programs.push_back(std::move(opened));
  program().run();
  show_side(Side::code);
}

// Each is a program of its own, so that the others need not wait for Thrust to compile.
void ProgramWorkspace::replace_by_lessons(const std::vector<std::string>& names, const inspect::Options& options) {
  std::vector<std::unique_ptr<OpenProgram>> opened;
  opened.reserve(names.size());
  for (const std::string& name : names)
    opened.push_back(std::make_unique<OpenProgram>(program::Request{{.sources = {name}}, options}, tell_));
  close_all();
  programs = std::move(opened);
}

void ProgramWorkspace::open_lesson(const std::string& name) {
  if (std::ranges::count(program::lessons(), name, &program::Lesson::exercise) > 0) {
    replace_by_lessons({name}, usual_options());
  } else {
    open({{.sources = {name}}, usual_options()});
  }
}

void ProgramWorkspace::open_scene(const program::ProgramScene& scene) {
  std::vector<std::unique_ptr<OpenProgram>> opened;
  for (const program::SavedProgram& saved : scene.programs) {
    program::Request request{saved.program, usual_options()};
    request.options.arguments = saved.arguments;
    // The scene may come from another machine, where its folders were.
    std::erase_if(request.program.include_folders, [](const std::string& folder) {
      std::error_code absent;
      return !std::filesystem::is_directory(folder, absent);
    });
    OpenProgram& added = *opened.emplace_back(std::make_unique<OpenProgram>(request, tell_));
    added.is_untrusted = true;
    added.change_constants(saved.constants);
  }
  close_all();
  programs = std::move(opened);
  for (const program::PaneChoice& choice : scene.panes) panes.push_back(std::make_unique<LaunchPane>(choice));
  pictures = scene.pictures;
}

// The run before the latest is of another text, so a scene keeps that as a program of its own.
program::ProgramScene ProgramWorkspace::scene() const {
  if (programs.empty()) throw BadInput("there is no program to keep in a scene; open one first");
  program::ProgramScene result{.pictures = pictures};
  for (const auto& each : programs) result.programs.push_back(each->saved());
  for (const auto& pane : panes) {
    program::PaneChoice& choice = result.panes.emplace_back(pane->choice);
    if (!std::exchange(choice.is_last_run, false) || !pane->recording() ||
        result.programs.size() == program::most_programs)
      continue;
    program::SavedProgram earlier = programs[choice.program]->saved();
    earlier.program.sources = pane->recording()->request.program.sources;
    earlier.program.texts = pane->recording()->request.program.texts;
    earlier.constants.clear();
    choice.program = result.programs.size();
    result.programs.push_back(std::move(earlier));
  }
  return result;
}

// A program that has no pane with a launch in it gets its share of the four. Panes stay in the programs' order.
void ProgramWorkspace::add_usual_panes(std::size_t index) {
  const program::Recording& recording = *programs[index]->shown();
  std::vector<std::int64_t> launches = launches_worth_showing(recording);
  const auto is_its = [&](const auto& pane) { return pane->choice.program == index; };
  const auto has_launch = [&](const auto& pane) {
    return is_its(pane) && program::find_launch(recording.report, pane->choice.launch) >= 0;
  };
  if (launches.empty() || std::ranges::any_of(panes, has_launch)) return;
  std::erase_if(panes, is_its);

  if (index > 0) launches = {launches.back()};
  launches.resize(std::min(launches.size(), most_panes - std::min(programs.size() - 1, most_panes - 1)));
  for (const std::int64_t launch : launches) {
    if (panes.size() == most_panes) panes.pop_back();
    const auto later = std::ranges::find_if(panes, [&](const auto& pane) { return pane->choice.program > index; });
    panes.insert(later, std::make_unique<LaunchPane>(
                            program::PaneChoice{index, false, program::name_of_launch(recording.report, launch)}));
  }
  chosen_pane = std::min(chosen_pane, panes.size() - 1);
}

void ProgramWorkspace::update() {
  for (std::size_t index = 0; index < programs.size(); ++index) {
    if (programs[index]->update()) add_usual_panes(index);
  }
  for (const auto& pane : panes) {
    const OpenProgram& owner = *programs[pane->choice.program];
    pane->update(pane->choice.is_last_run ? owner.last() : owner.shown(),
                 {pictures, pane == panes.front() ? nullptr : panes.front().get(), side == Side::warps});
    if (const std::optional<std::size_t> step = pane->take_step_of_finding()) warps.position = *step;
  }
  if (side == Side::warps && !panes.empty() && panes[chosen_pane]->replay.value())
    warps.play(*panes[chosen_pane]->replay.value());
  race.poll();
  sweep.poll();
  ptx.poll();
}

bool ProgramWorkspace::is_running() const {
  return std::ranges::any_of(programs, &OpenProgram::is_running) || race.is_running() || sweep.is_running();
}

bool ProgramWorkspace::busy() const {
  return is_running() || warps.playing || ptx.is_running() || std::ranges::any_of(programs, &OpenProgram::busy) ||
         std::ranges::any_of(panes, &LaunchPane::busy);
}

void ProgramWorkspace::keep_drafts_at_exit() {
  for (const auto& each : programs) {
    for (OpenFile& file : each->files) file.document.keep_draft_at_exit();
  }
}

// The pane that shows this launch already, or else the chosen one, which is given it.
std::size_t ProgramWorkspace::pane_for(const program::PaneChoice& choice) {
  for (std::size_t index = 0; index < panes.size(); ++index) {
    const program::PaneChoice& own = panes[index]->choice;
    if (own.program == choice.program && !own.is_last_run && own.launch == choice.launch) return index;
  }
  if (panes.empty()) panes.push_back(std::make_unique<LaunchPane>(choice));
  panes[chosen_pane]->choice = choice;
  return chosen_pane;
}

void ProgramWorkspace::show_launch(std::int64_t launch) {
  chosen_pane = pane_for({chosen_program, false, program::name_of_launch(program().shown()->report, launch)});
}

void ProgramWorkspace::go_to(const inspect::Place& place) {
  program().go_to(place);
  const OpenProgram::Recorded& shown = program().shown();
  if (!shown || shown->capture_of(place.site.launch) == nullptr) {
    show_side(Side::code);
    return;
  }
  show_launch(place.site.launch);
  show_side(Side::warps);
  panes[chosen_pane]->choose_finding(place);
  warps.playing = false;
  wants_warp_in_view = true;
}

// A new pane gets the first launch that none shows, or else the chosen pane's launch in the run before.
void ProgramWorkspace::set_pane_count(std::size_t count) {
  if (panes.empty()) return;
  panes.resize(std::min(count, panes.size()));
  chosen_pane = std::min(chosen_pane, panes.size() - 1);
  const auto add = [&](const program::PaneChoice& choice) { panes.push_back(std::make_unique<LaunchPane>(choice)); };
  for (std::size_t index = 0; index < programs.size(); ++index) {
    const OpenProgram::Recorded& shown = programs[index]->shown();
    for (const std::int64_t launch : shown ? launches_worth_showing(*shown) : std::vector<std::int64_t>()) {
      const auto shows_it = [&](const auto& pane) {
        return pane->recording() == shown && pane->launch_number() == launch;
      };
      if (panes.size() < count && std::ranges::none_of(panes, shows_it))
        add({index, false, program::name_of_launch(shown->report, launch)});
    }
  }
  program::PaneChoice again = panes[chosen_pane]->choice;
  again.is_last_run = programs[again.program]->last() != nullptr;
  while (panes.size() < count) add(again);
}

void ProgramWorkspace::change_constants(const program::ConstantValues& values) {
  for (const auto& each : programs) {
    if (each.get() == &program() || (each->is_lesson() && program().is_lesson())) each->change_constants(values);
  }
}

void ProgramWorkspace::choose_element(std::int64_t nth) {
  for (const auto& pane : panes) pane->choose_element(nth);
}

void ProgramWorkspace::show_side(Side wanted) {
  if ((wanted == Side::warps) != (side == Side::warps)) {
    warps = {.open = wanted == Side::warps};
    wants_warp_in_view = warps.open;
    fit();
  }
  side = wanted;
}

std::string ProgramWorkspace::name_of(const program::Array& array) const {
  const auto chosen = pictures.arrays.find(array.name);
  return chosen == pictures.arrays.end() || chosen->second.name.empty() ? array.name : chosen->second.name;
}

}  // namespace warpscope::ui
