#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <set>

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
  const user_code::Contract* contract = nullptr;  // null if it could not be inferred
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

// The contracts that the files may be for.
std::vector<const user_code::Contract*> contracts_of(const Request& request) {
  std::vector<const user_code::Contract*> contracts;
  for (const Workload* workload : request.selected()) {
    if (const user_code::Contract* contract = user_code::contract_of(*workload)) contracts.push_back(contract);
  }
  if (contracts.empty()) throw BadInput("this workload takes no kernel of yours");
  return contracts;
}

void compile_all(std::vector<CheckedFile>& checked_files, const std::vector<const user_code::Contract*>& contracts,
                 const gpu::Probe& probe) {
  parallel_ranges(std::ssize(checked_files), 1, [&](std::int64_t begin, std::int64_t end) {
    for (CheckedFile& each : std::span(checked_files).subspan(begin, end - begin)) {
      each.attempt([&] {
        each.contract = contracts.size() == 1 ? contracts.front() : &user_code::infer_contract(contracts, each.file);
        each.build = user_code::build(*each.contract, user_code::read_source(*each.contract, each.file), probe);
        if (each.build.failed()) throw BadInput(each.build.messages.front().spell_out(each.file));
      });
    }
  });
}

// A kernel that fails in the simulator never reaches the card. Each file gets new worker processes, so that one
// kernel's crash cannot affect the result of another.
void judge(CheckedFile& checked, user_code::Checker& checker, bool has_card, double time_limit) {
  checked.check_result = checker.simulate(checked.build, has_card, time_limit);
  if (!has_card || !checked.check_result.passed()) return;
  user_code::Worker worker(user_code::Worker::Machine::card);
  worker.wait_until_ready();
  try {
    worker.load(checked.build, time_limit);
  } catch (const user_code::Fault& fault) {
    checked.check_result = {{{.name = "loading", .fault = fault}}, {{"crash", user_code::explain_fault(fault)}}};
    return;
  }
  checked.check_result = checker.check(worker, checked.check_result);
  if (checked.check_result.passed()) checker.time(worker, checked.check_result);
}

void judge_all(std::vector<CheckedFile>& checked_files, bool has_card, double time_limit) {
  std::map<const user_code::Contract*, user_code::Checker> checkers;
  ProgressLine progress;
  for (double done = 0; CheckedFile& checked : checked_files) {
    progress.update(done++ / static_cast<double>(checked_files.size()), one_line(checked.file));
    checked.attempt([&] {
      judge(checked, checkers.try_emplace(checked.contract, *checked.contract).first->second, has_card, time_limit);
    });
  }
}

// The contract of all the files that have one, or null if they differ.
const user_code::Contract* common_contract(const std::vector<CheckedFile>& checked_files) {
  std::set<const user_code::Contract*> contracts;
  for (const CheckedFile& checked : checked_files) contracts.insert(checked.contract);
  contracts.erase(nullptr);
  return contracts.size() == 1 ? *contracts.begin() : nullptr;
}

Json result_json(const CheckedFile& checked) {
  const user_code::CheckResult& check_result = checked.check_result;
  Json json{{"file", checked.file},      {"verdict", checked.verdict()}, {"note", checked.reason},
            {"messages", Json::array()}, {"findings", Json::array()},    {"cases", check_result.trials.size()}};
  for (const char* key : {"failing_size", "first_wrong", "timed_size", "median_ms", "spread", "throughput"}) json[key];
  json["printed"] = check_result.printed();
  json["workload"] = checked.contract != nullptr ? Json(checked.contract->workload) : Json();
  json["on"] = checked.judged() ? Json(check_result.simulated ? "simulator" : "gpu") : Json();
  json["not_simulated"] = check_result.not_simulated;
  for (const user_code::Message& message : checked.build.messages) {
    json["messages"].push_back(
        {{"line", message.line}, {"severity", message.error ? "error" : "warning"}, {"text", message.text}});
  }
  for (const user_code::Finding& finding : check_result.findings) {
    json["findings"].push_back({{"code", finding.code},
                                {"text", finding.text},
                                {"size", check_result.trials[finding.trial].name},
                                {"lines", finding.lines}});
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

std::string result_text(const CheckedFile& checked, const gpu::Probe& probe) {
  const user_code::CheckResult& check_result = checked.check_result;
  std::string text = fmt::format("{}: {}", one_line(checked.file), checked.verdict());
  if (check_result.passed()) {
    text += fmt::format(", in {} cases\n", check_result.trials.size());
    if (const auto& timing = check_result.timing) {
      text += fmt::format("  {} at {} on {}: {} {}s/s, and {} bytes/s with each array counted once\n",
                          format_duration(timing->median_seconds), timing->size, hardware_name(probe, Where::device),
                          format_prefixed(timing->items_per_second), checked.contract->item,
                          format_prefixed(timing->bytes_per_second));
    } else {
      text += fmt::format("  It ran in the simulator, which gives no time, because {}.\n", probe.problem);
    }
    if (!check_result.not_simulated.empty()) text += "  Not simulated: " + one_line(check_result.not_simulated) + ".\n";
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
  const std::vector<const user_code::Contract*> contracts = contracts_of(request);
  if (!request.example.empty()) {
    out << user_code::read_source(*contracts.front(), std::string(user_code::builtin_prefix) + request.example).text;
    return ExitStatus::done;
  }
  if (request.kernels.empty())
    throw BadInput(
        fmt::format("check needs a kernel's file; `warpscope check {} --example starter` prints one to start from",
                    contracts.front()->workload));
  if (!request.out.empty()) check_table_name(request);

  const gpu::Probe probe = request.on_gpu == false ? gpu::Probe{.problem = "--on simulator leaves the GPU off"}
                                                   : requested_gpu(request, gpu::Simulation::Checks::all);
  std::vector<CheckedFile> checked_files;
  checked_files.reserve(request.kernels.size());
  for (const std::string& file : request.kernels) checked_files.push_back({file});
  compile_all(checked_files, contracts, probe);
  judge_all(checked_files, probe.device.has_value(), request.time_limit.value_or(user_code::usual_time_limit(probe)));

  ExitStatus status = ExitStatus::done;
  Json results = Json::array();
  for (const CheckedFile& checked : checked_files) {
    tell_of_obstacles(checked, checked_files.size() == 1);
    status = std::max(status, checked.status());
    results.push_back(result_json(checked));
  }

  if (request.json) {
    const user_code::Contract* contract = common_contract(checked_files);
    out << format_json({{"workload", contract != nullptr ? Json(contract->workload) : Json()},
                        {"device", probe.device ? Json(probe.device->name) : Json()},
                        {"unit", contract != nullptr ? Json(contract->item + "s/s") : Json()},
                        {"passed", status == ExitStatus::done},
                        {"results", results}});
  } else if (checked_files.size() > 1) {
    out << result_table(checked_files);
  } else if (checked_files.front().judged()) {
    out << result_text(checked_files.front(), probe);
  }
  if (!request.out.empty()) {
    OutputFile file(request.out);
    file.write(result_table(checked_files));
    file.commit();
  }
  return status;
}

}  // namespace warpscope::cli
