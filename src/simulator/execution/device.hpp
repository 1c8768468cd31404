#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ptx/module.hpp"
#include "simulator/model/kernel_facts.hpp"
#include "simulator/model/launch.hpp"
#include "simulator/model/region.hpp"

namespace warpscope::simulator {

class HostView;

struct KernelId {
  int module = 0;
  int function = 0;
};

// A simulated GPU: its memory, its modules, and the checks on both. Work is done at once, in the order of the calls,
// and gives the same results on any number of host threads. One thread at a time may call it.
//
//   Device device;
//   const int module = device.load(ptx::read_module(text));
//   const Address array = device.allocate(4096);
//   const LaunchResult result = device.launch(*device.kernel(module, "fill"), {.block = {256}, .arguments = ...});
class Device {
 public:
  struct Options {
    int threads = 0;  // 0 for as many as the process may use
    // Code from files under these folders is a library's, so its findings and counts go to the line that called it.
    std::vector<std::string> library_folders;
  };

  Device() : Device(Options{}) {}
  explicit Device(Options options);
  ~Device();

  // Says where a variable of a module already lies. Nothing leaves it to the simulator.
  using Placer = std::function<std::optional<Region>(const ptx::Variable&)>;

  // Gives the module's global and constant variables their memory and initial values, except those that have a `fetch`.
  int load(ptx::Module module, const Placer& place = {});
  [[nodiscard]] std::optional<KernelId> kernel(int module, const std::string& mangled_name) const;
  [[nodiscard]] const Region* variable(int module, const std::string& mangled_name) const;
  const KernelFacts& facts(KernelId kernel);

  // An address for a new region, which is a multiple of 4096, and far from every other region, freed ones too. The
  // addresses are the same in every run, and the host has nothing mapped there.
  Address reserve(std::int64_t bytes);
  // Freed regions that it overlaps are forgotten. Throws std::bad_alloc.
  void add(Region region);
  Address allocate(std::int64_t bytes, HostCall call = no_call);
  // `address` must be the start of a region that is in use.
  void free(Address address, HostCall call = no_call);
  // The region that holds the address, freed or not, or else the nearest within 64 MiB, or else null. It takes no lock
  // and allocates nothing.
  [[nodiscard]] const Region* region_near(Address address) const;

  struct Contents {
    std::vector<std::byte> bytes;
    std::vector<std::byte> written;  // a set bit for each bit that has been written. Empty if all have
  };
  // Looks at a region in use. No check takes that for an access. The memory of `contents` is reused, since
  // getting new pages takes longer than filling them.
  void look_at(const Region& region, Contents& contents);

  // Starts a copy or a fill, which may take any number of the four calls below. Their ranges must each lie within one
  // region. For a region with a `fetch` they move no bytes, and only check and record the access.
  void begin(const Work& work);
  void write(Address to, std::span<const std::byte> bytes);
  void read(Address from, std::span<std::byte> bytes);
  void copy(Address to, Address from, std::int64_t bytes);
  void fill(Address to, std::byte value, std::int64_t bytes);
  // Returns its races with other streams.
  std::vector<Finding> end();

  // The grid, the block and the shared size must be ones that a card accepts.
  LaunchResult launch(KernelId kernel, const Launch& launch);

  HostView host_view();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpscope::simulator
