#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "user_code/contract/contract.hpp"

// The source text of a user's kernel: reading it from a file or a built-in example, and telling what it defines.
namespace warpscope::user_code {

constexpr std::size_t longest_source = 256 << 10;  // bytes
constexpr std::string_view builtin_prefix = "builtin:";

struct Source {
  std::string name;  // the file name that messages show
  std::string text;
  std::filesystem::path folder;  // searched for the headers that it includes; may be empty
};

// An example kernel that is built into the program, from assets/kernels/<workload>/.
struct Example {
  std::string name;      // "starter", "pitch-ignored"
  bool mistake = false;  // it is in the folder mistakes/, and is wrong on purpose
  std::string_view text;
};

// The workload's examples: "starter" first, then the other correct kernels, then the mistakes.
std::vector<Example> examples_of(const Contract& contract);

// Throws BadInput.
Source read_source_file(const std::string& name);
// Reads the file `name`, or the example NAME if `name` is "builtin:NAME". Throws BadInput.
Source read_source(const Contract& contract, const std::string& name);

// The number, from 1, of the line that holds the character at `offset`.
int line_at(std::string_view text, std::size_t offset);

// The number, from 1, of the first line that has the identifier `name` outside a comment or a string. Returns 0 if no
// line has.
int line_with(std::string_view text, std::string_view name);

// Whether the text mentions the contract's kernel or its host function, and so seems to be meant for this workload.
bool is_written_for(const Contract& contract, std::string_view text);

// The contract that the file or example `name` is written for. Throws BadInput unless there is exactly one.
const Contract& infer_contract(const std::vector<const Contract*>& contracts, const std::string& name);

// Whether the text has a `main`.
bool is_whole_program(std::string_view text);

// Whether the text is to be called through the contract's host function: it mentions that, or else it launches kernels
// or includes Thrust, and does not mention the contract's kernel.
bool is_host_code(const Contract& contract, std::string_view text);

}  // namespace warpscope::user_code
