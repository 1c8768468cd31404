#include "ui/shell/tab.hpp"

namespace warpscope::ui {

Tab::Tab(const Workload& workload, WorkloadUiMaker make_ui, const gpu::Probe& probe, render::DisplayPath path)
    : workspace_(workload, make_ui, probe, path) {
  if (const user_code::Contract* contract = user_code::contract_of(workload))
    editors_ = std::make_unique<KernelEditors>(workspace_, *contract);
}

void Tab::refresh() {
  workspace_.refresh();
  if (editors_) editors_->update();
}

void Tab::keep_drafts() {
  if (editors_) editors_->keep_drafts_at_exit();
}

void Tab::start(std::shared_ptr<const Problem> problem, Scene scene) {
  workspace_.warn_of_missing_panes(scene);
  if (editors_) editors_->take_from(scene);
  workspace_.engine().post([problem = std::move(problem), scene = std::move(scene),
                            preset = workspace_.presets().front()](Session& session) {
    session.load_scene(problem ? problem : session.workload().prepare(preset.values, {}), scene);
  });
}

std::function<void(Scene&)> Tab::kernel_writer() const {
  if (editors_) return editors_->scene_writer();
  return [](Scene& /*scene*/) {};
}

Scene Tab::scene() const {
  Scene result = workspace_.scene();
  kernel_writer()(result);
  return result;
}

void Tab::save_scene(const std::string& path) { workspace_.save_scene(path, kernel_writer()); }

void Tab::open_scene(Scene scene) {
  workspace_.notice.reset();
  workspace_.warn_of_missing_panes(scene);
  workspace_.replace([this, kept = std::make_shared<Scene>(std::move(scene))] {
    if (editors_) editors_->take_from(*kept);
    workspace_.engine().open_scene(std::move(*kept));
  });
}

}  // namespace warpscope::ui
