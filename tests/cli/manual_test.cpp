// Runs the Warpscope command lines in the documentation's code blocks that are marked `sh`.

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "support/window_driver.hpp"

namespace warpscope::test {
namespace {

using ::testing::ContainsRegex;

std::vector<std::string> commands_in(const std::filesystem::path& page) {
  static const std::regex runs_here(R"((warpscope|sed|\./run) +(?!test|package|mpi|#)\S.*)");
  std::istringstream text(read_file(page));
  std::vector<std::string> commands;
  bool inside = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) inside = line == "```sh";
    if (inside && std::regex_match(line, runs_here)) commands.push_back(line);
  }
  return commands;
}

// Turns a documented command into a script. The built program replaces ./run, and --frames makes a window close by
// itself.
std::string script_for(std::string command, const Folder& folder, bool on_gpu) {
  static const std::regex opens_a_window(R"(--window\b(?!-)|^warpscope \S+\.\w+( |$))");
  command = std::regex_replace(command, std::regex(R"( +#.*|^\./run)"), "");
  if (command.starts_with(' ')) command = "warpscope" + command;
  if (std::regex_search(command, opens_a_window) && command.find("--frames") == std::string::npos)
    command += " --frames 2";
  return fmt::format("{} cd '{}' && warpscope() {{ '{}' \"$@\"; }} && {}",
                     on_gpu ? "" : "export CUDA_VISIBLE_DEVICES=;", folder.path().string(), program_path(), command);
}

class Manual : public WindowDriver {
 protected:
  static int run_page(const std::filesystem::path& page) {
    const Folder folder;
    int count = 0;
    for (const std::string& command : commands_in(page)) {
      const Outcome outcome = Process({"bash", "-c", script_for(command, folder, on_gpu())}).wait();
      ++count;
      if (!on_gpu() && outcome.status == 3) {
        EXPECT_THAT(outcome.out + outcome.err, ContainsRegex("(needs a|no NVIDIA) GPU")) << command;
      } else {
        EXPECT_EQ(outcome.status, command.ends_with("# exits 1") ? 1 : 0) << command << '\n' << outcome.err;
      }
    }
    return count;
  }
};
ON_EVERY_DISPLAY_PATH(Manual);

TEST_P(Manual, ReadmeRuns) { EXPECT_GE(run_page(source_folder() / "README.md"), 6); }

TEST(ManualText, TheReadmesProgramPrintsWhatItShows) {
  const std::string readme = read_file(source_folder() / "README.md");
  const std::string_view opening = "```cuda\n";
  const std::size_t start = readme.find(opening) + opening.size();
  const Folder folder;
  static_cast<void>(folder.add("shift.cu", readme.substr(start, readme.find("```", start) - start)));
  const Outcome outcome = Process({"bash", "-c", script_for("./run inspect shift.cu", folder, false)}).wait();
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  ASSERT_THAT(outcome.out, ::testing::HasSubstr("out-of-bounds"));
  EXPECT_THAT(readme, ::testing::HasSubstr(outcome.out));
}

TEST_P(Manual, TourRuns) { EXPECT_GE(run_page(source_folder() / "docs/tour.md"), 10); }

TEST_P(Manual, OtherPagesRun) {
  int count = 0;
  for (const auto& page : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (page.path().extension() == ".md" && page.path().stem() != "tour") count += run_page(page);
  }
  EXPECT_GE(count, 4);
}

// Synopses, and commands on a user's files, cannot be run, so their flags are checked against --help instead.
TEST(ManualText, NamesOnlyFlagsThatExist) {
  static const std::regex command(
      R"(warpscope ((?:bench |check )?(?:life|rays|stack|genes|nearest)|bench|verify|inspect|doctor)\b([^`\n]*))");
  static const std::regex flag(R"(--[a-z-]+)");
  int count = 0;
  for (const auto& page : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (page.path().extension() != ".md") continue;
    const std::string text = read_file(page);
    for (std::sregex_iterator line(text.begin(), text.end(), command), end; line != end; ++line) {
      std::istringstream words(line->str(1) + " --help");
      const std::string help = run({std::istream_iterator<std::string>(words), {}}).out;
      const std::string arguments = line->str(2);
      for (std::sregex_iterator each(arguments.begin(), arguments.end(), flag); each != end; ++each, ++count) {
        EXPECT_THAT(help, ::testing::HasSubstr(each->str())) << page.path() << ": " << line->str();
      }
    }
  }
  EXPECT_GE(count, 40);
}

}  // namespace
}  // namespace warpscope::test
