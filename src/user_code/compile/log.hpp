#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reads what compilers print.
namespace warpscope::user_code {

struct LogLine {
  std::string place;  // what comes before the severity: "step.cu(12)" or "step.cu:12:3"
  bool error = true;
  std::string text;
};

// The text's lines, without their newlines.
std::vector<std::string_view> lines_of(std::string_view text);

// Parses an error or a warning: "step.cu(12): error: ..." from CUDA's front end, "step.cu:12:3: error: ..." from the
// host compiler, or "ptxas error   : ...". Returns nothing for any other line.
std::optional<LogLine> parse_log_line(std::string_view line);

// The number that the text starts with, or 0.
int number_starting(std::string_view text);

}  // namespace warpscope::user_code
