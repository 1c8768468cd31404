// The grammar of the command line. A workload's own flags come from its parameters.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "cli/output_checks.hpp"
#include "cli/request.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/scene/document.hpp"
#include "engine/spread/spread_job.hpp"
#include "program/source/lessons.hpp"
#include "ui/files/kernel_files.hpp"

namespace warpscope::cli {
namespace {

using Role = Parameter::Role;
using Handler = std::function<void(const std::string&)>;

// Adds a flag whose text goes to `handler`. CLI11 converts no value itself, so that all error messages have one style.
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& type, const std::string& help,
                       const Handler& handler) {
  return command.add_option_function<std::string>(flag, handler, help)->type_name(type);
}

void add_path(CLI::App& command, const std::string& flag, const std::string& type, const std::string& help,
              std::string& path) {
  add_value(command, flag, type, help, [&path, flag](const std::string& text) {
    if (text.empty()) throw BadInput(flag + " needs a file's name");
    path = text;
  });
}

std::string type_name(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::to_string(fmt::join(parameter.choices, "|"));
  if (std::holds_alternative<Size>(parameter.initial)) return "WxH";
  if (std::holds_alternative<std::string>(parameter.initial)) return parameter.role == Role::input ? "FILE" : "TEXT";
  return std::holds_alternative<double>(parameter.initial) ? "NUMBER" : "N";
}

void add_parameters(CLI::App& command, const Workload& workload, Request& request) {
  for (const Parameter& parameter : workload.about().parameters) {
    if (parameter.role == Role::format) {
      command.add_flag_callback(
          "--" + parameter.name, [&] { request.values.set(parameter.name, "on"); }, parameter.help);
      continue;
    }
    const bool positional = parameter.role == Role::input;
    const std::string initial = to_text(parameter.initial);
    const bool has_default = !positional && parameter.role != Role::length && !initial.empty();
    const std::string help = parameter.help + (has_default ? fmt::format(" [{}]", initial) : "");
    // CLI11's own joining would also cut each text at the separator, and take the next word in place of an empty one.
    const bool appends = parameter.separator != 0 && !positional;
    const auto set = [&parameter, &request, appends](const std::string& text) {
      const bool follows = appends && request.values.has(parameter.name);
      request.values.set(
          parameter.name,
          parameter.parse(follows ? request.values.text(parameter.name) + parameter.separator + text : text));
    };
    CLI::Option* option =
        add_value(command, (positional ? "" : "--") + parameter.name, type_name(parameter), help, set);
    if (appends) option->trigger_on_parse();
    if (parameter.separator != 0 && positional) option->join(parameter.separator)->allow_extra_args();
  }
}

void add_common_flags(CLI::App& command, Request& request) {
  const Parameter gpu{.name = "gpu", .initial = std::int64_t{}, .max = 1023};
  add_value(command, "--gpu", "N", "Use this GPU, numbered from 0 as in nvidia-smi",
            [&request, gpu](const std::string& text) {
              request.gpu = static_cast<int>(std::get<std::int64_t>(gpu.parse(text)));
            });
  command.add_flag_callback(
      "--json", [&request] { request.json = true; }, "Print one JSON object on stdout, and nothing else");
}

void add_on(CLI::App& command, Request& request, const std::string& help) {
  add_value(command, "--on", "gpu|simulator", help, [&request](const std::string& text) {
    if (text != "gpu" && text != "simulator") throw BadInput("--on takes gpu or simulator, not " + quote(text));
    request.on_gpu = text == "gpu";
  });
}

void add_implementations(CLI::App& command, Request& request, const std::string& help, const Workload* workload) {
  std::string names;
  if (workload != nullptr) {
    for (const Implementation& implementation : workload->about().implementations)
      names += (names.empty() ? ": " : ", ") + implementation.name;
  }
  add_value(command, "--impl", "NAME", help + names,
            [&request](const std::string& text) { request.implementations = CLI::detail::split(text, ','); });
}

void add_knobs(CLI::App& command, Request& request) {
  add_value(command, "--knob", "NAME=VALUE",
            "Set a launch knob, such as depth=8, or 2:depth=8 for the second pane; may be repeated",
            [&request](const std::string& text) { request.knobs.push_back(text); })
      ->trigger_on_parse();
}

void add_window_options(CLI::App& command, Request& request) {
  const Parameter size{.name = "window-size", .initial = Size{1920, 1080}, .min = 200, .max = 16384};
  const Parameter frames{.name = "frames", .initial = std::int64_t{}, .min = 1, .max = 1'000'000};
  add_value(command, "--display-path", "interop|copy|cpu", "Force how pictures reach the window",
            [&request](const std::string& text) { request.display_path = render::parse_display_path(text); });
  add_value(command, "--window-size", "WxH", "The window's size in pixels",
            [&request, size](const std::string& text) { request.window_size = std::get<Size>(size.parse(text)); });
  add_value(command, "--frames", "N", "Close the window after N pictures, and report the frame rate",
            [&request, frames](const std::string& text) {
              request.frames = std::get<std::int64_t>(frames.parse(text));
              request.window_demanded = true;
            });
  command.add_flag_callback(
      "--race", [&request] { request.race = true; }, "After --frames, run a race and report its longest frame");
  add_path(command, "--screenshot", "F.png", "Save the painted result, or the window as it closes", request.screenshot);
  add_path(command, "--clip", "F.png", "Save each of the window's pictures, as F-00001.png and on", request.clip);
  add_common_flags(command, request);
}

void add_scene_options(CLI::App& command, const Workload& workload, Request& request) {
  const auto add = [&](const char* flag, const char* kind, const std::vector<Parameter>& parameters, Values& values) {
    std::vector<std::string> names(parameters.size());
    std::ranges::transform(parameters, names.begin(), &Parameter::name);
    add_value(command, flag, "NAME=VALUE",
              fmt::format("A {}, with --window; may be repeated: {}", kind, fmt::join(names, ", ")),
              [&parameters, &values, kind](const std::string& text) { parse_setting(text, parameters, kind, values); })
        ->trigger_on_parse();
  };
  add_value(command, "--drag", "NAME=VALUE",
            "After --frames, make these changes in turn for as many frames, and report the longest; may be repeated",
            [&workload, &request](const std::string& text) {
              parse_setting(text, workload.about().parameters, "parameter", request.dragged.emplace_back());
            })
      ->trigger_on_parse();
  add("--show", "window setting", window_parameters(), request.shown);
  if (!workload.about().look.empty()) add("--look", "setting of the picture", workload.about().look, request.look);
}

CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& summary, Request& request,
                      Command command, std::optional<std::size_t> workload = {}) {
  CLI::App& added = *parent.add_subcommand(name, summary);
  added.require_subcommand(0, 1);
  added.preparse_callback([&request, command, workload](std::size_t /*remaining*/) {
    request.command = command;
    request.named = workload;
  });
  return added;
}

void add_workload_commands(CLI::App& app, Request& request) {
  for (std::size_t index = 0; index < request.workloads.size(); ++index) {
    const Workload& workload = *request.workloads[index];
    CLI::App& command = add_command(app, workload.about().name, workload.about().summary, request, Command::run, index);
    add_parameters(command, workload, request);
    for (const Output& output : workload.about().outputs)
      add_path(command, "--" + output.flag, "F", output.help, request.outputs[&output]);
    if (dynamic_cast<const Spreadable*>(&workload) != nullptr) {
      command.add_flag_callback(
          "--resume", [&request] { request.resume = true; }, "Go on from the checkpoint of a job that was cut short");
    }
    add_implementations(command, request, "The implementation [auto], or with --window up to four, with commas",
                        &workload);
    add_knobs(command, request);
    add_on(command, request, "Where a GPU implementation runs. The simulator gives counts, and no time [gpu]");
    add_path(command, "--export", "F.cu", "Write the teaching kernel of --impl as a whole program, and run nothing",
             request.exported);
    command.add_flag_callback(
        "--window", [&request] { request.window_demanded = true; }, "Open this setup in the window");
    add_value(command, "--kernel", "F.cu", "With --window, run your own kernel in the last pane",
              [&request](const std::string& text) { request.kernels = {text}; });
    add_window_options(command, request);
    add_scene_options(command, workload, request);
  }
}

// `verify` and `bench` take their flags before or after the workload's name.
void add_checking_commands(CLI::App& app, Request& request) {
  const auto add_flags = [&](CLI::App& command, Command kind, const Workload* workload) {
    add_implementations(command, request, "Only these implementations, with commas", workload);
    add_common_flags(command, request);
    if (kind != Command::bench) {
      add_on(command, request, "Where the GPU implementations run. The simulator also checks every access [gpu]");
      return;
    }
    add_knobs(command, request);
    add_path(command, "--out", "F", "Save the results as .json, .csv or .md", request.out);
    command.add_flag_callback(
        "--sweep", [&request] { request.sweep = true; }, "Also sweep the problem's size and the launch knobs");
    if (workload != nullptr) add_parameters(command, *workload, request);
  };
  const auto add = [&](const char* name, const char* summary, Command kind) {
    CLI::App& command = add_command(app, name, summary, request, kind);
    add_flags(command, kind, nullptr);
    for (std::size_t index = 0; index < request.workloads.size(); ++index) {
      const Workload& workload = *request.workloads[index];
      add_flags(add_command(command, workload.about().name, "Only " + workload.about().title, request, kind, index),
                kind, &workload);
    }
  };
  add("verify", "Check every implementation against reference, at awkward sizes", Command::verify);
  add("bench", "Verify the implementations, and then time them", Command::bench);
}

void add_check_options(CLI::App& command, Request& request) {
  const Parameter limit{.name = "time-limit", .initial = 0.0, .min = 1, .max = 3600};
  command.add_option("kernels", request.kernels, "Files, or builtin:NAME. Several give a CSV row each")
      ->type_name("F.cu");
  add_on(command, request, "Where to run it after the simulator has checked it [gpu, if one works]");
  add_value(command, "--time-limit", "SECONDS",
            "Stop a launch that takes longer [5; 1.5 on a card that drives a screen; 20 with no GPU]",
            [&request, limit](const std::string& text) { request.time_limit = std::get<double>(limit.parse(text)); });
  add_path(command, "--out", "F.csv", "Save a row for each file", request.out);
  add_common_flags(command, request);
}

void add_check_command(CLI::App& app, Request& request) {
  CLI::App& check =
      add_command(app, "check", "Check your own kernel, say what is wrong, and time it", request, Command::check);
  check.footer("With no workload, the name of each file's kernel says which it is for.");
  add_check_options(check, request);
  for (std::size_t index = 0; index < request.workloads.size(); ++index) {
    const Workload::Description& about = request.workloads[index]->about();
    CLI::App& command = add_command(check, about.name, "A kernel for " + about.title, request, Command::check, index);
    add_check_options(command, request);
    add_path(command, "--example", "NAME", "Print a kernel that comes with the program, such as starter",
             request.example);
  }
}

// "512M", "16G" or "1.5GiB". A bare number could mean either.
std::int64_t parse_memory_limit(const std::string& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string unit = lower_case(trim(text.substr(digits)));
  double mebibytes = parse_real(text.substr(0, digits)).value_or(0);
  const auto is = [&](const std::string& letter) {
    return unit == letter || unit == letter + "b" || unit == letter + "ib";
  };
  if (!is("m")) mebibytes *= is("g") ? 1024 : 0;
  if (mebibytes < 16 || mebibytes > 0x1p24)
    throw BadInput(fmt::format("memory-limit cannot be {}; give 16M or more, with its unit, as in 16G", quote(text)));
  return static_cast<std::int64_t>(mebibytes * 0x1p20);
}

void add_inspect_command(CLI::App& app, Request& request) {
  const Parameter seconds{.name = "time-limit", .initial = 0.0, .min = 1, .max = 1'000'000};
  CLI::App& command = add_command(app, "inspect", "Run any CUDA program, and say on which line it is wrong or slow",
                                  request, Command::inspect);
  command.footer("The program's own arguments go after --, as in: warpscope inspect add.cu -- 1000");
  command
      .add_option("sources", request.program.sources,
                  "The program's .cu, .cpp and .c files, or a lesson such as builtin:transpose")
      ->type_name("FILE");
  const auto add_repeated = [&](const char* flag, const char* type, const char* help, std::vector<std::string>& all) {
    add_value(command, flag, type, help, [&all](const std::string& text) { all.push_back(text); })->trigger_on_parse();
  };
  add_repeated("-I", "DIR", "Look for headers there; may be repeated", request.program.include_folders);
  add_repeated("-D", "NAME=VALUE", "Define a macro; may be repeated", request.program.definitions);
  add_value(command, "--std", "c++17|c++20", "The language standard [c++17]", [&request](const std::string& text) {
    if (text != "c++17" && text != "c++20") throw BadInput("--std takes c++17 or c++20, not " + quote(text));
    request.program.standard = text;
  });
  add_on(command, request, "Where to run it [gpu, if one works]");
  add_value(
      command, "--time-limit", "SECONDS", fmt::format("Stop a run that takes longer [{}]", request.limits.seconds),
      [&request, seconds](const std::string& text) { request.limits.seconds = std::get<double>(seconds.parse(text)); });
  add_value(command, "--memory-limit", "SIZE",
            fmt::format("Stop a run that takes more memory [{}G]", request.limits.memory_bytes >> 30),
            [&request](const std::string& text) { request.limits.memory_bytes = parse_memory_limit(text); });
  command.add_option("--each", request.submissions, "Build the program with each of these submissions in turn")
      ->type_name("F.cu");
  add_path(command, "--out", "F.csv", "With --each, save a row for each submission", request.out);
  command.add_flag_callback(
      "--window", [&request] { request.window_demanded = true; }, "Open it in the window's Program tab");
  add_window_options(command, request);
}

// After `inspect`, all that follows -- is the inspected program's. Returns the words that are ours.
std::vector<std::string> take_program_arguments(const std::vector<std::string>& arguments, Request& request) {
  const auto command = std::ranges::find_if(arguments, [](const std::string& word) { return !word.starts_with('-'); });
  const auto dashes = std::find(command, arguments.end(), "--");
  if (dashes == arguments.end() || *command != "inspect") return arguments;
  request.program_arguments.assign(dashes + 1, arguments.end());
  return {arguments.begin(), dashes};
}

void open_in_window(Request& request, const std::string& file) {
  if (request.command != Command::window)
    throw BadInput(fmt::format("{} was not expected; see warpscope --help", quote(file)));
  std::error_code unreadable;
  if (!std::filesystem::exists(file, unreadable)) {
    throw BadInput(fmt::format("{} is not a command or a file; see warpscope --help", quote(file)));
  }
  request.opened_file = file;
  if (names_document(file)) {
    request.document = ui::open_document(file, request.workloads);
    request.named = request.document.workload;
    if (request.document.scene) request.values = request.document.scene->settings;
    return;
  }
  if (ui::names_kernel(file) && ui::holds_program(file)) {
    request.program.sources = {file};
    return;
  }
  if (ui::names_kernel(file)) {
    request.named = ui::kernel_owner(request.workloads, file, 0);
    request.kernels = {file};
    return;
  }
  request.named = reader_of(request.workloads, file);
  request.values = request.workload().values_to_open(file);
}

void check_timing_flags(const Request& request) {
  if (!request.frames && (request.race || !request.dragged.empty())) throw BadInput("--race and --drag need --frames");
  if (request.race && (!request.program.sources.empty() || request.document.programs))
    throw BadInput("--race is for a workload; race a program's launches in the window");
}

void check_export(Request& request) {
  if (request.exported.empty()) return;
  const bool runs = request.command != Command::run || !request.outputs.empty() || !request.screenshot.empty() ||
                    request.json || request.on_gpu || !request.values.entries().empty() || !request.knobs.empty();
  if (runs) throw BadInput("--export runs nothing, and goes only with --impl");
  request.command = Command::export_program;
}

void check_inspection(Request& request) {
  if (request.command != Command::inspect) return;
  request.program = program::with_lesson_texts(request.program);
  if (!request.window_demanded) {
    if (request.window_size || request.display_path || !request.screenshot.empty() || !request.clip.empty())
      throw BadInput("--window-size, --display-path, --screenshot and --clip need --window");
    return;
  }
  if (!request.submissions.empty() || !request.out.empty()) throw BadInput("--each and --out do not go with --window");
  if (!request.program.sources.empty()) request.command = Command::window;
}

void refuse_window_flags(const Request& request) {
  if (request.implementations.size() > 1) throw BadInput("--impl takes one name here; several need --window, or bench");
  if (request.window_size) throw BadInput("--window-size needs --window");
  if (!request.clip.empty()) throw BadInput("--clip needs --window or --frames");
  if (!request.shown.entries().empty() || !request.look.entries().empty())
    throw BadInput("--show and --look need --window");
}

// Refuses the bad combinations of flags that show before any file is read or the GPU is started.
void check_combination(Request& request) {
  check_timing_flags(request);
  if (request.command == Command::run && request.window_demanded) request.command = Command::window;
  std::erase_if(request.outputs, [](const auto& output) { return output.second.empty(); });
  if (request.command == Command::window && !request.outputs.empty()) {
    throw BadInput(fmt::format("--{} does not go with --window; save from the window with Ctrl+S",
                               request.outputs.begin()->first->flag));
  }
  if (request.resume && request.command != Command::run) throw BadInput("--resume does not go with --window");
  if (request.gpu && request.on_gpu == false) throw BadInput("--gpu does not go with --on simulator");
  if (request.command == Command::run) refuse_window_flags(request);
  if (!request.screenshot.empty() && !lower_case(request.screenshot).ends_with(".png")) {
    throw BadInput(request.screenshot + ": a screenshot is a PNG file; end the name in .png");
  }
  for (const Workload* workload : request.selected()) {
    for (const std::string& name : request.implementations) {
      if (name != "auto") static_cast<void>(workload->implementation(name));
    }
  }
}

}  // namespace

Request parse_arguments(const std::vector<std::string>& arguments, const WorkloadList& workloads) {
  Request request{.workloads = workloads};
  CLI::App app("Warpscope runs one computation with several CUDA implementations, side by side.", "warpscope");
  app.set_version_flag("--version", "Warpscope " WARPSCOPE_VERSION);
  app.require_subcommand(0, 1);
  std::string file;
  add_path(app, "file", "FILE", "Open this file in the window", file);
  add_window_options(app, request);
  add_workload_commands(app, request);
  add_checking_commands(app, request);
  add_check_command(app, request);
  add_inspect_command(app, request);
  add_common_flags(add_command(app, "doctor", "Check the GPU, the driver and the display", request, Command::doctor),
                   request);

  const std::vector<std::string> ours = take_program_arguments(arguments, request);
  try {
    app.parse(std::vector(ours.rbegin(), ours.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.command = Command::help, .help = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.command = Command::help, .help = std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{}; see warpscope --help", error.what()));
  }
  if (!file.empty()) open_in_window(request, file);
  check_inspection(request);
  check_combination(request);
  check_export(request);
  require_distinct_outputs(request);
  if (request.command == Command::run && !request.kernels.empty())
    throw BadInput("--kernel needs --window; `warpscope check` runs one without");
  return request;
}

}  // namespace warpscope::cli
