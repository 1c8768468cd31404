// The code that runs in the worker process: it serves the requests of protocol.hpp.

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cstdio>
#include <thread>

#include "gpu/check.hpp"
#include "user_code/worker/server.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::user_code {
namespace {

void explain(const std::exception& error, bool on_card, Reply& reply) {
  std::string text = error.what();
  reply.outcome = Reply::Outcome::machine_error;
  if (const auto* fault = dynamic_cast<const Fault*>(&error)) {
    reply.outcome = fault->kind == Fault::Kind::refused ? Reply::Outcome::refused : Reply::Outcome::crashed;
    reply.shape = fault->shape;
  }
  // The error from a kernel's crash is sticky in the CUDA context. If there is one, it is the real cause of `error`.
  if (const std::string crash = on_card ? crash_on_card() : ""; !crash.empty()) {
    reply.outcome = Reply::Outcome::crashed;
    text = crash;
  }
  text.copy(reply.text.data(), reply.text.size() - 1);
}

}  // namespace

void serve_as_worker(const std::vector<std::string>& arguments) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // This thread exits the worker when the program's end of the socket closes, so that a hung kernel cannot outlive it.
  std::thread([] {
    pollfd program{socket_descriptor, POLLRDHUP};
    while (poll(&program, 1, -1) < 0) {
    }
    _exit(0);
  }).detach();

  const bool on_card = arguments.front() == worker_flag;
  std::unique_ptr<WorkerServer> server;
  if (on_card) static_cast<void>(cudaFree(nullptr));  // starts CUDA while the program is still compiling
  for (Request request; recv(socket_descriptor, &request, sizeof request, 0) == sizeof request;) {
    Reply reply;
    try {
      if (!server) server = on_card ? make_card_server() : make_simulator_server();
      server->serve(request, reply);
    } catch (const std::exception& error) {
      explain(error, on_card, reply);
    }
    std::fflush(stdout);
    std::clearerr(stdout);
    send(socket_descriptor, &reply, sizeof reply, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace warpscope::user_code
