#include "user_code/worker/pause.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace warpscope::user_code {
namespace {

// Any aligned word of an argument may be a pointer, as inside Thrust's iterators.
std::vector<Allocation> allocations_in(std::span<const std::byte> argument, const PausedMemory& memory) {
  std::vector<Allocation> found;
  for (std::size_t at = 0; at + sizeof(Address) <= argument.size(); at += sizeof(Address)) {
    Address address = 0;
    std::memcpy(&address, &argument[at], sizeof address);
    if (const Allocation allocation = memory.allocation_at(address); allocation.bytes > 0) found.push_back(allocation);
  }
  return found;
}

void answer(const Request& request, void* const* arguments, const TransferBuffer& transfer, const PausedMemory& memory,
            Reply& reply) {
  if (request.kind == Request::Kind::get) {
    memory.get(request.address, std::span(transfer.data(), request.bytes));
    return;
  }
  const std::span argument(static_cast<const std::byte*>(arguments[request.argument]), request.bytes);
  const std::vector<Allocation> allocations = allocations_in(argument, memory);
  std::ranges::copy(std::as_bytes(std::span(allocations)), std::ranges::copy(argument, transfer.data()).out);
  reply.allocations = allocations.size();
}

}  // namespace

void pause_before_launch(std::string_view symbol, const gpu::LaunchShape& shape, void* const* arguments,
                         const TransferBuffer& transfer, const PausedMemory& memory) {
  *std::ranges::copy(std::as_bytes(std::span(symbol)), transfer.data()).out = {};
  for (Reply reply{.outcome = Reply::Outcome::paused, .shape = shape};;) {
    send(socket_descriptor, &reply, sizeof reply, MSG_NOSIGNAL);
    Request request;
    if (recv(socket_descriptor, &request, sizeof request, 0) != sizeof request) _exit(0);
    if (request.kind == Request::Kind::resume) return;
    reply = {};
    try {
      answer(request, arguments, transfer, memory, reply);
    } catch (const std::exception& error) {
      // The user's code is on the stack, and must not see the exception.
      reply.outcome = Reply::Outcome::refused;
      std::string_view(error.what()).copy(reply.text.data(), reply.text.size() - 1);
    }
  }
}

}  // namespace warpscope::user_code
