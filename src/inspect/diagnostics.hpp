#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "inspect/report.hpp"
#include "inspect/user_files.hpp"

namespace warpscope::inspect {

// What the compilers and the linker said of one build, by the user's lines.
struct Diagnostics {
  std::vector<Diagnostic> all;
  std::vector<Note> unsupported;       // errors that only come of what we lack, such as cuBLAS
  std::vector<Note> from_other_files;  // device functions and variables that a file uses and does not define
  std::string log;                     // for a person to read

  void read_compiler_log(std::string_view text, UserFiles& files);
  void read_linker_log(std::string_view text, UserFiles& files);
  // Adds an error to the log too.
  void add_error(const Note& error);
  [[nodiscard]] bool has_error() const;
};

}  // namespace warpscope::inspect
