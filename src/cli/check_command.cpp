#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/output_checks.hpp"
#include "cli/terminal.hpp"
#include "core/files/csv.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "engine/data/context.hpp"
#include "user_code/check/checker.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::cli {
namespace {

// One file with a user's kernel, and the results of compiling and checking it.
struct CheckedFile {
  std::string file;
  user_code::Build build;
  user_code::CheckResult check_result;
  // If the kernel could not be checked, these give the exit status and the reason.
  ExitStatus obstacle = ExitStatus::done;
  std::string reason;

  [[nodiscard]] bool judged() const { return obstacle == ExitStatus::done; }
  [[nodiscard]] bool wrong() const { return judged() && !check_result.passed(); }
  [[nodiscard]] ExitStatus status() const { return wrong() ? ExitStatus::difference : obstacle; }

  [[nodiscard]] std::string verdict() const {
    if (obstacle == ExitStatus::machine) return "not-run";
    if (obstacle == ExitStatus::bad_input) return build.messages.empty() ? "unreadable" : "compile-error";
    if (check_result.passed()) return "passed";
    const std::optional<user_code::Fault>& fault = check_result.trials.back().fault;
    if (!fault || fault->kind == user_code::Fault::Kind::refused) return "wrong";
    return fault->kind == user_code::Fault::Kind::crashed ? "crashed" : "timed-out";
  }

  // Runs `action` unless an earlier one failed. An error is recorded and not thrown, so that the other files are still
  // checked.
  void attempt(const std::function<void()>& action) {
    try {
      if (judged()) action();
    } catch (const std::exception& error) {
      obstacle = exit_status_of(error);
      reason = obstacle == ExitStatus::machine ? one_line(file) + ": " + describe(error) : describe(error);
    }
  }
};

void compile_all(std::vector<CheckedFile>& checked_files, const user_code::Contract& contract,
                 const gpu::Probe& probe) {
  parallel_ranges(std::ssize(checked_files), 1, [&](std::int64_t begin, std::int64_t end) {
    for (CheckedFile& each : std::span(checked_files).subspan(begin, end - begin)) {
      each.attempt([&] {
        each.build = user_code::build(contract, user_code::read_source(contract, each.file), probe);
        if (each.build.failed()) throw BadInput(each.build.messages.front().spell_out(each.file));
        if (!probe.device) throw MachineError("it compiles, but could not be run, because " + probe.problem);
      });
    }
  });
}

// Each file gets a new worker process, so that one kernel's crash cannot affect the result of another.
void judge(CheckedFile& checked, user_code::Checker& checker, double time_limit) {
  user_code::Worker worker;
  worker.wait_until_ready();
  try {
    worker.load(checked.build.binary, time_limit);
  } catch (const user_code::Fault& fault) {
    checked.check_result = {{{.name = "loading", .fault = fault}}, {{"crash", user_code::explain_fault(fault)}}};
    return;
  }
  checked.check_result = checker.check(worker);
  if (checked.check_result.passed()) checker.time(worker, checked.check_result);
}

void judge_all(std::vector<CheckedFile>& checked_files, const user_code::Contract& contract, double time_limit) {
  user_code::Checker checker(contract);
  ProgressLine progress;
  for (double done = 0; CheckedFile& checked : checked_files) {
    progress.update(done++ / static_cast<double>(checked_files.size()), one_line(checked.file));
    checked.attempt([&] { judge(checked, checker, time_limit); });
  }
}

Json result_json(const CheckedFile& checked) {
  const user_code::CheckResult& check_result = checked.check_result;
  Json json{{"file", checked.file},      {"verdict", checked.verdict()}, {"note", checked.reason},
            {"messages", Json::array()}, {"findings", Json::array()},    {"cases", check_result.trials.size()}};
  for (const char* key : {"failing_size", "first_wrong", "timed_size", "median_ms", "spread", "throughput"}) json[key];
  json["printed"] = check_result.printed();
  for (const user_code::Message& message : checked.build.messages) {
    json["messages"].push_back(
        {{"line", message.line}, {"severity", message.error ? "error" : "warning"}, {"text", message.text}});
  }
  for (const user_code::Finding& finding : check_result.findings) {
    json["findings"].push_back(
        {{"code", finding.code}, {"text", finding.text}, {"size", check_result.trials[finding.trial].name}});
  }
  if (checked.wrong()) {
    json["failing_size"] = check_result.failure().name;
    if (const auto& wrong = check_result.failure().first_wrong) {
      json["first_wrong"] = {
          {"array", wrong->array}, {"at", wrong->at}, {"found", wrong->found}, {"expected", wrong->expected}};
    }
  }
  if (const auto& timing = check_result.timing) {
    json.update({{"timed_size", timing->size},
                 {"median_ms", 1e3 * timing->median_seconds},
                 {"spread", timing->spread},
                 {"throughput", timing->items_per_second}});
  }
  return json;
}

std::string result_row(const CheckedFile& checked) {
  const user_code::CheckResult& check_result = checked.check_result;
  std::array<std::string, 9> cells{csv_text(checked.file), checked.verdict()};
  cells[8] = csv_text(checked.wrong() ? check_result.findings.front().text : checked.reason);
  if (checked.wrong()) {
    cells[2] = check_result.findings.front().code;
    cells[3] = csv_text(check_result.failure().name);
    if (const auto& wrong = check_result.failure().first_wrong) {
      // A plain number is written as it is. csv_text() would take a negative one for a formula, and add an apostrophe.
      const auto number = [](const std::string& text) { return parse_real(text) ? text : csv_text(text); };
      cells[4] = csv_text(wrong->place());
      cells[5] = number(wrong->found);
      cells[6] = number(wrong->expected);
    }
  }
  if (check_result.timing) cells[7] = fmt::format("{:.6g}", 1e3 * check_result.timing->median_seconds);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string result_table(const std::vector<CheckedFile>& checked_files) {
  std::string table = "file,verdict,diagnosis,failing_size,first_wrong,found,expected,median_ms,note\n";
  for (const CheckedFile& checked : checked_files) table += result_row(checked);
  return table;
}

std::string first_lines(std::string_view text) {
  constexpr int most_lines = 20;
  std::string lines;
  for (int count = 0; count < most_lines && !text.empty(); ++count) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    lines += "    " + one_line(line.substr(0, 200)) + '\n';
  }
  return text.empty() ? lines : lines + "    …\n";
}

std::string result_text(const CheckedFile& checked, const user_code::Contract& contract, const std::string& device) {
  const user_code::CheckResult& check_result = checked.check_result;
  std::string text = fmt::format("{}: {}", one_line(checked.file), checked.verdict());
  if (const auto& timing = check_result.timing) {
    text += fmt::format(", in {} cases\n  {} at {} on {}: {} {}s/s, and {} bytes/s with each array counted once\n",
                        check_result.trials.size(), format_duration(timing->median_seconds), timing->size, device,
                        format_prefixed(timing->items_per_second), contract.item,
                        format_prefixed(timing->bytes_per_second));
  } else {
    text += fmt::format(", at {}\n", check_result.failure().name);
    for (const user_code::Finding& finding : check_result.findings) text += "  " + one_line(finding.text) + '\n';
    if (const auto& wrong = check_result.failure().first_wrong)
      text +=
          fmt::format("  First wrong: {} is {}, and should be {}.\n", wrong->place(), wrong->found, wrong->expected);
  }
  const std::string printed = check_result.printed();
  return printed.empty() ? text : text + "  It printed:\n" + first_lines(printed);
}

void tell_of_obstacles(const CheckedFile& checked, bool in_full) {
  if (in_full) {
    for (const user_code::Message& message : checked.build.messages) tell_user(message.spell_out(checked.file));
  }
  if (!checked.judged() && !(in_full && checked.verdict() == "compile-error")) tell_user(checked.reason);
}

void check_table_name(const Request& request) {
  if (extension_of(request.out) != ".csv")
    throw BadInput(request.out + ": marks are saved as CSV; end the name in .csv");
  require_safe_outputs(request, {});
}

}  // namespace

ExitStatus check_command(const Request& request, std::ostream& out) {
  const user_code::Contract* offered = request.named ? user_code::contract_of(request.workload()) : nullptr;
  if (offered == nullptr) throw BadInput("check needs a workload and a kernel, as in: warpscope check life step.cu");
  const user_code::Contract& contract = *offered;
  if (!request.example.empty()) {
    out << user_code::read_source(contract, std::string(user_code::builtin_prefix) + request.example).text;
    return ExitStatus::done;
  }
  if (request.kernels.empty())
    throw BadInput("check needs a kernel's file; --example starter prints one to start from");
  if (!request.out.empty()) check_table_name(request);

  const gpu::Probe probe = gpu::probe();
  std::vector<CheckedFile> checked_files;
  checked_files.reserve(request.kernels.size());
  for (const std::string& file : request.kernels) checked_files.push_back({file});
  compile_all(checked_files, contract, probe);
  judge_all(checked_files, contract, request.time_limit.value_or(user_code::usual_time_limit));

  ExitStatus status = ExitStatus::done;
  Json results = Json::array();
  for (const CheckedFile& checked : checked_files) {
    tell_of_obstacles(checked, checked_files.size() == 1);
    status = std::max(status, checked.status());
    results.push_back(result_json(checked));
  }

  if (request.json) {
    out << format_json({{"workload", contract.workload},
                        {"device", probe.device ? Json(probe.device->name) : Json()},
                        {"unit", contract.item + "s/s"},
                        {"passed", status == ExitStatus::done},
                        {"results", results}});
  } else if (checked_files.size() > 1) {
    out << result_table(checked_files);
  } else if (checked_files.front().judged()) {
    out << result_text(checked_files.front(), contract, hardware_name(probe, Where::device));
  }
  if (!request.out.empty()) {
    OutputFile file(request.out);
    file.write(result_table(checked_files));
    file.commit();
  }
  return status;
}

}  // namespace warpscope::cli
