#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "user_code/compile/build.hpp"

// Turns a compiler's log into messages about the lines of the user's text.
namespace warpscope::user_code {

struct LogEntry {
  std::string place;
  Message message;  // its line is 0 unless it is in the user's text

  [[nodiscard]] bool is_in_glue() const;
  [[nodiscard]] bool is_users_error() const { return message.error && message.line != 0; }
};

std::vector<LogEntry> entries_in(std::string_view log);

// Errors come first. One in the glue becomes a message that says what the file must define.
std::vector<Message> messages_of(const std::vector<LogEntry>& entries, const Contract& contract, const Source& source,
                                 bool host_code);

}  // namespace warpscope::user_code
