#include "ui/editor/editor_state.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "render/window.hpp"
#include "ui/workspace/workspace.hpp"
#include "user_code/live/pane.hpp"

namespace warpscope::ui {

EditorState::EditorState(Workspace& workspace, const user_code::Contract& contract, std::string name)
    : time_limit(user_code::usual_time_limit(workspace.probe())),
      workspace_(workspace),
      contract_(contract),
      implementation_(user_code::user_implementation(contract, channel_, std::move(name))),
      document_(contract) {}

bool EditorState::has_card() const { return workspace_.probe().device.has_value(); }

bool EditorState::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    workspace_.show({describe(error), true});
    return false;
  }
}

void EditorState::tell_of_draft(const std::filesystem::path& draft) {
  if (!draft.empty())
    workspace_.show({"Your unsaved text is kept as a draft, under Open: " + draft.filename().string()});
}

void EditorState::open(const std::string& name) {
  workspace_.notice.reset();
  if (!attempt([&] { tell_of_draft(document_.open(name)); })) return;
  editing = show_requested = true;
  run();
}

void EditorState::open_copy(const std::string& name, std::string text) {
  workspace_.notice.reset();
  if (!attempt([&] { tell_of_draft(document_.adopt(name, std::move(text))); })) return;
  editing = show_requested = true;
  run();
}

void EditorState::save(const std::filesystem::path& path) {
  if (!attempt([&] { document_.save(path); })) return;
  workspace_.show({"Saved " + one_line(path.string())});
  if (!untrusted_) run();
}

void EditorState::run() {
  untrusted_ = false;
  user_code::Builder& builder =
      builder_ ? *builder_ : builder_.emplace(contract_, workspace_.probe(), render::Window::wake);
  builder.request(document_.source(), time_limit);
  status_ = builder.status();
}

void EditorState::edit(std::string text) {
  if (std::exchange(draft_failed_, false) || !document_.draft_is_behind()) since_draft_ = {};
  document_.edit(std::move(text));
}

Values EditorState::as_knobs() const {
  const user_code::Source& source = document_.source();
  return {{"name", document_.file().empty() ? source.name : document_.file().string()}, {"source", source.text}};
}

bool EditorState::take_from(const Values& kernel) {
  if (!attempt([&] { tell_of_draft(document_.adopt(kernel.text("name"), kernel.text("source"))); })) return false;
  editing = show_requested = untrusted_ = true;
  if (builder_) builder_->cancel();
  workspace_.engine().post([this](Session& /*session*/) {
    channel_->halt("It came from a scene. Read it in the Source tab, and press Run if you trust it.");
  });
  return true;
}

void EditorState::follow_file() {
  if (document_.file().empty()) {
    watch_.reset();
  } else if (!watch_ || watch_->path() != document_.file()) {
    watch_.emplace(document_.file(), render::Window::wake);
  } else if (watch_->take_change()) {
    const int edition = document_.edition();
    attempt([&] { tell_of_draft(document_.reload()); });
    if (document_.edition() != edition) run();
  }
}

void EditorState::install(const user_code::Builder::CompiledKernel& compiled) {
  const std::string reason = workspace_.loaded()
                                 ? user_code::objection_to(*workspace_.snapshot().problem, implementation_,
                                                           workspace_.workload(), workspace_.probe())
                                 : "";
  workspace_.racer().cancel();
  workspace_.engine().post(
      [this, compiled, limit = time_limit](Session& session) {
        channel_->connect(compiled.worker);
        if (!compiled.worker) channel_->halt(compiled.hazard);
        user_code::LaunchHandle(channel_).attempt(
            [&](user_code::Launcher&) { compiled.worker->load(*compiled.build, limit); });
        user_code::show_in_pane(implementation_, contract_, session);
      },
      reason.empty() ? "" : fmt::format("Your kernel {}, so this is a new setup", reason));
  chooses_pane_ = true;
}

void EditorState::keep_draft() {
  constexpr double draft_seconds = 1;
  if (draft_failed_ || !document_.draft_is_behind() || since_draft_.seconds() < draft_seconds) return;
  try {
    document_.keep_draft();
  } catch (const std::exception& error) {
    draft_failed_ = true;
    if (!told_of_failed_draft_) workspace_.show({describe(error), true});
  }
  told_of_failed_draft_ = draft_failed_;
}

void EditorState::update() {
  follow_file();
  keep_draft();
  if (!builder_) return;
  status_ = builder_->status();
  if (const auto compiled = builder_->take_compiled()) install(*compiled);

  const std::vector<PaneStatus>& panes = workspace_.snapshot().panes;
  const auto pane =
      std::ranges::find(panes, &implementation_, [](const PaneStatus& each) { return each.candidate.implementation; });
  if (pane != panes.end() && std::exchange(chooses_pane_, false)) workspace_.chosen_pane = pane - panes.begin();
}

}  // namespace warpscope::ui
