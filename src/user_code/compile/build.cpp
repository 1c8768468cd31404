#include "user_code/compile/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/text.hpp"
#include "gpu/text_compiler.hpp"
#include "user_code/compile/bounds_check.hpp"
#include "user_code/compile/glue.hpp"
#include "user_code/compile/log.hpp"
#include "user_code/compile/nvcc.hpp"

namespace warpscope::user_code {
namespace {

constexpr auto absent = std::string_view::npos;

// An entry of a compiler's log.
struct LogEntry {
  std::string place;
  Message message;  // its line is 0 unless it is in the user's text
};

std::optional<LogEntry> entry_in(std::string_view line) {
  const std::optional<LogLine> parsed = parse_log_line(line);
  if (!parsed) return std::nullopt;
  LogEntry entry{parsed->place, {0, parsed->error, parsed->text}};
  if (const std::size_t file = entry.place.find(user_part); file != absent) {
    const std::size_t after = file + std::string_view(user_part).size() + 1;
    entry.message.line = number_starting(entry.place.substr(std::min(after, entry.place.size())));
  }
  return entry;
}

std::vector<LogEntry> entries_in(std::string_view log) {
  constexpr std::string_view cause = " at line ";
  std::vector<LogEntry> entries;
  for (const std::string_view line : lines_of(log)) {
    if (!line.starts_with(' ')) {
      if (const auto entry = entry_in(line)) entries.push_back(*entry);
    } else if (!entries.empty() && entries.back().message.line == 0 && line.ends_with(user_part)) {
      // An error inside a template is attributed to the user's line that instantiated it.
      if (const std::size_t at = line.rfind(cause); at != absent)
        entries.back().message.line = number_starting(line.substr(at + cause.size()));
    }
  }
  return entries;
}

bool in_glue(const LogEntry& entry) {
  return entry.place.find(signature_part) != absent || entry.place.find(configure_part) != absent ||
         entry.place.find("__nv_name_map") != absent;
}

bool is_users_error(const LogEntry& entry) { return entry.message.error && entry.message.line != 0; }

Message missing_definition(const Contract& contract, const Source& source, bool host_code, const LogEntry& entry) {
  const auto must_define = [&](const std::string& name, const char* space, const std::string& parameters) {
    return Message{std::max(line_with(source.text, name), 1), true,
                   fmt::format("the file must define `{}void {}({})`", space, name, parameters)};
  };
  if (host_code) return must_define(contract.host_function(), "", contract.parameters);
  if (entry.place.find(configure_part) == absent)
    return must_define(contract.kernel, "__global__ ", contract.parameters);
  return must_define("configure", "__device__ ", contract.sizes + ", dim3& grid, dim3& block, int& shared_bytes");
}

std::vector<Message> messages_of(const std::vector<LogEntry>& entries, const Contract& contract, const Source& source,
                                 bool host_code) {
  const bool users_fault = std::ranges::any_of(entries, is_users_error);
  const int last_line = std::max(static_cast<int>(std::ranges::count(trim(source.text), '\n')) + 1, 1);
  const int kernel_line = std::max(line_with(source.text, host_code ? contract.host_function() : contract.kernel), 1);
  std::vector<Message> messages;
  for (const LogEntry& entry : entries) {
    Message message = entry.message;
    if (message.line == 0 && (!message.error || users_fault)) continue;
    if (in_glue(entry)) message = missing_definition(contract, source, host_code, entry);
    if (message.line == 0) message.line = entry.place.starts_with("At end of source") ? last_line : kernel_line;
    const auto repeats = [&](const Message& each) { return each.line == message.line && each.text == message.text; };
    if (std::ranges::none_of(messages, repeats)) messages.push_back(message);
  }
  std::ranges::stable_partition(messages, &Message::error);
  return messages;
}

}  // namespace

std::string Message::spell_out(const std::string& file) const {
  return one_line(fmt::format("{}:{}: {}: {}", file, line, error ? "error" : "warning", text));
}

Build build(const Contract& contract, const Source& source, const gpu::Probe& probe, const std::stop_token& stop) {
  constexpr int oldest_capability = 75;
  const int capability = probe.device ? probe.device->compute_capability : oldest_capability;
  const bool host_code = is_host_code(contract, source.text);
  const auto compile = [&](const std::string& glue, const std::string& kernel) {
    gpu::KernelText text{user_part, source.text + '\n' + glue, stand_in_headers(), {}, kernel};
    if (!source.folder.empty()) text.options.push_back("--include-path=" + source.folder.string());
    if (host_code) return build_library(text, capability, stop);
    text.options.emplace_back("--include-path=.");
    return gpu::compile_text(text, capability);
  };

  if (is_whole_program(source.text) && !is_written_for(contract, source.text)) {
    return {
        .messages = {{line_with(source.text, "main"), true,
                      fmt::format("this is a whole program, and does not define {}; run it with `warpscope inspect`",
                                  host_code ? contract.host_function() : contract.kernel)}}};
  }
  const gpu::Compiled whole = compile(host_code ? host_glue(contract) : device_glue(contract), contract.kernel);
  std::vector<LogEntry> entries = entries_in(whole.log);
  Build result{{whole.cubin.code, whole.cubin.symbol, whole.ptx.empty() ? "" : with_bounds_checks(whole.ptx)}};
  // An unclosed bracket in the user's text causes errors in the glue that follows it. So before an error in the glue is
  // reported as a missing definition, the text is compiled without the glue.
  if (result.failed() && std::ranges::none_of(entries, is_users_error)) {
    const gpu::Compiled alone = compile("", "");
    const bool broken = alone.log.find("At end of source") != absent;
    if (broken || std::ranges::any_of(entries_in(alone.log), is_users_error)) entries = entries_in(alone.log);
  }
  result.messages = messages_of(entries, contract, source, host_code);
  if (result.failed() && std::ranges::none_of(result.messages, &Message::error))
    result.messages.insert(result.messages.begin(), {1, true, one_line(trim(whole.log)).substr(0, 400)});
  return result;
}

}  // namespace warpscope::user_code
