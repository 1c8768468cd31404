#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <future>
#include <nlohmann/json.hpp>
#include <ostream>
#include <thread>

#include "cli/commands.hpp"
#include "cli/frame_timing.hpp"
#include "cli/output_checks.hpp"
#include "cli/terminal.hpp"
#include "cli/workload_uis.hpp"
#include "core/end_signals.hpp"
#include "core/files/file_name.hpp"
#include "core/gpu_choice.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/run/verify.hpp"
#include "engine/scene/scene_input.hpp"
#include "inspect/user_files.hpp"
#include "render/drawing_gpu.hpp"
#include "render/x_server_watch.hpp"
#include "ui/shell/shell.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::cli {
namespace {

ui::Startup plan_startup(const Request& request, const gpu::Probe& probe) {
  const Workload& workload = request.workload();
  if (request.implementations.size() > most_panes) throw BadInput("--impl names more than the four panes");
  const auto is_on_host = [&](const std::string& name) {
    return name == "auto" || workload.implementation(name).where == Where::host;
  };
  const bool all_on_host = !request.implementations.empty() && std::ranges::all_of(request.implementations, is_on_host);
  const Values values =
      request.values.entries().empty() ? presets_for(workload, probe, !all_on_host).front().values : request.values;
  std::optional<Scene> opened = request.document.scene;
  if (opened) opened->settings = values;
  ui::Startup startup{request.named.value_or(0), opened ? prepare_scene(*opened) : workload.prepare(values, {})};
  static_cast<void>(fastest(workload, *startup.problem, probe));  // throws if nothing can run
  auto named = named_implementations(request, workload, *startup.problem, probe);
  if (named.empty() && request.on_gpu == false) {
    for (const char* name : {"global", "shared", "thrust"}) named.push_back(&workload.implementation(name));
    std::erase_if(named, [&](const Implementation* each) { return !refusal(*each, *startup.problem, probe).empty(); });
  }
  startup.scene = opened ? *opened : requested_scene(request, named);
  if (!request.kernels.empty()) {
    startup.kernel = request.kernels.front();
    if (const auto* contract = user_code::contract_of(workload))
      user_code::read_source(*contract, startup.kernel);  // or throws
  }
  if (!request.program.sources.empty()) {
    inspect::require_readable(request.program);
    startup.program = {request.program,
                       {.arguments = request.program_arguments, .card = probe.device, .limits = request.limits}};
  }
  startup.programs = request.document.programs;
  startup.report = request.document.report;
  startup.report_name = request.document.name;
  return startup;
}

// The fallback when there is no display: it races the implementations as `bench` does, and saves a picture.
ExitStatus race_in_terminal(const Request& request, const ui::Startup& startup, const gpu::Probe& probe,
                            std::ostream& out) {
  constexpr std::int64_t steps_to_take_shape = 200;
  Request bench = request;
  bench.named = startup.workload;
  const ExitStatus status = bench_command(bench, out);

  const Workload& workload = request.workload();
  const Problem& problem = *startup.problem;
  Context context(probe);
  Runner runner(workload, {&fastest(workload, problem, probe)}, startup.problem, context);
  runner.rewind();
  runner.advance_to(problem.last_step.value_or(problem.first_step + steps_to_take_shape));
  const std::string path = request.screenshot.empty()
                               ? unused_name("warpscope-" + workload.about().name, ".png").string()
                               : request.screenshot;
  write_png(runner.picture(), path);
  tell_user(
      fmt::format("saved a picture of {} {} as {}", workload.about().step_name, format_count(runner.step()), path));
  return status;
}

void finish_clip(ui::FrameWriter& writer) {
  if (writer.recording()) tell_user(one_line(writer.stop_clip().text));
  for (; writer.writing(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    if (const auto notice = writer.poll(); notice && notice->error) throw MachineError(notice->text);
  }
}

void show_frames(const Request& request, ui::Shell& shell, render::Window& window, std::ostream& out) {
  if (!request.clip.empty()) shell.frame_writer().start_clip(request.clip);
  if (request.frames) {
    const Json report = time_frames(request, shell, window);
    if (!report.is_null()) out << (request.json ? format_json(report) : summarise(report) + '\n');
  } else {
    while (!window.closing()) {
      shell.wait();
      shell.frame();
    }
  }
  finish_clip(shell.frame_writer());
  shell.finish();
  if (!request.screenshot.empty()) {
    Image image;
    shell.frame(&image);
    write_png(image, request.screenshot);
  }
}

void run_window(const Request& request, ui::Shell& shell, render::Window& window, EndSignals& signals,
                std::ostream& out) {
  const EndSignals::Hold hold(signals, render::Window::wake);
  try {
    show_frames(request, shell, window, out);
  } catch (const ui::Interrupted&) {
    shell.rescue(ui::Shell::Rescue::unsaved_tabs);
  }
}

// Saves what it can after the display is lost, and exits. The message goes in the title bar, which still works because
// the desktop draws it. If `interactive`, it first waits for the user to close the window.
[[noreturn]] void abandon_window(ui::Shell& shell, render::Window& window, bool interactive) {
  const bool kept = shell.rescue();
  window.set_title(fmt::format("The graphics driver has stopped drawing. Start again{} - Warpscope",
                               kept ? "; your scenes are under File > Open recent" : ""));
  while (interactive && !window.closing()) window.wait_for_event();
  // A driver in this state can hang as its resources are released.
  std::fflush(nullptr);
  std::_Exit(static_cast<int>(ExitStatus::machine));
}

}  // namespace

ExitStatus window_command(const Request& request, std::ostream& out) {
  EndSignals signals;
  // CUDA and OpenGL each take tenths of a second to start, so they start in parallel. The window stays hidden until the
  // input has been read, so that bad input shows none. Among several GPUs, CUDA waits to take the one that draws.
  const std::vector<std::string> gpus = usable_gpus();
  gpu::Probe probe;
  auto planning = std::async(gpus.size() > 1 ? std::launch::deferred : std::launch::async, [&] {
    probe = requested_gpu(request, gpu::Simulation::Checks::quick);
    if (!probe.device && !probe.simulation) probe = gpu::with_simulator(probe, gpu::Simulation::Checks::quick);
    return plan_startup(request, probe);
  });
  std::optional<render::Window> window;
  std::string no_window;
  try {
    render::Window::Options options{.visible = false};
    if (request.window_size) options.size = glm::ivec2(request.window_size->width, request.window_size->height);
    window.emplace(options);
  } catch (const render::NoWindow& error) {
    no_window = describe(error);
  }
  if (window && gpus.size() > 1 && std::ranges::count(gpus, render::drawing_gpu()) > 0)
    use_only_gpu(render::drawing_gpu());
  const ui::Startup startup = planning.get();
  require_safe_outputs(request, startup.problem->input_files);
  if (!window) {
    if (request.document.report || request.document.scene || request.document.programs)
      throw MachineError(no_window + "; a scene or a report opens only in the window");
    if (!request.kernels.empty()) throw MachineError(no_window + "; `warpscope check` runs a kernel without one");
    if (startup.program && !request.window_demanded)
      throw MachineError(no_window + "; run a whole program without one by: warpscope inspect " + request.opened_file);
    if (request.window_demanded) throw MachineError(no_window + "; leave out --window to run without one");
    tell_user(no_window + "; racing the implementations here instead");
    probe.simulation.reset();  // it has no times to race with
    return race_in_terminal(request, probe.device ? startup : plan_startup(request, probe), probe, out);
  }
  window->show();

  ui::Shell shell(*window, request.workloads, make_workload_ui, probe,
                  render::choose_display(probe, request.display_path), startup);
  warn_of_unusable_gpu(probe);
  if (!startup.scene.notice.empty()) tell_user(startup.scene.notice);
  const render::XServerWatch x_server([&shell] {
    shell.rescue(ui::Shell::Rescue::unsaved_tabs);
    tell_user("the X server has gone, or has closed the window");
  });
  try {
    run_window(request, shell, *window, signals, out);
  } catch (const render::DisplayLost& error) {
    tell_user(describe(error));
    abandon_window(shell, *window, !request.frames);
  }
  return ExitStatus::done;
}

}  // namespace warpscope::cli
