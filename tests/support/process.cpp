#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>
#include <thread>

#include "user_code/compile/build_folder.hpp"

namespace warpscope::test {

Process::Process(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, folder_.add("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.add("err", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&id_, command.front().c_str(), &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
}

Process::~Process() {
  if (!running()) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

bool Process::running() {
  if (id_ != 0 && waitpid(id_, &status_, WNOHANG) != 0) id_ = 0;
  return id_ != 0;
}

void Process::send_signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

std::string Process::output_so_far() const { return read_file(folder_ / "out"); }

Outcome Process::wait() {
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status_, 0);
  return {WIFEXITED(status_) ? WEXITSTATUS(status_) : 128 + WTERMSIG(status_), output_so_far(),
          read_file(folder_ / "err")};
}

bool soon(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

bool have_ended(const std::string& ids) {
  std::istringstream words(ids);
  std::array<std::string, 2> pair;
  words >> pair[0] >> pair[1];
  return words && std::ranges::all_of(pair, [](const std::string& id) {
           const std::string state = user_code::contents_of("/proc/" + id + "/stat");
           return state.empty() || state.find(") Z ") != std::string::npos;
         });
}

std::string program_path() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("warpscope").string();
}

bool Mpi::found_or_skip() const {
  const bool found = std::filesystem::exists(program) && std::filesystem::exists(launcher);
  if (!found) skip_or_fail("mpi", "MPI is not built; ./run test builds it");
  return found;
}

}  // namespace warpscope::test
