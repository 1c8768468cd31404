#pragma once

#include <functional>
#include <optional>
#include <string>

#include "support/process.hpp"
#include "ui/shell/shell.hpp"

namespace warpscope::test {

// Runs the real window on an X server of its own, and works it with real mouse and key events from xdotool. The
// parameter is the display path. With WARPSCOPE_TEST_DISPLAY set it uses that display, and with WARPSCOPE_SCREENSHOTS
// it saves what look() sees in that folder.
class WindowDriver : public ::testing::TestWithParam<render::DisplayPath> {
 protected:
  void SetUp() override;

  // On the cpu path, lets the simulator stand in for the GPU, as the program does. Call it before open().
  void simulate_without_gpu();
  void open(const WorkloadList& workloads, const ui::Startup& startup = {});
  void close();

  [[nodiscard]] render::Window& window() const { return *window_; }
  [[nodiscard]] ui::Shell& shell() const { return *shell_; }
  [[nodiscard]] ui::Workspace& workspace() const { return shell_->workspace(); }
  [[nodiscard]] const Snapshot& snapshot() const { return workspace().snapshot(); }
  [[nodiscard]] const PaneStatus& pane(std::size_t index) const { return snapshot().panes.at(index); }
  [[nodiscard]] static bool on_gpu() { return GetParam() != render::DisplayPath::cpu; }
  [[nodiscard]] bool panes_agree() const;  // there are several, and each has been compared with the first
  [[nodiscard]] std::string notice() const { return workspace().notice.value_or(Notice{}).text; }

  // Draws frames until the condition holds. False if it never does.
  [[nodiscard]] bool eventually(const std::function<bool()>& condition);
  // Draws frames until the engine has done all that it was asked, and a paused session's pictures show the result. It
  // does not wait for a race.
  void settle();
  void finish_race();

  // A point of a named control, by shares of its width and height.
  [[nodiscard]] glm::ivec2 point_in(const std::string& landmark, glm::dvec2 share = {0.5, 0.5}) const;
  void move_to(glm::ivec2 point);
  void click(const std::string& landmark, glm::dvec2 share = {0.5, 0.5});
  // Scrolls the Setup panel until it shows that control.
  void reveal(const std::string& landmark);
  void drag(int button, glm::ivec2 from, glm::ivec2 to);
  void press(const std::string& keys);
  // Types over the selected text, and presses Enter.
  void type(const std::string& text);
  void xdotool(std::vector<std::string> words);

  // look() captures the whole window, and saves it under `name` if WARPSCOPE_SCREENSHOTS is set. look_at() captures the
  // part that a landmark covers.
  Image look(const std::string& name = {});
  Image look_at(const std::string& landmark);

 private:
  Folder state_;  // for the list of recent files
  std::optional<Process> server_;
  gpu::Probe probe_;
  std::unique_ptr<render::Window> window_;
  std::unique_ptr<ui::Shell> shell_;
};

std::string path_name(const ::testing::TestParamInfo<render::DisplayPath>& info);

#define ON_EVERY_DISPLAY_PATH(suite)                                                                                 \
  INSTANTIATE_TEST_SUITE_P(                                                                                          \
      , suite, ::testing::Values(render::DisplayPath::cpu, render::DisplayPath::interop, render::DisplayPath::copy), \
      ::warpscope::test::path_name)

}  // namespace warpscope::test
