#include "cli/frame_timing.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"
#include "core/statistics.hpp"

namespace warpscope::cli {
namespace {

// It reads the start time from /proc, so that it includes the loading of shared libraries, which comes before main().
double seconds_since_process_start() {
  constexpr int fields_before_start = 19;  // after the program's name, in proc_pid_stat(5)
  std::string line;
  std::getline(std::ifstream("/proc/self/stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 0; field < fields_before_start; ++field) fields >> skipped;
  double ticks = 0;
  fields >> ticks;
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec) -
         ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

double total(const Overheads& overheads) { return overheads.painting + overheads.comparing + overheads.interop; }

class FrameTimer {
 public:
  FrameTimer(ui::Shell& shell, render::Window& window) : shell_(shell), window_(window) {}

  // Notes when the first frame and the first picture show, and goes on until the first steps are done.
  void warm_up(Json& report) {
    constexpr std::int64_t warm_up_steps = 5;
    const auto finished = [&] { return snapshot().panes.front().step == snapshot().problem->last_step; };
    frame();
    report["first_frame_ms"] = std::round(1e3 * seconds_since_process_start());
    run_while([&] { return workspace().pictures_shown() == 0; });
    report["first_picture_ms"] = std::round(1e3 * seconds_since_process_start());
    run_while([&] {
      return !workspace().loaded() || (steps_done() < warm_up_steps && !finished() && !workspace().warps.open);
    });
  }

  void time_pictures(std::int64_t count, Json& report) {
    const std::int64_t first_picture = workspace().pictures_shown();
    const std::int64_t first_step = steps_done();
    const Overheads before = workspace().overheads();
    const Stopwatch stopwatch;
    const std::vector<double> frames = run_while([&] { return workspace().pictures_shown() < first_picture + count; });
    const double seconds = stopwatch.seconds();
    const auto pictures = static_cast<double>(workspace().pictures_shown() - first_picture);
    const auto ms_a_picture = [&](double Overheads::* part) {
      return 1e3 * (workspace().overheads().*part - before.*part) / std::max(pictures, 1.0);
    };
    report["pictures_per_second"] = pictures / seconds;
    report["steps_per_second"] = static_cast<double>(steps_done() - first_step) / seconds;
    report["median_frame_ms"] = 1e3 * median(frames);
    report["longest_frame_ms"] = 1e3 * quantile(frames, 1);
    report["painting_ms"] = ms_a_picture(&Overheads::painting);
    report["comparing_ms"] = ms_a_picture(&Overheads::comparing);
    report["interop_ms"] = ms_a_picture(&Overheads::interop);
    const gpu::Probe& probe = workspace().probe();
    report["gpu_bytes"] = probe.device ? probe.free_bytes - gpu::free_device_bytes() : 0;
  }

  // Posts each change as a slider would.
  void time_drag(const std::vector<Values>& changes, std::int64_t count, Json& report) {
    const std::int64_t first_picture = workspace().pictures_shown();
    const double before = total(workspace().overheads());
    const Stopwatch stopwatch;
    double longest = 0;
    for (std::int64_t done = 0; done < count && !window_.closing(); ++done) {
      workspace().engine().post_latest(
          "drag", [change = changes[done % changes.size()]](Session& session) { session.change(change); });
      longest = std::max(longest, frame());
    }
    const auto pictures = static_cast<double>(workspace().pictures_shown() - first_picture);
    report["drag_pictures_per_second"] = pictures / stopwatch.seconds();
    report["drag_overhead_ms"] = 1e3 * (total(workspace().overheads()) - before) / std::max(pictures, 1.0);
    report["longest_drag_frame_ms"] = 1e3 * longest;
  }

  // Chooses warps all over the picture, and then plays the replay of the one in the middle.
  void time_warps(std::int64_t count, Json& report) {
    const auto settle = [&] { run_while([&] { return workspace().awaits_warps() || !workspace().up_to_date(); }); };
    frame();
    settle();
    const Region items = snapshot().panes.front().decomposition.items;
    constexpr int choices = 9;
    std::vector<double> seconds;
    for (int choice = 1; choice <= choices; ++choice) {
      const Stopwatch stopwatch;
      workspace().choose_warp({items.x + items.width * choice / (choices + 1),
                               items.y + items.height * (choice * 4 % choices + 1) / (choices + 1)});
      frame();
      run_while([&] { return workspace().awaits_warps(); });
      seconds.push_back(stopwatch.seconds());
    }
    report["median_warp_choice_ms"] = 1e3 * median(seconds);
    report["longest_warp_choice_ms"] = 1e3 * quantile(seconds, 1);

    workspace().choose_warp({items.x + items.width / 2, items.y + items.height / 2});
    frame();
    settle();
    workspace().warps.playing = true;
    const std::vector<double> frames = run_while([&] { return count-- > 0; });
    workspace().warps.playing = false;
    report["median_frame_ms"] = 1e3 * median(frames);
    report["longest_frame_ms"] = 1e3 * quantile(frames, 1);
  }

  // The pictures are there once the first program has run, though a lesson's Thrust version may still be compiling.
  void time_programs(std::int64_t count, Json& report) {
    const ui::ProgramWorkspace& programs = shell_.programs();
    frame();
    report["first_frame_ms"] = std::round(1e3 * seconds_since_process_start());
    // A pane shows its array without waiting for the replay that tells who wrote each element.
    const auto lacks_picture = [](const auto& pane) { return pane->values.is_running(); };
    run_while(
        [&] { return programs.programs.front()->is_running() || std::ranges::any_of(programs.panes, lacks_picture); });
    report["first_picture_ms"] = std::round(1e3 * seconds_since_process_start());
    run_while([&] { return programs.busy(); });
    std::vector<double> frames(count);
    for (double& seconds : frames) {
      const Stopwatch stopwatch;
      shell_.frame();
      seconds = stopwatch.seconds();
    }
    report["median_frame_ms"] = 1e3 * median(frames);
    report["longest_frame_ms"] = 1e3 * quantile(frames, 1);
  }

  void time_race(Json& report) {
    workspace().start_race({});
    report["longest_race_frame_ms"] = 1e3 * quantile(run_while([&] { return workspace().racing(); }), 1);
  }

 private:
  [[nodiscard]] ui::Workspace& workspace() const { return shell_.workspace(); }
  [[nodiscard]] const Snapshot& snapshot() const { return workspace().snapshot(); }
  [[nodiscard]] std::int64_t steps_done() const {
    return snapshot().panes.front().step - snapshot().problem->first_step;
  }

  // Draws one frame. Returns the seconds from when it was due until it was shown, including any wait for a race's
  // timing sample.
  double frame() {
    shell_.wait();
    const Stopwatch stopwatch;
    shell_.frame();
    if (const auto& notice = workspace().notice; notice && notice->error) throw MachineError(notice->text);
    return stopwatch.seconds();
  }

  // Draws frames while the condition holds, and returns the seconds of each. If it drew none, it returns a single 0.
  std::vector<double> run_while(const std::function<bool()>& condition) {
    std::vector<double> seconds;
    while (condition() && !window_.closing() && !shell_.asleep()) seconds.push_back(frame());
    if (seconds.empty()) seconds.push_back(0);
    return seconds;
  }

  ui::Shell& shell_;
  render::Window& window_;
};

}  // namespace

Json time_frames(const Request& request, ui::Shell& shell, render::Window& window) {
  const std::int64_t count = request.frames.value_or(0);
  Json report{{"display_path", name_of(shell.display().path)}};
  FrameTimer timer(shell, window);
  if (shell.shows_programs()) {
    timer.time_programs(count, report);
    return report;
  }
  timer.warm_up(report);
  if (!shell.workspace().loaded()) return {};
  if (shell.workspace().warps.open) {
    timer.time_warps(count, report);
    return report;
  }
  timer.time_pictures(count, report);
  if (request.race) timer.time_race(report);
  if (!request.dragged.empty()) timer.time_drag(request.dragged, count, report);
  return report;
}

}  // namespace warpscope::cli
