#include "ui/shell/shell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "core/end_signals.hpp"
#include "core/files/output_name.hpp"
#include "core/text.hpp"
#include "engine/model/teaching.hpp"
#include "engine/report/report_text.hpp"
#include "engine/scene/document.hpp"
#include "gpu/health.hpp"
#include "ui/files/kernel_files.hpp"
#include "ui/files/scene_command.hpp"
#include "ui/files/state_folder.hpp"
#include "ui/files/text_size.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/background.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/keys.hpp"

namespace warpscope::ui {
namespace {

using Kind = Dialogs::Kind;

std::vector<std::string> all_extensions(const WorkloadList& workloads) {
  std::vector<std::string> extensions{".json", ".cu"};
  for (const auto& entry : workloads) {
    const std::vector<std::string>& of_workload = entry->about().extensions;
    extensions.insert(extensions.end(), of_workload.begin(), of_workload.end());
  }
  return extensions;
}

}  // namespace

Shell::Shell(render::Window& window, WorkloadList workloads, WorkloadUiMaker make_ui, gpu::Probe probe,
             render::Display display, const Startup& startup)
    : window_(window),
      workloads_(std::move(workloads)),
      make_ui_(make_ui),
      probe_(std::move(probe)),
      display_(std::move(display)),
      gui_(window),
      tabs_(workloads_.size()),
      program_tab_(probe_, [this](Notice notice) { workspace().show(std::move(notice)); }),
      dialogs_(all_extensions(workloads_)) {
  gui_.text_size = saved_text_size();
  activate(startup);
  if (startup.report) layout_.show_report(startup.report, startup.report_name);
  if (!startup.kernel.empty()) open_kernel(startup.kernel);
  if (startup.program) programs().open(*startup.program);
  if (startup.programs) programs().open_scene(*startup.programs);
  shows_programs_ = startup.program || startup.programs;
  if (probe_.present && !probe_.device)
    workspace().show(
        {.text = fmt::format("Running on the CPU, because {}; {}", probe_.problem, probe_.advice), .lasts = true});
}

void Shell::activate(const Startup& startup) {
  shows_programs_ = false;
  if (tabs_[startup.workload]) {
    active_ = startup.workload;
    return;
  }
  check_for_lost_gpu();
  tabs_[startup.workload] = std::make_unique<Tab>(*workloads_[startup.workload], make_ui_, probe_, display_.path);
  active_ = startup.workload;
  tab().start(startup.problem, startup.scene);
}

void Shell::open_kernel(const std::string& name) {
  EditorState* editor = tab().editor();
  if (editor == nullptr) throw BadInput(workspace().workload().about().title + " takes no kernel of yours");
  editor->open(name);
}

void Shell::open_program(const std::string& name) {
  workspace().racer().cancel();
  workspace().notice.reset();
  if (name.starts_with(user_code::builtin_prefix)) {
    programs().open_lesson(name);
  } else {
    programs().open({{.sources = {name}}, programs().usual_options()});
  }
  shows_programs_ = true;
}

void Shell::open_copy_as_program(const Implementation& implementation) {
  const Workload& workload = workspace().workload();
  const std::string name = workload.about().name + "-" + implementation.name + ".cu";
  workspace().racer().cancel();
  inspect::Options options = programs().usual_options();
  if (!options.card) options.arguments = {"64"};  // a size that suits the simulator
  programs().attempt([&] {
    programs().open({{.sources = {name}, .texts = {{name, whole_program(workload, implementation)}}}, options});
    shows_programs_ = true;
  });
}

void Shell::show_dialog(Kind kind) {
  if (kind == Kind::keys) {
    dialogs_.show_keys(shows_programs_ ? ProgramTab::key_help() : key_help_of(workspace()));
  } else if (!shows_programs_) {
    dialogs_.show(kind, workspace().workload().about().name);
  } else {
    dialogs_.show(kind, programs().programs.empty()
                            ? "program"
                            : std::filesystem::path(programs().program().title()).stem().string());
  }
}

void Shell::open_files(const std::vector<std::string>& paths) {
  workspace().racer().cancel();
  // All of this runs in the background, since even telling which workload a file is for means reading the file.
  document_ = in_background([paths, workloads = workloads_, active = active_]() -> Opened {
    std::error_code unreadable;
    const std::string found = std::filesystem::exists(paths.front(), unreadable) ? paths.front() : "";
    if (names_document(paths.front())) return {open_document(paths.front(), workloads), std::nullopt, found};
    if (names_kernel(paths.front()) && holds_program(paths.front()))
      return {{}, std::nullopt, found, paths.front(), true};
    if (names_kernel(paths.front()))
      return {{.workload = kernel_owner(workloads, paths.front(), active)}, std::nullopt, found, paths.front()};
    const std::size_t reader = reader_of(workloads, paths.front(), active);
    const Workload& workload = *workloads[reader];
    const char separator = workload.parameter(Parameter::Role::input)->separator;
    std::string input = paths.front();
    for (std::size_t index = 1; separator != 0 && index < paths.size(); ++index) input += separator + paths[index];
    return {{.workload = reader}, workload.values_to_open(input), found};
  });
}

void Shell::take_document() {
  if (!has_arrived(document_)) return;
  attempt([&] {
    Opened opened = document_.get();
    Document& document = opened.document;
    if (!opened.path.empty()) recent_.add(opened.path);
    if (opened.is_program) {
      open_program(opened.kernel);
      return;
    }
    if (document.programs) {
      programs().open_scene(*document.programs);
      shows_programs_ = true;
      return;
    }
    shows_programs_ = false;
    if (opened.values) {
      activate({document.workload.value_or(active_)});
      workspace().notice.reset();
      workspace().replace([&engine = workspace().engine(), values = *opened.values] { engine.open(values); });
      return;
    }
    if (!opened.kernel.empty()) {
      activate({document.workload.value_or(active_)});
      open_kernel(opened.kernel);
      return;
    }
    const auto is_shown = [&](const Measurement& measurement) {
      return measurement.workload == workspace().workload().about().name;
    };
    if (document.workload && (document.scene || std::ranges::none_of(document.report->measurements, is_shown)))
      activate({*document.workload});
    if (document.scene) tab().open_scene(std::move(*document.scene));
    if (document.report) layout_.show_report(document.report, document.name);
  });
}

// After a fatal CUDA error the window carries on as if there were no GPU. The tabs that used the GPU stand still, and
// new ones run on the CPU.
void Shell::check_for_lost_gpu() {
  if (!probe_.device || !gpu::lost()) return;
  probe_ = {.present = true, .problem = "the GPU has stopped after a fatal CUDA error"};
  display_ = {render::DisplayPath::cpu, probe_.problem};
}

void Shell::finish() {
  for (const std::unique_ptr<Tab>& each : tabs_) {
    if (each) each->workspace().finish();
  }
}

bool Shell::rescue(Rescue which) {
  turn_ = {};  // a race cannot stop while it waits for its turn
  // Whatever ended the window may have ended the reader of stderr too.
  std::signal(SIGPIPE, SIG_IGN);
  bool all_kept = true;
  programs().keep_drafts_at_exit();
  for (const std::unique_ptr<Tab>& each : tabs_) {
    if (!each) continue;
    each->keep_drafts();
    if (!each->workspace().loaded()) continue;
    try {
      if (which == Rescue::unsaved_tabs && !each->workspace().has_unsaved_edits().get()) continue;
      // An earlier error must not be taken for a failure of this save.
      static_cast<void>(each->workspace().engine().take_notice());
      const std::filesystem::path path = new_draft(each->workspace().workload().about().name, ".json");
      std::filesystem::create_directories(path.parent_path());
      each->save_scene(path);
      each->workspace().finish();
      recent_.add(path);
      tell_user(fmt::format("the {} scene is kept in {}", each->workspace().workload().about().title, path.string()));
    } catch (const std::exception& error) {
      tell_user(describe(error));
      all_kept = false;
    }
  }
  return all_kept;
}

void Shell::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    workspace().show({describe(error), true});
  }
}

void Shell::act_on(const Dialogs::Choice& choice) {
  const std::string& path = choice.path;
  Engine& engine = workspace().engine();
  std::vector<std::filesystem::path> inputs;
  if (workspace().loaded()) inputs = workspace().snapshot().problem->input_files;
  switch (choice.kind) {
    case Kind::save:
      engine.post([choice](Session& session) { session.save(choice.path, choice.output); }, "Saved " + path);
      break;
    case Kind::save_scene:
      if (shows_programs_) {
        attempt([&] {
          program::write_program_scene(programs().scene(), path);
          workspace().show({"Saved " + path});
        });
      } else {
        tab().save_scene(path);
      }
      break;
    case Kind::save_kernel: shows_programs_ ? programs().program().save(path) : tab().editor()->save(path); break;
    case Kind::export_program:
      engine.post(
          [choice, inputs](Session& session) {
            require_not_input(choice.path, inputs);
            export_program(session.workload(), *choice.exported, choice.path);
          },
          "Exported " + path);
      break;
    case Kind::save_report:
      engine.post(
          [path, inputs, report = layout_.race_panel().shown(workspace())](Session& /*session*/) {
            require_not_input(path, inputs);
            save_report(*report, path);
          },
          "Saved " + path);
      break;
    case Kind::screenshot: attempt([&] { frames_.take_screenshot(path, inputs); }); break;
    case Kind::clip: attempt([&] { frames_.start_clip(path, inputs); }); break;
    default: open_files({path});
  }
  if (choice.kind == Kind::save_scene && names_document(path)) recent_.add(path);
}

UnsavedWork Shell::edits_in(std::size_t index) {
  return {"your edits in " + workloads_[index]->about().title,
          [this, index] { return tabs_[index]->workspace().has_unsaved_edits(); },
          [this, index] {
            activate({index});
            // A result holds an edited state, but only a scene holds edited settings.
            show_dialog(workspace().workload().stepping().keeps_state() ? Kind::save : Kind::save_scene);
          }};
}

void Shell::quit() {
  std::deque<UnsavedWork> works;
  for (std::size_t index = 0; index < tabs_.size(); ++index) {
    if (tabs_[index] && tabs_[index]->workspace().workload().takes_edits()) works.push_back(edits_in(index));
  }
  dialogs_.close();
  guard_.hold(
      [this] {
        may_close_ = true;
        window_.close();
      },
      std::move(works));
}

void Shell::guard_unsaved() {
  if (auto action = workspace().take_replacement()) guard_.hold(std::move(action), {edits_in(active_)});
  if (!dialogs_.showing()) attempt([&] { guard_.update(); });
}

void Shell::copy_command() {
  if (!workspace().loaded()) return;
  ImGui::SetClipboardText(as_command(tab().scene()).c_str());
  workspace().show({workspace().snapshot().edited
                        ? "Copied the command. It cannot hold your edits; save a scene to keep them"
                        : "Copied the command"});
}

// Frames go on briefly after the last input, for tooltips and for ImGui's layout to settle.
bool Shell::asleep() const {
  constexpr double settling_seconds = 0.8;
  const bool is_tab_busy = shows_programs_ ? program_tab_.workspace().busy() : tab().busy();
  return window_.minimised() || (!is_tab_busy && !busy() && quiet_.seconds() > settling_seconds);
}

void Shell::wait() {
  constexpr double racing_frame_seconds = 0.1;  // enough for a progress bar, and the work gets the rest
  if (asleep()) {
    do window_.wait_for_event();
    while (!window_.take_news() && !gui_.saw_input());
    quiet_ = {};
  } else if (workspace().racing()
                 ? !gui_.saw_input()
                 : shows_programs_ && programs().is_running() && quiet_.seconds() > racing_frame_seconds) {
    window_.wait_for_event(racing_frame_seconds);
  }
  window_.pace();
}

void Shell::frame(Image* capture) {
  if (EndSignals::received()) throw Interrupted();
  window_.poll_events();
  if (window_.closing() && !may_close_) {
    window_.stay_open();
    quit();
  }
  Racer& racer = workspace().racer();
  const bool racing = racer.status().racing;
  if (racing) turn_ = racer.gpu_lock().lock_for_drawing();

  if (const auto dropped = window_.take_dropped_files(); !dropped.empty()) open_files(dropped);
  take_document();
  if (auto news = frames_.poll()) workspace().show(std::move(*news));
  const std::int64_t pictures = workspace().pictures_shown();
  tab().refresh();
  if (shows_programs_ || programs().busy()) programs().update();
  if (const std::optional<Notice>& notice = workspace().notice; notice && notice->error) check_for_lost_gpu();
  const bool new_picture =
      shows_programs_ ? programs().busy() || gui_.saw_input() : workspace().pictures_shown() != pictures;

  const std::optional<Dialogs::Choice> choice = draw();
  if (!frames_.behind() && !shows_programs_) workspace().request_pictures();
  update_title();
  gui_.end_frame();
  if (capture != nullptr) *capture = window_.read_frame();
  if (frames_.wants_frame(new_picture)) frames_.take(window_.read_frame(), new_picture);
  window_.present();
  if (racing) window_.finish();
  racer.gpu_lock().end_frame();
  turn_ = {};
  // The choice is acted on last, so that a screenshot is taken of the next frame, which has no dialog in it.
  if (choice) act_on(*choice);
  guard_unsaved();
}

void Shell::draw_workload() {
  const RacePanel::FileAction file_action = layout_.draw(tab(), display_);
  if (file_action != RacePanel::FileAction::none)
    show_dialog(file_action == RacePanel::FileAction::open_report ? Kind::open_report : Kind::save_report);
  if (layout_.kernel_panel().take_save_as_request()) show_dialog(Kind::save_kernel);
  if (const Implementation* exported = layout_.take_export_request()) dialogs_.show_export(*exported, workspace());
  if (const Implementation* copied = layout_.take_copy_request()) open_copy_as_program(*copied);
}

std::optional<Dialogs::Choice> Shell::draw() {
  gui_.begin_frame();
  if (gui_.saw_input()) quiet_ = {};
  handle_keys();
  draw_menu_bar();
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->Pos);
  ImGui::SetNextWindowSize(ImGui::GetMainViewport()->Size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("workspace", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBackground);
  ImGui::PopStyleVar();
  ImGui::SetCursorPos({0, menu_bar_height_});
  if (shows_programs_) {
    const ProgramAction action = program_tab_.draw();
    if (action != ProgramAction::none) show_dialog(action == ProgramAction::open ? Kind::open : Kind::save_kernel);
    draw_notice(workspace(), {0.7F * ImGui::GetWindowWidth(), menu_bar_height_ + em(3)}, ImGui::GetWindowWidth() / 2);
  } else {
    draw_workload();
  }
  std::optional<Dialogs::Choice> choice = dialogs_.draw(workspace(), recent_.paths());
  if (workspace().loaded() && !shows_programs_) workspace().ui().draw_dialogs(workspace());
  guard_.draw();
  ImGui::End();
  return choice;
}

void Shell::handle_file_keys() {
  if (pressed_with_ctrl(ImGuiKey_O) && !shift_held()) show_dialog(Kind::open);
  if (pressed_with_ctrl(ImGuiKey_S) && !shows_programs_) show_dialog(Kind::save);
  if (pressed_with_ctrl(ImGuiKey_E)) show_dialog(Kind::save_scene);
}

void Shell::handle_keys() {
  if (pressed_with_ctrl(ImGuiKey_Q)) quit();
  if (ImGui::IsKeyPressed(ImGuiKey_F11, false)) window_.toggle_full_screen();
  if (dialogs_.showing() || guard_.asking()) return;
  // Much of the time in the Program tab is spent in its editor.
  if (!workspace().racing() && (shows_programs_ || !ImGui::GetIO().WantTextInput)) handle_file_keys();
  if (ImGui::GetIO().WantTextInput) return;
  if (shows_programs_) {
    program_tab_.handle_keys();
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) workspace().notice.reset();
  } else {
    handle_run_keys(workspace());
    if (pressed_with_ctrl(ImGuiKey_K)) copy_command();
  }
  if (ImGui::IsKeyPressed(ImGuiKey_Escape) && frames_.recording()) workspace().show(frames_.stop_clip());
  if (ImGui::IsKeyPressed(ImGuiKey_F12, false)) show_dialog(Kind::screenshot);
  if (ImGui::GetIO().InputQueueCharacters.contains('?')) show_dialog(Kind::keys);
}

void Shell::update_title() {
  const Workload& workload = workspace().workload();
  std::string subject = workload.about().title;
  const Parameter* input = workload.parameter(Parameter::Role::input);
  if (input != nullptr && workspace().loaded()) {
    const std::string& path = workspace().snapshot().problem->settings.text(input->name);
    if (!path.empty()) subject = one_line(path.substr(path.find_last_of('/') + 1));
  }
  if (workspace().snapshot().unsaved) subject = '*' + subject;
  if (shows_programs_) subject = programs().programs.empty() ? "Program" : programs().program().title();
  if (frames_.recording()) subject += fmt::format(" (recording frame {}; Esc stops)", frames_.frames_recorded());
  window_.set_title(subject + " - Warpscope");
}

}  // namespace warpscope::ui
