#include "user_code/compile/tethered_child.hpp"

#include <sys/socket.h>

#include <array>
#include <csignal>

#include "core/error.hpp"
#include "core/text.hpp"

namespace warpscope::user_code {
namespace {

// Ctrl-C does not reach the child's process group. So this script leaves a shell in that group, waiting for the socket
// on descriptor 4 to close. The socket closes however this process ends, and the shell then kills the group. The script
// also tells us its process id, which the command takes over.
constexpr const char* tether_script = R"(
echo $$ >&4
( { trap '' TERM; read -r _ <&4; kill 0; sleep 1; kill -9 0; } >/dev/null 2>&1 3>&- & )
exec /usr/bin/env "$@" 4>&-)";

}  // namespace

TetheredChild::TetheredChild(const std::vector<std::string>& command, const std::vector<std::string>& variables,
                             std::map<int, int> descriptors) {
  std::vector<std::string> words{"/bin/sh", "-c", tether_script, "sh"};
  words.insert(words.end(), variables.begin(), variables.end());
  words.insert(words.end(), command.begin(), command.end());
  {
    std::array<int, 2> ends{-1, -1};
    tether_ = Descriptor(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? ends[0] : -1);
    const Descriptor far_end(ends[1]);
    descriptors[4] = far_end.get();
    child_ = std::make_unique<Child>(words, descriptors);
  }
  std::array<char, 32> digits{};
  const ssize_t length = TEMP_FAILURE_RETRY(read(tether_.get(), digits.data(), digits.size() - 1));
  id_ = static_cast<pid_t>(parse_integer(digits.data()).value_or(0));
  if (length <= 0 || id_ <= 1) throw MachineError("cannot start " + command.front());
}

int TetheredChild::end() {
  // The waiting shell keeps the group's id in use, even if the child has long ended.
  if (tether_.get() >= 0) kill(-id_, SIGKILL);
  tether_ = {};
  return child_->end();
}

}  // namespace warpscope::user_code
