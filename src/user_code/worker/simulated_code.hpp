#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "user_code/worker/protocol.hpp"

namespace warpscope::user_code {

// A user's code in the simulator, with the memory that it runs on. What the simulator finds is written as messages, on
// simulator::message_descriptor. A process can have only one.
class SimulatedCode {
 public:
  SimulatedCode() = default;
  SimulatedCode(const SimulatedCode&) = delete;
  SimulatedCode& operator=(const SimulatedCode&) = delete;
  virtual ~SimulatedCode() = default;

  virtual Address allocate(std::int64_t bytes) = 0;
  virtual void release(Address address) = 0;
  virtual void put(Address address, std::span<const std::byte> bytes) = 0;
  virtual void get(Address address, std::span<std::byte> bytes) = 0;
  // It has no bytes if there is none.
  virtual Allocation allocation_at(Address address) = 0;

  using BeforeLaunch = std::function<void(std::string_view symbol, const gpu::LaunchShape&, void* const* arguments)>;
  // Notes the shape and the number of the launches in `reply`. Throws Fault. A kernel gives up after `seconds`, and
  // says where it was. `before`, if it is set, is called before each launch of a kernel.
  virtual void launch(std::vector<Words>& sequence, double seconds, const BeforeLaunch& before, Reply& reply) = 0;
};

// These two throw Fault.
std::unique_ptr<SimulatedCode> load_simulated_kernel(const Binary& binary);
std::unique_ptr<SimulatedCode> load_simulated_host_code(const Binary& binary);

}  // namespace warpscope::user_code
