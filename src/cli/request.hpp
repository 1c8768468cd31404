#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inspect/program.hpp"
#include "render/display_path.hpp"
#include "ui/files/documents.hpp"

namespace warpscope::cli {

enum class Command { help, window, run, export_program, verify, bench, check, inspect, doctor };

// A command line, parsed. What was not given is empty.
struct Request {
  Command command = Command::window;
  std::string help;
  WorkloadList workloads;            // all the workloads that the program has
  std::optional<std::size_t> named;  // the index of the workload that the command is for
  Values values;

  std::vector<std::string> implementations;
  std::vector<std::string> knobs;                // NAME=VALUE, or PANE:NAME=VALUE
  std::map<const Output*, std::string> outputs;  // the paths that a workload's command saves to
  std::string out;                               // the --out file of `bench`, `check` or `inspect`
  std::string exported;                          // --export
  std::string screenshot;
  std::string clip;
  bool json = false;
  bool sweep = false;
  bool resume = false;
  std::optional<int> gpu;  // --gpu

  std::vector<std::string> kernels;  // the files of the user's kernels, to check or to open
  std::string example;
  std::optional<double> time_limit;

  inspect::Program program;  // to inspect
  std::vector<std::string> program_arguments;
  std::vector<std::string> submissions;  // --each
  std::optional<bool> on_gpu;            // --on
  inspect::Limits limits;

  bool window_demanded = false;  // --window or --frames was given, so having no display is an error
  std::optional<render::DisplayPath> display_path;
  std::optional<Size> window_size;
  std::optional<std::int64_t> frames;
  bool race = false;            // --race: time a race after the frames
  std::vector<Values> dragged;  // --drag: the changes to make in turn after that
  Values shown;                 // --show: the window's settings
  Values look;                  // --look: the picture's settings
  std::string opened_file;      // the FILE of `warpscope FILE`
  ui::Document document;        // a scene or a report to open

  [[nodiscard]] const Workload& workload() const { return *workloads[named.value_or(0)]; }
  // The workload that the command names, or all of them if it names none.
  [[nodiscard]] std::vector<const Workload*> selected() const;
};

// Throws BadInput.
Request parse_arguments(const std::vector<std::string>& arguments, const WorkloadList& workloads);

// The GPU as --on and --display-path ask for it: the card, the simulator with these checks, or none. Throws
// MachineError if --on demands a card and there is none.
gpu::Probe requested_gpu(const Request& request, gpu::Simulation::Checks checks);

// The implementations that --impl names, with `auto` resolved. Throws MachineError if one cannot run the problem.
std::vector<const Implementation*> named_implementations(const Request& request, const Workload& workload,
                                                         const Problem& problem, const gpu::Probe& probe);

// Gives each implementation the --knob values that it has a knob for. Throws BadInput for a knob that none has.
std::vector<Candidate> with_knobs(const Request& request, const std::vector<const Implementation*>& implementations);

// What a window is to open on, with these implementations in its panes.
Scene requested_scene(const Request& request, const std::vector<const Implementation*>& implementations);

// Prints the problem's notes and warnings on stderr.
void announce(const Problem& problem);

// Says on stderr why a GPU that is there will not be used.
void warn_of_unusable_gpu(const gpu::Probe& probe);

}  // namespace warpscope::cli
