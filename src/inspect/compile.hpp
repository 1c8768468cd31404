#pragma once

#include <atomic>
#include <stop_token>
#include <string>
#include <vector>

#include "inspect/program.hpp"
#include "inspect/toolchain.hpp"
#include "user_code/compile/build_folder.hpp"

namespace warpscope::inspect {

// The macro by which a harness includes its submission.
constexpr const char* submission_macro = "SUBMISSION";

// Files that are compiled as one text.
struct Unit {
  enum class Submission { apart, by_macro, first };

  std::vector<std::string> files;
  Submission submission = Submission::apart;  // how the program's submission gets into it
};

struct Compiled {
  std::string object;  // its path in the build folder; empty if the unit does not compile
  std::string log;
};

// Compiles the units of one program, or takes them from the cache. Several threads may use it at once.
struct Compiler {
  const Program& program;
  const Toolchain& toolchain;
  const std::vector<std::string>& library_folders;
  int compute_capability = 0;  // of the card; 0 for none
  user_code::BuildFolder& folder;
  std::atomic<int> units_begun = 0;

  Compiled compile(const Unit& unit, const std::stop_token& stop);
};

// The text of a file of arguments, which GCC and binutils take as @FILE.
std::string response_file(const std::vector<std::string>& arguments);

}  // namespace warpscope::inspect
