#include "simulator/execution/device.hpp"

#include <algorithm>
#include <cfenv>
#include <deque>
#include <map>
#include <stdexcept>
#include <utility>

#include "simulator/access/transfer.hpp"
#include "simulator/execution/grid_run.hpp"
#include "simulator/memory/host_view.hpp"

namespace warpscope::simulator {
namespace {

// The program may have changed how its thread rounds, or made it flush subnormals.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&earlier_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&earlier_); }

 private:
  std::fenv_t earlier_{};
};

}  // namespace

struct Device::State {
  std::vector<std::string> library_folders;
  Workers workers;
  AddressSpace memory;
  WorkLog works;
  std::deque<LinkedModule> modules;
  std::map<std::pair<int, int>, Kernel> kernels;  // each is built when it is first asked for
  std::unique_ptr<Transfer> transfer;

  explicit State(Options options)
      : library_folders(std::move(options.library_folders)),
        workers(options.threads > 0 ? options.threads : usable_processors()) {}

  const Kernel& kernel(KernelId id) {
    const std::pair key(id.module, id.function);
    if (!kernels.contains(key)) kernels.emplace(key, build_kernel(modules.at(id.module), id.function));
    return kernels.at(key);
  }
};

Device::Device(Options options) : state_(std::make_unique<State>(std::move(options))) {}

Device::~Device() = default;

int Device::load(ptx::Module module, const Placer& place) {
  state_->modules.push_back(link(std::move(module), state_->memory, state_->library_folders, place));
  return static_cast<int>(state_->modules.size()) - 1;
}

std::optional<KernelId> Device::kernel(int module, const std::string& mangled_name) const {
  const std::vector<ptx::Function>& functions = state_->modules.at(module).module.functions;
  const auto found = std::ranges::find(functions, mangled_name, &ptx::Function::name);
  if (found == functions.end() || !found->is_kernel || !found->is_defined) return std::nullopt;
  return KernelId{module, static_cast<int>(found - functions.begin())};
}

const Region* Device::variable(int module, const std::string& mangled_name) const {
  const LinkedModule& linked = state_->modules.at(module);
  const auto found = std::ranges::find(linked.module.variables, mangled_name, &ptx::Variable::name);
  if (found == linked.module.variables.end()) return nullptr;
  const Address address = linked.addresses[found - linked.module.variables.begin()];
  return address == 0 ? nullptr : region_near(address);
}

const KernelFacts& Device::facts(KernelId kernel) {
  const DefaultFloatingPoint rounding;
  return state_->kernel(kernel).facts;
}

Address Device::reserve(std::int64_t bytes) { return state_->memory.reserve(bytes); }

void Device::add(Region region) { state_->memory.add(std::move(region)); }

Address Device::allocate(std::int64_t bytes, HostCall call) {
  const Address address = reserve(bytes);
  add({.address = address, .bytes = bytes, .allocated_at = call});
  return address;
}

void Device::free(Address address, HostCall call) { state_->memory.free(address, call); }

const Region* Device::region_near(Address address) const { return state_->memory.region_near(address); }

void Device::look_at(const Region& region, Contents& contents) {
  Allocation& allocation = *state_->memory.find(region.address, region.bytes);
  const auto size = static_cast<std::uint64_t>(region.bytes);
  const std::uint64_t start = allocation.offset_of(region.address);
  contents.bytes.resize(size);
  contents.written.clear();
  if (region.fetch) {
    region.fetch(region.address, contents.bytes);
  } else {
    std::copy_n(allocation.data(start), size, contents.bytes.begin());
  }
  for (std::uint64_t done = 0, count = 0; done < size; done += count) {
    count = std::min(size - done, page_bytes - (start + done) % page_bytes);
    const std::byte* const bits = allocation.defined(start + done);
    if (bits == nullptr || std::cmp_equal(std::count(bits, bits + count, std::byte{0xff}), count)) continue;
    contents.written.resize(size, std::byte{0xff});
    std::copy_n(bits, count, &contents.written[done]);
  }
}

void Device::begin(const Work& work) {
  state_->works.begin(work);
  state_->works.end(0);
  state_->transfer = std::make_unique<Transfer>(state_->memory, state_->works);
}

void Device::write(Address to, std::span<const std::byte> bytes) { state_->transfer->write(to, bytes); }

void Device::read(Address from, std::span<std::byte> bytes) { state_->transfer->read(from, bytes); }

void Device::copy(Address to, Address from, std::int64_t bytes) { state_->transfer->copy(to, from, bytes); }

void Device::fill(Address to, std::byte value, std::int64_t bytes) { state_->transfer->fill(to, value, bytes); }

std::vector<Finding> Device::end() { return std::exchange(state_->transfer, nullptr)->findings(); }

LaunchResult Device::launch(KernelId kernel, const Launch& launch) {
  const DefaultFloatingPoint rounding;
  const Kernel& built = state_->kernel(kernel);
  if (std::ssize(launch.arguments) < built.facts.argument_bytes)
    throw std::logic_error("a launch must give all of the kernel's arguments");
  return run_grid(built, launch, state_->memory, state_->works, state_->workers);
}

HostView Device::host_view() { return {state_->memory, state_->works}; }

}  // namespace warpscope::simulator
