// Runs the manual's examples: the Warpscope lines of its `sh` blocks, and its `console` blocks, whose output must
// match.

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "cli/request.hpp"
#include "support/inspecting.hpp"
#include "support/manual_pages.hpp"
#include "support/window_driver.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

// A documented command, with the built program in place of ./run and without its comment. Empty for other lines.
std::string command_in(const std::string& line) {
  static const std::regex ours(R"((?:\$ )?((?:warpscope|sed|\./run) +(?!test|package|#)\S.*?)(?: +#.*)?)");
  std::smatch match;
  if (!std::regex_match(line, match, ours)) return {};
  return std::regex_replace(match.str(1), std::regex(R"(^\./run)"), "warpscope");
}

// Adds --frames to a command that opens a window, so that the window closes by itself.
std::string closing_its_window(const std::string& command) {
  static const std::regex opens_a_window(R"(--window\b(?!-)|^warpscope \S+\.\w+( |$))");
  const bool stays_open = std::regex_search(command, opens_a_window) && command.find("--frames") == std::string::npos;
  return stays_open ? command + " --frames 2" : command;
}

// A benchmark for a large GPU, as commands that the simulator can finish: one for each implementation, on a small job.
std::vector<std::string> scaled_down(std::string command) {
  static const std::vector<std::pair<std::string, std::string>> smaller{
      {R"(^warpscope bench life)", "$& --steps 4"},
      {R"(^warpscope bench)", "warpscope"},
      {R"((--size|--grid) \d+x\d+)", "$1 64x64"},
      {R"((--grid|--genes) \d+\b)", "$1 32"},
      {R"((--readout|--shots) \d+)", "$1 8"},
      {R"((--steps|--frames) \d+)", "$1 4"},
      {R"(--phi \S+)", "--phi 0"},
      {R"(--window-size \S+)", "--window-size 1280x720"}};
  for (const auto& [large, small] : smaller) command = std::regex_replace(command, std::regex(large), small);
  std::smatch names;
  if (!std::regex_search(command, names, std::regex(R"(--impl (\S+))"))) return {command};
  std::istringstream list(names.str(1));
  std::vector<std::string> commands;
  for (std::string name; std::getline(list, name, ',');) {
    commands.push_back(fmt::format("{}--impl {}{}{}", names.prefix().str(), name,
                                   name == "cpu" ? "" : " --on simulator", names.suffix().str()));
  }
  return commands;
}

class Manual : public WindowDriver {
 protected:
  // Returns the number of commands that it ran. They share a folder, in which the page's named blocks are files.
  int run_page(const std::string& page) {
    // Pages use one folder in turn, because a program's build is kept only for the folder that it was built in.
    for (const auto& file : std::filesystem::directory_iterator(folder_.path())) std::filesystem::remove_all(file);
    int count = 0;
    for (const CodeBlock& block : code_blocks(source_folder() / page)) {
      if (!block.file_name.empty()) static_cast<void>(folder_.add(block.file_name, block.text()));
      if (block.language == "console") {
        EXPECT_EQ(run_line(block.lines.at(0), command_in(block.lines[0]), false), block.text(1)) << page;
        ++count;
      }
      if (block.language != "sh") continue;
      for (const std::string& line : block.lines) {
        const std::string command = command_in(line);
        if (command.empty()) continue;
        const bool too_large = page == "docs/performance.md" && !on_gpu();
        for (const std::string& each : too_large ? scaled_down(command) : std::vector{command})
          run_line(line, closing_its_window(each), on_gpu());
        ++count;
      }
    }
    return count;
  }

  int run_pages(const std::vector<std::string>& names) {
    int count = 0;
    for (const std::string& name : names) count += run_page("docs/" + name + ".md");
    return count;
  }

  // Pages with a test of their own, so that the slow ones run side by side.
  inline static const std::vector<std::string> workload_pages{"life",  "life-editing", "rays",
                                                              "stack", "genes",        "nearest"};
  inline static const std::vector<std::string> single_pages{"README", "tour", "clusters", "performance"};

 private:
  // Returns what the command printed on stdout.
  std::string run_line(const std::string& line, const std::string& command, bool with_gpu) {
    const Mpi mpi;
    const std::string script = fmt::format(
        R"({} export XDG_CACHE_HOME='{}'; cd '{}'
           warpscope() {{ if [ "$1" = mpi ]; then '{}' -n "$2" '{}' "${{@:3}}"; else '{}' "$@"; fi; }}
           {})",
        with_gpu ? "" : "export CUDA_VISIBLE_DEVICES=;", test_cache().string(), folder_.path().string(), mpi.launcher,
        mpi.program, program_path(), command);
    const Outcome outcome = Process({"bash", "-c", script}).wait();
    EXPECT_EQ(outcome.status, line.ends_with("# exits 1") ? 1 : 0) << command << '\n' << outcome.err;
    return outcome.out;
  }

  Folder folder_;
};
ON_EVERY_DISPLAY_PATH(Manual);

TEST_P(Manual, ReadmeRuns) { EXPECT_GE(run_page("README.md"), 12); }

TEST_P(Manual, TourRuns) { EXPECT_GE(run_page("docs/tour.md"), 16); }

TEST_P(Manual, BenchmarksRun) { EXPECT_GE(run_page("docs/performance.md"), 9); }

TEST_P(Manual, ClusterExamplesRun) {
  if (!Mpi().found_or_skip()) return;
  EXPECT_GE(run_page("docs/clusters.md"), 3);
}

TEST_P(Manual, WorkloadExamplesRun) { EXPECT_GE(run_pages(workload_pages), 15); }

TEST_P(Manual, OtherPagesRun) {
  std::vector<std::string> others;
  for (const auto& page : manual_pages()) {
    const std::string name = page.stem();
    if (std::ranges::count(workload_pages, name) + std::ranges::count(single_pages, name) == 0) others.push_back(name);
  }
  EXPECT_GE(run_pages(others), 25);
}

// With no GPU these run only scaled down, so their own sizes and flags are parsed here.
TEST(ManualText, BenchmarksParseAtFullSize) {
  int count = 0;
  for (const CodeBlock& block : code_blocks(source_folder() / "docs/performance.md")) {
    for (const std::string& line : block.lines) {
      if (!line.starts_with("warpscope ")) continue;
      std::istringstream words(line.substr(line.find(' ')));
      const std::vector<std::string> arguments{std::istream_iterator<std::string>(words), {}};
      EXPECT_NO_THROW(cli::parse_arguments(arguments, all_workloads())) << line;
      ++count;
    }
  }
  EXPECT_GE(count, 9);
}

}  // namespace
}  // namespace warpscope::test
