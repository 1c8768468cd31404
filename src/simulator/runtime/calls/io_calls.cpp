// The C library's calls that hand a buffer to Linux. On a guarded page they would fail with EFAULT, so these take their
// place, and lend them the buffer.

#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <span>
#include <vector>

#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime::io {
namespace {

enum class Direction { in, out };

GuardedPages::Range range_of(const iovec& buffer, std::size_t most_bytes = absurd_bytes) {
  return {address_of(buffer.iov_base), address_of(buffer.iov_base) + std::min(buffer.iov_len, most_bytes)};
}

// `call` returns how many items of `item_bytes` it has moved, or a negative number.
template <class Call>
[[gnu::noinline]] auto with_loans(std::span<const iovec> buffers, Direction direction, std::size_t item_bytes,
                                  Call call) {
  Runtime& runtime = Runtime::instance();
  EarlyAccesses& accesses = runtime.early_accesses;
  std::vector<std::pair<iovec, GuardedPages::Loan>> loans;
  int error = errno;
  {
    const std::scoped_lock lock(runtime.mutex);
    for (const iovec buffer : buffers) loans.emplace_back(buffer, accesses.lend(range_of(buffer)));
  }
  errno = error;
  const auto items = call();
  error = errno;
  {
    const std::scoped_lock lock(runtime.mutex);
    std::size_t left = items > 0 ? static_cast<std::size_t>(items) * item_bytes : 0;
    for (const auto& [buffer, loan] : loans) {
      accesses.take_back(loan, range_of(buffer, left), direction == Direction::in);
      left -= std::min(left, buffer.iov_len);
    }
  }
  errno = error;
  return items;
}

// For any other memory this takes no lock, since signal handlers and the runtime itself make these calls too.
template <class Call>
auto on_buffers(std::span<const iovec> buffers, Direction direction, Call call, std::size_t item_bytes = 1) {
  const auto may_be_guarded = [](const iovec& buffer) {
    const Address address = address_of(buffer.iov_base);
    return AddressSpace::is_reserved(address) && Runtime::instance().early_accesses.may_guard(address);
  };
  return std::ranges::any_of(buffers, may_be_guarded) ? with_loans(buffers, direction, item_bytes, call) : call();
}

template <class Call>
auto on_buffer(const void* start, std::size_t items, Direction direction, Call call, std::size_t item_bytes = 1) {
  const iovec buffer{const_cast<void*>(start), items * item_bytes};
  return on_buffers({&buffer, 1}, direction, call, item_bytes);
}

// Linux refuses a bad list with an error of its own.
template <class Count>
std::span<const iovec> list_of(const iovec* buffers, Count count) {
  if (buffers == nullptr || std::cmp_less(count, 0) || std::cmp_greater(count, IOV_MAX)) return {};
  return {buffers, static_cast<std::size_t>(count)};
}

std::span<const iovec> list_of(const msghdr* message) {
  return message == nullptr ? std::span<const iovec>() : list_of(message->msg_iov, message->msg_iovlen);
}

}  // namespace

// Defines the symbol `name`. The headers declare some of these names inline, so the function has another in C++. The
// last arguments are the body, in which `call` calls the C library's own.
#define STAND_IN(Result, name, parameters, arguments, ...)                                     \
  Result own_##name parameters __asm__(#name);                                                 \
  [[gnu::visibility("default")]] Result own_##name parameters {                                \
    static const auto next = reinterpret_cast<decltype(&own_##name)>(dlsym(RTLD_NEXT, #name)); \
    const auto call = [&] { return next arguments; };                                          \
    return __VA_ARGS__;                                                                        \
  }

using enum Direction;

extern "C" {

// clang-format off
STAND_IN(ssize_t, read, (int file, void* to, size_t n), (file, to, n), on_buffer(to, n, in, call))
STAND_IN(ssize_t, pread, (int file, void* to, size_t n, off_t at), (file, to, n, at), on_buffer(to, n, in, call))
STAND_IN(ssize_t, pread64, (int file, void* to, size_t n, off_t at), (file, to, n, at), on_buffer(to, n, in, call))
STAND_IN(ssize_t, recv, (int file, void* to, size_t n, int flags), (file, to, n, flags), on_buffer(to, n, in, call))
STAND_IN(ssize_t, getrandom, (void* to, size_t n, unsigned flags), (to, n, flags), on_buffer(to, n, in, call))
STAND_IN(ssize_t, recvfrom, (int file, void* to, size_t n, int flags, sockaddr* peer, socklen_t* length),
         (file, to, n, flags, peer, length), on_buffer(to, n, in, call))
STAND_IN(ssize_t, readv, (int file, const iovec* to, int n), (file, to, n), on_buffers(list_of(to, n), in, call))
STAND_IN(ssize_t, preadv, (int file, const iovec* to, int n, off_t at), (file, to, n, at),
         on_buffers(list_of(to, n), in, call))
STAND_IN(ssize_t, recvmsg, (int file, msghdr* to, int flags), (file, to, flags), on_buffers(list_of(to), in, call))
STAND_IN(size_t, fread, (void* to, size_t size, size_t n, FILE* file), (to, size, n, file),
         on_buffer(to, n, in, call, size))
STAND_IN(size_t, fread_unlocked, (void* to, size_t size, size_t n, FILE* file), (to, size, n, file),
         on_buffer(to, n, in, call, size))

STAND_IN(ssize_t, write, (int file, const void* from, size_t n), (file, from, n), on_buffer(from, n, out, call))
STAND_IN(ssize_t, pwrite, (int file, const void* from, size_t n, off_t at), (file, from, n, at),
         on_buffer(from, n, out, call))
STAND_IN(ssize_t, pwrite64, (int file, const void* from, size_t n, off_t at), (file, from, n, at),
         on_buffer(from, n, out, call))
STAND_IN(ssize_t, send, (int file, const void* from, size_t n, int flags), (file, from, n, flags),
         on_buffer(from, n, out, call))
STAND_IN(ssize_t, sendto, (int file, const void* from, size_t n, int flags, const sockaddr* peer, socklen_t length),
         (file, from, n, flags, peer, length), on_buffer(from, n, out, call))
STAND_IN(ssize_t, writev, (int file, const iovec* from, int n), (file, from, n),
         on_buffers(list_of(from, n), out, call))
STAND_IN(ssize_t, pwritev, (int file, const iovec* from, int n, off_t at), (file, from, n, at),
         on_buffers(list_of(from, n), out, call))
STAND_IN(ssize_t, sendmsg, (int file, const msghdr* from, int flags), (file, from, flags),
         on_buffers(list_of(from), out, call))
STAND_IN(size_t, fwrite, (const void* from, size_t size, size_t n, FILE* file), (from, size, n, file),
         on_buffer(from, n, out, call, size))
STAND_IN(size_t, fwrite_unlocked, (const void* from, size_t size, size_t n, FILE* file), (from, size, n, file),
         on_buffer(from, n, out, call, size))
// clang-format on

}  // extern "C"
}  // namespace warpscope::simulator::runtime::io
