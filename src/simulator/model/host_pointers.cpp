#include "simulator/model/host_pointers.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

namespace warpscope::simulator {

bool host_can_read(Address address, std::int64_t bytes) {
  // Linux reads them for us, and gives an error where we would crash.
  char ends[2];
  const iovec into{ends, sizeof ends};
  const iovec from[]{{pointer_to(address), 1}, {pointer_to(address + bytes - 1), 1}};
  const ssize_t read = process_vm_readv(getpid(), &into, 1, from, 2, 0);
  return read == 2 || (read < 0 && errno != EFAULT);
}

}  // namespace warpscope::simulator
