#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "user_code/contract/contract.hpp"

// A user's kernel as text.
namespace warpscope::user_code {

constexpr std::size_t longest_source = 256 << 10;
constexpr std::string_view builtin_prefix = "builtin:";

struct Source {
  std::string name;  // as messages give it
  std::string text;
  std::filesystem::path folder;  // of the headers that it includes; may be empty
};

// A file that comes with the program.
struct Example {
  std::string name;  // "starter", "pitch-ignored"
  bool mistake = false;
  std::string_view text;
};

// The starter first, and the mistakes last.
std::vector<Example> examples_of(const Contract& contract);

// Reads a file, or "builtin:NAME". Throws BadInput.
Source read_source(const Contract& contract, const std::string& name);

// The first line that has this name outside a comment, or 0.
int line_with(std::string_view text, std::string_view name);

// Whether it has the name of the contract's kernel or of its host function.
bool is_written_for(const Contract& contract, std::string_view text);

// Whether it needs nvcc.
bool is_host_code(const Contract& contract, std::string_view text);

}  // namespace warpscope::user_code
