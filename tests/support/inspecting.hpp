#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/process.hpp"

// Runs `warpscope inspect` on programs of the tests.
//
//   const auto program = test_program("inspect/programs/faults.cu");
//   const Inspection inspection = inspect_program(program, {"overrun"});
//   EXPECT_THAT(inspection.codes(), ElementsAre("out-of-bounds"));
//   EXPECT_EQ(inspection.lines().front(), marked_line(program, "overrun"));
namespace warpscope::test {

struct Inspection {
  int status = 0;  // of `inspect`. The program's own is json["status"]
  Json json;
  std::string err;

  [[nodiscard]] std::string output() const { return json.at("output"); }
  // The code of each finding.
  [[nodiscard]] std::vector<std::string> codes() const;
  // The line of each place of one finding.
  [[nodiscard]] std::vector<int> lines(std::size_t finding = 0) const;
};

// A file's path, from its name under tests/.
std::filesystem::path test_program(const std::string& name);

// The number of the one line that ends with the comment "// MARKER". Throws if there is none, or more than one.
int marked_line(const std::filesystem::path& program, const std::string& marker);

// The XDG_CACHE_HOME that all tests share, beside the test program.
std::filesystem::path test_cache();

// The command line of `warpscope inspect WORDS...`, in a working folder, with variables such as "TMPDIR=/a".
std::vector<std::string> inspect_command_line(const std::vector<std::string>& words,
                                              const std::filesystem::path& folder = ".",
                                              const std::vector<std::string>& variables = {});

// Runs that command line with --json.
Inspection inspect_with(std::vector<std::string> words, const std::filesystem::path& folder = ".",
                        const std::vector<std::string>& variables = {});

// Runs a program with these arguments. It runs in the simulator, unless `flags` has --on.
Inspection inspect_program(const std::filesystem::path& program, const std::vector<std::string>& arguments = {},
                           std::vector<std::string> flags = {});

}  // namespace warpscope::test
