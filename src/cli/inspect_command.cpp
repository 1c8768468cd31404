#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/inspect_json.hpp"
#include "cli/inspect_text.hpp"
#include "cli/output_checks.hpp"
#include "cli/terminal.hpp"
#include "core/files/destination.hpp"
#include "core/files/output_name.hpp"
#include "core/text.hpp"
#include "inspect/inspect.hpp"
#include "inspect/marks.hpp"

namespace warpscope::cli {
namespace {

inspect::Options inspect_options(const Request& request) {
  inspect::Options options{.arguments = request.program_arguments,
                           .limits = request.limits,
                           .reads_input = request.submissions.empty() && fcntl(STDIN_FILENO, F_GETFD) >= 0};
  if (request.on_gpu == false) return options;
  const gpu::Probe probe = requested_gpu(request, {});
  options.card = probe.device;
  if (probe.device) {
    gpu::release_device();
    return options;
  }
  if (probe.present) tell_user(fmt::format("using the simulator, because {}; {}", probe.problem, probe.advice));
  return options;
}

// Shares a terminal between the program's two streams and the line of progress.
class Console {
 public:
  void print(std::ostream& stream, std::string_view text) {
    if (text.empty()) return;
    progress_.erase();
    stream << text << std::flush;
    (&stream == &std::cerr ? error_line_is_open_ : output_line_is_open_) = !text.ends_with('\n');
  }

  void show_progress(const std::string& activity, std::optional<double> share) {
    if (!output_line_is_open_ && !error_line_is_open_) progress_.show(share, one_line(activity));
  }

  // Leaves the cursor at the start of an empty line.
  void settle(std::ostream& out) {
    progress_.erase();
    if (error_line_is_open_) print(std::cerr, "\n");
    if (output_line_is_open_) print(out, "\n");
  }

  inspect::Observer observer() {
    const auto to_stderr = [this](std::string_view text) { print(std::cerr, text); };
    return {.on_progress = std::bind_front(&Console::show_progress, this),
            .on_compiler_log = to_stderr,
            .on_errors = to_stderr};
  }

 private:
  ProgressLine progress_;
  bool output_line_is_open_ = false;
  bool error_line_is_open_ = false;
};

ExitStatus inspect_one(const Request& request, std::ostream& out) {
  Console console;
  inspect::Observer observer = console.observer();
  if (!request.json) observer.on_output = [&](std::string_view text) { console.print(out, text); };
  const inspect::Report report = inspect::inspect_program(request.program, inspect_options(request), observer);
  console.settle(out);
  if (request.json) {
    write_json(out, report);
    out << '\n';
    for (const inspect::Note& note : report.unsupported)
      tell_user(one_line(
          fmt::format("{}{}{} is not simulated", note.place.name(), note.place.known() ? ": " : "", note.text)));
  } else if (report.verdict != inspect::Verdict::compile_error) {
    out << report_text(report, style_of_terminal());
  }
  return report.exit_status();
}

// A pattern such as *.cu also matches the harness.
std::vector<std::string> submissions_of(const Request& request) {
  std::vector<std::string> submissions = request.submissions;
  std::erase_if(submissions, [&](const std::string& submission) {
    return std::ranges::any_of(request.program.sources,
                               [&](const std::string& source) { return same_destination(source, submission); });
  });
  if (submissions.empty()) throw BadInput("--each needs a submission that is not the harness itself");
  return submissions;
}

void check_marks_name(const Request& request) {
  require_format(request.out, {".csv"}, "a table of marks");
  std::vector<std::filesystem::path> inputs;
  for (const auto* names : {&request.program.sources, &request.submissions, &request.program_arguments})
    inputs.insert(inputs.end(), names->begin(), names->end());
  require_safe_outputs(request, inputs);
}

ExitStatus inspect_many(const Request& request, std::ostream& out) {
  const std::vector<std::string> submissions = submissions_of(request);
  if (!request.out.empty()) check_marks_name(request);
  std::optional<inspect::MarksFile> marks;
  if (!request.out.empty() || !request.json) marks.emplace(request.out.empty() ? "-" : request.out);
  const bool marks_are_output = marks && (request.out.empty() || same_destination(request.out, "-"));
  std::size_t name_columns = 0;
  for (const std::string& submission : submissions) name_columns = std::max(name_columns, columns_of(submission));

  Console console;
  ExitStatus status = ExitStatus::done;
  const char* separator = "{\"results\": [\n";
  const auto record = [&](const std::string& submission, const inspect::Report& report) {
    console.settle(out);
    status = std::max(status, report.exit_status());
    if (marks) marks->add(submission, report);
    if (request.json) {
      write_json(out << std::exchange(separator, ",\n"), report, submission);
    } else if (!marks_are_output) {
      console.print(out, mark_text(submission, name_columns, report, style_of_terminal()));
    }
  };
  inspect::inspect_each(request.program, submissions, inspect_options(request), record, console.observer());
  if (request.json) out << "\n]}\n";
  return status;
}

}  // namespace

ExitStatus inspect_command(const Request& request, std::ostream& out) {
  if (request.program.sources.empty()) {
    throw BadInput(request.submissions.empty()
                       ? "inspect needs a program, as in: warpscope inspect add.cu"
                       : "name the harness first, as in: warpscope inspect harness.cu --each *.cu");
  }
  if (!request.submissions.empty()) return inspect_many(request, out);
  if (!request.out.empty()) throw BadInput("--out needs --each; for one program, save what --json prints");
  return inspect_one(request, out);
}

}  // namespace warpscope::cli
