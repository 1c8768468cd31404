#include "support/inspecting.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace warpscope::test {

std::vector<std::string> Inspection::codes() const {
  std::vector<std::string> codes;
  for (const Json& finding : json.at("findings")) codes.push_back(finding.at("code"));
  return codes;
}

std::vector<int> Inspection::lines(std::size_t finding) const {
  std::vector<int> lines;
  for (const Json& place : json.at("findings").at(finding).at("places")) lines.push_back(place.at("line"));
  return lines;
}

std::filesystem::path test_program(const std::string& name) { return source_folder() / "tests" / name; }

int marked_line(const std::filesystem::path& program, const std::string& marker) {
  std::ifstream file(program);
  std::vector<int> marked;
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (line.ends_with("// " + marker)) marked.push_back(number);
  }
  if (marked.size() != 1) throw std::logic_error(program.string() + " should have one line marked " + marker);
  return marked.front();
}

std::filesystem::path test_cache() { return std::filesystem::path(program_path()).replace_filename("test-cache"); }

std::vector<std::string> inspect_command_line(const std::vector<std::string>& words,
                                              const std::filesystem::path& folder,
                                              const std::vector<std::string>& variables) {
  std::vector<std::string> command{"env", "-C", folder, "XDG_CACHE_HOME=" + test_cache().string()};
  command.insert(command.end(), variables.begin(), variables.end());
  command.insert(command.end(), {program_path(), "inspect"});
  command.insert(command.end(), words.begin(), words.end());
  return command;
}

Inspection inspect_with(std::vector<std::string> words, const std::filesystem::path& folder,
                        const std::vector<std::string>& variables) {
  words.insert(words.begin(), "--json");
  const Outcome outcome = Process(inspect_command_line(words, folder, variables)).wait();
  if (!Json::accept(outcome.out)) throw std::runtime_error("inspect printed no JSON: " + outcome.err);
  return {outcome.status, Json::parse(outcome.out), outcome.err};
}

Inspection inspect_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                           std::vector<std::string> flags) {
  if (std::ranges::count(flags, "--on") == 0) flags.insert(flags.end(), {"--on", "simulator"});
  flags.insert(flags.begin(), program);
  flags.emplace_back("--");
  flags.insert(flags.end(), arguments.begin(), arguments.end());
  return inspect_with(flags);
}

}  // namespace warpscope::test
