#include "support/window_driver.hpp"

#include <atomic>
#include <cstdlib>
#include <thread>

#include "cli/workload_uis.hpp"
#include "core/text.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::test {
namespace {

void send_input(std::vector<std::string> words) {
  words.insert(words.begin(), "xdotool");
  const Outcome outcome = Process(words).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace

void WindowDriver::SetUp() {
  probe_ = render::probe_for(GetParam());
  if (on_gpu() && !probe_.device) {
    skip_or_fail("gpu", probe_.problem);
    return;
  }
  unsetenv("WAYLAND_DISPLAY");
  setenv("XDG_STATE_HOME", state_.path().c_str(), 1);
  const char* given = std::getenv("WARPSCOPE_TEST_DISPLAY");
  if (given != nullptr) {
    setenv("DISPLAY", given, 1);
  } else {
    // -r stops a held key from repeating, which would give every slow frame new input and never let settle() end.
    Process& server = server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-r",
                                                               "-noreset", "-screen", "0", "1280x720x24"});
    while (server.running() && !server.output_so_far().ends_with('\n'))
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ASSERT_TRUE(server.running()) << server.wait().err;
    setenv("DISPLAY", (":" + std::string(trim(server.output_so_far()))).c_str(), 1);
  }

  try {
    window_ = std::make_unique<render::Window>(render::Window::Options{.size = glm::ivec2(1280, 720)});
  } catch (const render::NoWindow& error) {
    skip_or_fail("display", error.what());
    return;
  }
  // Xvfb draws with Mesa, which CUDA cannot share with.
  const render::Display best = render::choose_display(probe_, std::nullopt);
  if (GetParam() == render::DisplayPath::interop && best.path != GetParam()) skip_or_fail("interop", best.reason);
}

void WindowDriver::simulate_without_gpu() {
  if (!on_gpu()) probe_ = gpu::with_simulator(probe_, gpu::Simulation::Checks::quick);
}

void WindowDriver::open(const WorkloadList& workloads, const ui::Startup& startup) {
  shell_ = std::make_unique<ui::Shell>(*window_, workloads, cli::make_workload_ui, probe_,
                                       render::choose_display(probe_, GetParam()), startup);
  if (!eventually([&] { return workspace().pictures_shown() > 0; }))
    throw std::runtime_error("no picture: " + notice());
  move_to(point_in("display path"));
}

void WindowDriver::close() {
  shell_.reset();
  window_.reset();
}

bool WindowDriver::panes_agree() const {
  for (std::size_t index = 1; index < snapshot().panes.size(); ++index) {
    const std::optional<Difference>& difference = pane(index).difference;
    if (!difference || difference->count != 0 || pane(index).step != pane(0).step) return false;
  }
  return snapshot().panes.size() > 1;
}

bool WindowDriver::eventually(const std::function<bool()>& condition) {
  // With no GPU, the drawing, the engine and other tests all share the cores.
  const double patience_seconds = on_gpu() ? 30 : 120;
  for (const Stopwatch stopwatch; stopwatch.seconds() < patience_seconds;) {
    const std::int64_t pictures = workspace().pictures_shown();
    window_->pace();
    shell_->frame();
    if (condition()) return true;
    // Drawing in software takes a whole core, which the awaited build or simulation needs more.
    if (!on_gpu() && !shell_->saw_input() && workspace().pictures_shown() == pictures)
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(stopwatch.seconds() / 3, 0.2)));
  }
  return false;
}

void WindowDriver::settle() {
  EXPECT_TRUE(eventually([&] { return !shell_->saw_input() && !shell_->busy() && !workspace().engine().opening(); }));
  if (workspace().racing()) return;
  // Two commands are posted in turn, because the second runs only after the snapshot that follows the first has been
  // published.
  for (int i = 0; i < 2; ++i) {
    const auto reached = std::make_shared<std::atomic<bool>>(false);
    workspace().engine().post([reached](Session& /*session*/) { *reached = true; });
    EXPECT_TRUE(eventually([&] { return reached->load(); }));
  }
  EXPECT_TRUE(eventually([&] { return snapshot().running || workspace().up_to_date(); }));
}

glm::ivec2 WindowDriver::point_in(const std::string& landmark, glm::dvec2 share) const {
  const auto found = shell_->landmarks().find(landmark);
  if (found == shell_->landmarks().end()) throw std::runtime_error("the window shows no " + landmark);
  const glm::dvec2 corner = ui::to_glm(found->second.min);
  return corner + share * (ui::to_glm(found->second.max) - corner);
}

void WindowDriver::xdotool(std::vector<std::string> words) {
  send_input(std::move(words));
  settle();
}

// With no window manager, the window is at the screen's corner.
void WindowDriver::move_to(glm::ivec2 point) {
  xdotool({"mousemove", std::to_string(point.x), std::to_string(point.y)});
}

void WindowDriver::click(const std::string& landmark, glm::dvec2 share) {
  const glm::ivec2 point = point_in(landmark, share);
  send_input({"mousemove", std::to_string(point.x), std::to_string(point.y)});
  EXPECT_TRUE(eventually([&] { return !shell_->saw_input() && !shell_->busy(); }));
  xdotool({"click", "1"});
}

void WindowDriver::reveal(const std::string& landmark) {
  const int top = point_in("settings", {0, 0}).y;
  const int bottom = point_in("settings", {0, 1}).y;
  move_to({20, bottom - 5});
  constexpr int most_notches = 20;
  for (int i = 0; i < most_notches && point_in(landmark, {0, 1}).y > bottom; ++i) xdotool({"click", "5"});
  for (int i = 0; i < most_notches && point_in(landmark, {0, 0}).y < top; ++i) xdotool({"click", "4"});
}

void WindowDriver::finish_race() {
  for (const Stopwatch stopwatch; workspace().racing() && stopwatch.seconds() < 200; shell_->frame()) shell_->wait();
  EXPECT_FALSE(workspace().racing());
  settle();
}

void WindowDriver::drag(int button, glm::ivec2 from, glm::ivec2 to) {
  move_to(from);
  xdotool({"mousedown", std::to_string(button)});
  move_to(to);
  xdotool({"mouseup", std::to_string(button)});
}

void WindowDriver::press(const std::string& keys) { xdotool({"key", keys}); }

void WindowDriver::type(const std::string& text) {
  xdotool({"type", text});
  press("Return");
}

Image WindowDriver::look(const std::string& name) {
  Image image;
  shell_->frame(&image);
  const char* folder = std::getenv("WARPSCOPE_SCREENSHOTS");
  if (folder != nullptr && !name.empty()) {
    write_png(image, std::filesystem::path(folder) / (std::string(name_of(GetParam())) + "-" + name + ".png"));
  }
  return image;
}

Image WindowDriver::look_at(const std::string& landmark) {
  const Image whole = look();
  const glm::ivec2 corner = point_in(landmark, {0, 0});
  const glm::ivec2 size = point_in(landmark, {1, 1}) - corner;
  Image part(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) part.pixels[y * size.x + x] = whole.at(corner.x + x, corner.y + y);
  }
  return part;
}

std::string path_name(const ::testing::TestParamInfo<render::DisplayPath>& info) {
  if (info.param == render::DisplayPath::cpu) return "Cpu";
  return info.param == render::DisplayPath::interop ? "GpuInterop" : "GpuCopy";
}

}  // namespace warpscope::test
