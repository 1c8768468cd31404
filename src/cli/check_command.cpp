#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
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

// One file, and what came of it.
struct Marking {
  std::string file;
  own::Build build;
  own::Judgement judgement;
  // If it was not judged.
  ExitStatus obstacle = ExitStatus::done;
  std::string reason;

  [[nodiscard]] bool judged() const { return obstacle == ExitStatus::done; }
  [[nodiscard]] bool wrong() const { return judged() && !judgement.passed(); }
  [[nodiscard]] ExitStatus status() const { return wrong() ? ExitStatus::difference : obstacle; }

  [[nodiscard]] std::string verdict() const {
    if (obstacle == ExitStatus::machine) return "not-run";
    if (obstacle == ExitStatus::bad_input) return build.messages.empty() ? "unreadable" : "compile-error";
    if (judgement.passed()) return "passed";
    const std::optional<own::Fault>& fault = judgement.trials.back().fault;
    if (!fault || fault->kind == own::Fault::Kind::refused) return "wrong";
    return fault->kind == own::Fault::Kind::crashed ? "crashed" : "timed-out";
  }

  // One file's failure must not cost the others their marks.
  void attempt(const std::function<void()>& action) {
    try {
      if (judged()) action();
    } catch (const std::exception& error) {
      obstacle = exit_status_of(error);
      reason = obstacle == ExitStatus::machine ? one_line(file) + ": " + describe(error) : describe(error);
    }
  }
};

void compile_all(std::vector<Marking>& markings, const own::Contract& contract, const gpu::Probe& probe) {
  parallel_ranges(std::ssize(markings), 1, [&](std::int64_t begin, std::int64_t end) {
    for (Marking& each : std::span(markings).subspan(begin, end - begin)) {
      each.attempt([&] {
        each.build = own::build(contract, own::read_source(contract, each.file), probe);
        if (each.build.failed()) throw BadInput(each.build.messages.front().spell_out(each.file));
        if (!probe.device) throw MachineError("it compiles, but could not be run, because " + probe.problem);
      });
    }
  });
}

// Each file has a new worker, so that none can spoil another's.
void judge(Marking& marking, own::Checker& checker, double time_limit) {
  own::Worker worker;
  worker.wait_until_ready();
  try {
    worker.load(marking.build.binary, time_limit);
  } catch (const own::Fault& fault) {
    marking.judgement = {{{.name = "loading", .fault = fault}}, {{"crash", own::explain_fault(fault)}}};
    return;
  }
  marking.judgement = checker.check(worker);
  if (marking.judgement.passed()) checker.time(worker, marking.judgement);
}

void judge_all(std::vector<Marking>& markings, const own::Contract& contract, double time_limit) {
  own::Checker checker(contract);
  ProgressLine progress;
  for (double done = 0; Marking& marking : markings) {
    progress.update(done++ / static_cast<double>(markings.size()), one_line(marking.file));
    marking.attempt([&] { judge(marking, checker, time_limit); });
  }
}

Json marking_json(const Marking& marking) {
  const own::Judgement& judgement = marking.judgement;
  Json json{{"file", marking.file},      {"verdict", marking.verdict()}, {"note", marking.reason},
            {"messages", Json::array()}, {"findings", Json::array()},    {"cases", judgement.trials.size()}};
  for (const char* key : {"failing_size", "first_wrong", "timed_size", "median_ms", "spread", "throughput"}) json[key];
  json["printed"] = judgement.printed();
  for (const own::Message& message : marking.build.messages) {
    json["messages"].push_back(
        {{"line", message.line}, {"severity", message.error ? "error" : "warning"}, {"text", message.text}});
  }
  for (const own::Finding& finding : judgement.findings) {
    json["findings"].push_back(
        {{"code", finding.code}, {"text", finding.text}, {"size", judgement.trials[finding.trial].name}});
  }
  if (marking.wrong()) {
    json["failing_size"] = judgement.failure().name;
    if (const auto& wrong = judgement.failure().first_wrong) {
      json["first_wrong"] = {
          {"array", wrong->array}, {"at", wrong->at}, {"found", wrong->found}, {"expected", wrong->expected}};
    }
  }
  if (const auto& timing = judgement.timing) {
    json.update({{"timed_size", timing->size},
                 {"median_ms", 1e3 * timing->median_seconds},
                 {"spread", timing->spread},
                 {"throughput", timing->items_per_second}});
  }
  return json;
}

std::string marking_row(const Marking& marking) {
  const own::Judgement& judgement = marking.judgement;
  std::array<std::string, 9> cells{csv_text(marking.file), marking.verdict()};
  cells[8] = csv_text(marking.wrong() ? judgement.findings.front().text : marking.reason);
  if (marking.wrong()) {
    cells[2] = judgement.findings.front().code;
    cells[3] = csv_text(judgement.failure().name);
    if (const auto& wrong = judgement.failure().first_wrong) {
      // A lone number stays one, though a negative one starts as a formula does.
      const auto number = [](const std::string& text) { return parse_real(text) ? text : csv_text(text); };
      cells[4] = csv_text(wrong->place());
      cells[5] = number(wrong->found);
      cells[6] = number(wrong->expected);
    }
  }
  if (judgement.timing) cells[7] = fmt::format("{:.6g}", 1e3 * judgement.timing->median_seconds);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string marking_table(const std::vector<Marking>& markings) {
  std::string table = "file,verdict,diagnosis,failing_size,first_wrong,found,expected,median_ms,note\n";
  for (const Marking& marking : markings) table += marking_row(marking);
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

std::string marking_text(const Marking& marking, const own::Contract& contract, const std::string& device) {
  const own::Judgement& judgement = marking.judgement;
  std::string text = fmt::format("{}: {}", one_line(marking.file), marking.verdict());
  if (const auto& timing = judgement.timing) {
    text += fmt::format(", in {} cases\n  {} at {} on {}: {} {}s/s, and {} bytes/s with each array counted once\n",
                        judgement.trials.size(), format_duration(timing->median_seconds), timing->size, device,
                        format_prefixed(timing->items_per_second), contract.item,
                        format_prefixed(timing->bytes_per_second));
  } else {
    text += fmt::format(", at {}\n", judgement.failure().name);
    for (const own::Finding& finding : judgement.findings) text += "  " + one_line(finding.text) + '\n';
    if (const auto& wrong = judgement.failure().first_wrong)
      text +=
          fmt::format("  First wrong: {} is {}, and should be {}.\n", wrong->place(), wrong->found, wrong->expected);
  }
  const std::string printed = judgement.printed();
  return printed.empty() ? text : text + "  It printed:\n" + first_lines(printed);
}

void tell_of_obstacles(const Marking& marking, bool in_full) {
  if (in_full) {
    for (const own::Message& message : marking.build.messages) tell_user(message.spell_out(marking.file));
  }
  if (!marking.judged() && !(in_full && marking.verdict() == "compile-error")) tell_user(marking.reason);
}

void check_table_name(const Request& request) {
  if (extension_of(request.out) != ".csv")
    throw BadInput(request.out + ": marks are saved as CSV; end the name in .csv");
  require_writable(request.out);
}

}  // namespace

ExitStatus check_command(const Request& request, std::ostream& out) {
  const own::Contract* offered = request.named ? own::contract_of(request.workload()) : nullptr;
  if (offered == nullptr) throw BadInput("check needs a workload and a kernel, as in: warpscope check life step.cu");
  const own::Contract& contract = *offered;
  if (!request.example.empty()) {
    out << own::read_source(contract, std::string(own::builtin_prefix) + request.example).text;
    return ExitStatus::done;
  }
  if (request.kernels.empty())
    throw BadInput("check needs a kernel's file; --example starter prints one to start from");
  if (!request.out.empty()) check_table_name(request);

  const gpu::Probe probe = gpu::probe();
  std::vector<Marking> markings;
  markings.reserve(request.kernels.size());
  for (const std::string& file : request.kernels) markings.push_back({file});
  compile_all(markings, contract, probe);
  judge_all(markings, contract, request.time_limit.value_or(own::usual_time_limit));

  ExitStatus status = ExitStatus::done;
  Json results = Json::array();
  for (const Marking& marking : markings) {
    tell_of_obstacles(marking, markings.size() == 1);
    status = std::max(status, marking.status());
    results.push_back(marking_json(marking));
  }

  if (request.json) {
    out << format_json({{"workload", contract.workload},
                        {"device", probe.device ? Json(probe.device->name) : Json()},
                        {"unit", contract.item + "s/s"},
                        {"passed", status == ExitStatus::done},
                        {"results", results}});
  } else if (markings.size() > 1) {
    out << marking_table(markings);
  } else if (markings.front().judged()) {
    out << marking_text(markings.front(), contract, hardware_name(probe, Where::device));
  }
  if (!request.out.empty()) {
    OutputFile file(request.out);
    file.write(marking_table(markings));
    file.commit();
  }
  return status;
}

}  // namespace warpscope::cli
