#include "user_code/compile/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "user_code/compile/glue.hpp"
#include "user_code/compile/log.hpp"

namespace warpscope::user_code {
namespace {

constexpr auto absent = std::string_view::npos;

// The line in a place such as "/your-kernel.cu(12)", or 0 if the place is not in that part.
int line_in_part(std::string_view place, std::string_view part) {
  const std::size_t file = place.find(part);
  return file == absent ? 0 : number_starting(place.substr(std::min(file + part.size() + 1, place.size())));
}

std::optional<LogEntry> entry_in(std::string_view line) {
  const std::optional<LogLine> parsed = parse_log_line(line);
  if (!parsed) return std::nullopt;
  return LogEntry{parsed->place, {line_in_part(parsed->place, user_part), parsed->error, parsed->text}};
}

// A function that the glue calls.
struct Wanted {
  std::string name;
  std::string space;
  std::string parameters;
  int glue_line = 0;  // of the error, as glue.hpp explains
};

Wanted wanted_by(const LogEntry& entry, const Contract& contract, bool host_code) {
  if (const int line = line_in_part(entry.place, configure_part); line != 0)
    return {"configure", "__device__ ", configure_parameters(contract), line};
  const int line = line_in_part(entry.place, signature_part);
  if (host_code) return {contract.host_function(), "", contract.parameters, line};
  return {contract.kernel, "__global__ ", contract.parameters, line};
}

Message missing_definition(const Wanted& wanted, const Source& source) {
  const std::vector<std::string> declarations = declarations_in(wanted.parameters);
  const int parameter = wanted.glue_line - 1;
  std::string difference;
  if (parameter > std::ssize(declarations)) {
    difference = fmt::format("{} has more than {} parameters; ", wanted.name, declarations.size());
  } else if (parameter > 0) {
    difference =
        fmt::format("parameter {} of {} should be `{}`; ", parameter, wanted.name, declarations[parameter - 1]);
  }
  return {
      std::max(line_with(source.text, wanted.name), 1), true,
      fmt::format("{}the file must define `{}void {}({})`", difference, wanted.space, wanted.name, wanted.parameters)};
}

}  // namespace

bool LogEntry::is_in_glue() const {
  return std::ranges::any_of(std::array{tools_part, signature_part, configure_part, "__nv_name_map"},
                             [this](const char* part) { return place.find(part) != absent; });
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

std::vector<Message> messages_of(const std::vector<LogEntry>& entries, const Contract& contract, const Source& source,
                                 bool host_code) {
  const bool users_fault = std::ranges::any_of(entries, &LogEntry::is_users_error);
  const int last_line = std::max(static_cast<int>(std::ranges::count(trim(source.text), '\n')) + 1, 1);
  const int kernel_line = std::max(line_with(source.text, host_code ? contract.host_function() : contract.kernel), 1);
  std::vector<Message> messages;
  std::set<std::string> explained;
  for (const LogEntry& entry : entries) {
    Message message = entry.message;
    if (message.line == 0 && (!message.error || users_fault)) continue;
    if (entry.is_in_glue()) {
      // A missing parameter makes all the later ones differ too.
      const Wanted wanted = wanted_by(entry, contract, host_code);
      if (!explained.insert(wanted.name).second) continue;
      message = missing_definition(wanted, source);
    }
    if (message.line == 0) message.line = entry.place.starts_with("At end of source") ? last_line : kernel_line;
    const auto repeats = [&](const Message& each) { return each.line == message.line && each.text == message.text; };
    if (std::ranges::none_of(messages, repeats)) messages.push_back(message);
  }
  std::ranges::stable_partition(messages, &Message::error);
  return messages;
}

}  // namespace warpscope::user_code
