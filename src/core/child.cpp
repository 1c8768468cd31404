#include "core/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <system_error>

#include "core/error.hpp"

namespace warpscope {

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw MachineError("cannot open a file or a pipe: " + std::generic_category().message(errno));
}

Child::Child(std::vector<std::string> command, const std::map<int, int>& descriptors) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  // One of our descriptors may have a number that the child is to get, and dup2() would then overwrite it too early. So
  // each is first copied to a higher number.
  std::map<int, Descriptor> copies;
  for (const auto& [theirs, ours] : descriptors)
    copies.emplace(theirs, fcntl(ours, F_DUPFD_CLOEXEC, highest_descriptor + 1));
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const auto& [theirs, ours] : copies) posix_spawn_file_actions_adddup2(&files, ours.get(), theirs);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const sigset_t none_blocked{};  // the window blocks some: see EndSignals
  posix_spawnattr_setsigmask(&attributes, &none_blocked);
  // A new session is a new process group too. A background group of our own session could not read the terminal.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&id_, command.front().c_str(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
}

std::optional<int> Child::status() {
  if (int found = 0; !status_ && waitpid(id_, &found, WNOHANG) != 0) status_ = found;
  return status_;
}

int Child::end() {
  if (status_) return *status_;
  kill(-id_, SIGKILL);
  int found = 0;
  while (waitpid(id_, &found, 0) < 0 && errno == EINTR) {
  }
  return status_.emplace(found);
}

}  // namespace warpscope
