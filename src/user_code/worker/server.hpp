#pragma once

#include <exception>
#include <memory>
#include <string>

#include "user_code/worker/protocol.hpp"

namespace warpscope::user_code {

// The part of a worker process that carries out requests, on a card or in the simulator.
class WorkerServer {
 public:
  WorkerServer() = default;
  WorkerServer(const WorkerServer&) = delete;
  WorkerServer& operator=(const WorkerServer&) = delete;
  virtual ~WorkerServer() = default;

  virtual void serve(const Request& request, Reply& reply) = 0;
};

std::unique_ptr<WorkerServer> make_card_server();
std::unique_ptr<WorkerServer> make_simulator_server();

// Describes the error that a kernel's crash has left in the card's context. Returns an empty string if there is none.
std::string crash_on_card();

}  // namespace warpscope::user_code
