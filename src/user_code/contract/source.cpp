#include "user_code/contract/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "core/files/text_reader.hpp"
#include "core/text.hpp"
#include "user_code/contract/comments.hpp"

namespace warpscope::user_code {
namespace {

bool in_name(char character) { return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_'; }

Source builtin_source(const Contract& contract, const std::string& name) {
  std::vector<std::string> known;
  for (const Example& example : examples_of(contract)) {
    if (example.name == name.substr(builtin_prefix.size())) return {name, std::string(example.text)};
    known.push_back(example.name);
  }
  throw BadInput(fmt::format("{} has no example {}: give one of {}", contract.workload,
                             quote(name.substr(builtin_prefix.size())), fmt::join(known, ", ")));
}

}  // namespace

std::vector<Example> examples_of(const Contract& contract) {
  const std::string folder = "assets/kernels/" + contract.workload + "/";
  std::vector<Example> examples;
  for (const EmbeddedFile& file : contract.files) {
    if (!file.name.starts_with(folder)) continue;
    const std::filesystem::path path(file.name);
    examples.push_back({path.stem().string(), path.parent_path().filename() == "mistakes", file.bytes});
  }
  std::ranges::stable_sort(examples, {},
                           [](const Example& each) { return std::pair(each.mistake, each.name != "starter"); });
  return examples;
}

Source read_source(const Contract& contract, const std::string& name) {
  return name.starts_with(builtin_prefix) ? builtin_source(contract, name) : read_source_file(name);
}

Source read_source_file(const std::string& name) {
  Source source{.name = name, .folder = std::filesystem::absolute(name).parent_path()};
  TextReader reader{std::filesystem::path(name)};
  for (int character = reader.get(); character != TextReader::end_of_file; character = reader.get()) {
    if (character == 0) throw reader.error("this is not UTF-8 text; save the kernel as that");
    if (source.text.size() == longest_source) throw reader.error("a kernel's file may have 256 KiB at most");
    source.text += static_cast<char>(character);
  }
  return source;
}

int line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

int line_with(std::string_view text, std::string_view name) {
  const std::string code = ' ' + without_comments_or_literals(text) + ' ';
  for (std::size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1)) {
    if (in_name(code[at - 1]) || in_name(code[at + name.size()])) continue;
    return line_at(code, at);
  }
  return 0;
}

bool is_written_for(const Contract& contract, std::string_view text) {
  return line_with(text, contract.kernel) != 0 || line_with(text, contract.host_function()) != 0;
}

const Contract& infer_contract(const std::vector<const Contract*>& contracts, const std::string& name) {
  const bool is_builtin = name.starts_with(builtin_prefix);
  const std::string text = is_builtin ? "" : read_source(*contracts.at(0), name).text;
  const Contract* found = nullptr;
  std::vector<std::string> workloads;
  std::vector<std::string> kernels;
  for (const Contract* contract : contracts) {
    kernels.push_back(contract->kernel);
    const bool fits =
        is_builtin ? std::ranges::count(examples_of(*contract), name.substr(builtin_prefix.size()), &Example::name) > 0
                   : is_written_for(*contract, text);
    if (!fits) continue;
    found = contract;
    workloads.push_back(contract->workload);
  }
  if (workloads.size() > 1) {
    throw BadInput(fmt::format("{}: it could be for {}; name the workload, as in: warpscope check {} {}", name,
                               fmt::join(workloads, " or "), workloads.front(), name));
  }
  if (found != nullptr) return *found;
  if (is_builtin)
    throw BadInput(fmt::format("no workload has an example {}", quote(name.substr(builtin_prefix.size()))));
  throw BadInput(fmt::format("{}: it defines none of {}{}", name, fmt::join(kernels, ", "),
                             is_whole_program(text) ? "; run a whole program with `warpscope inspect`" : ""));
}

bool is_whole_program(std::string_view text) { return line_with(text, "main") != 0; }

bool is_host_code(const Contract& contract, std::string_view text) {
  if (is_written_for(contract, text)) return line_with(text, contract.host_function()) != 0;
  const std::string code = without_comments_or_literals(text);
  return code.find("<<<") != std::string::npos || code.find("<thrust/") != std::string::npos;
}

}  // namespace warpscope::user_code
