// A user's kernel and its configure(), on a simulator::Device. This needs no CUDA toolkit.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "core/error.hpp"
#include "simulator/card/simulated_card.hpp"
#include "simulator/execution/device.hpp"
#include "user_code/worker/simulated_code.hpp"
#include "user_code/worker/simulator_log.hpp"

namespace warpscope::user_code {
namespace {

bool card_accepts(const gpu::LaunchShape& shape, const simulator::KernelFacts& facts) {
  const cudaDeviceProp card = simulator::runtime::simulated_properties(0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto fits = [](unsigned side, int most) { return side >= 1 && std::cmp_less_equal(side, most); };
    if (!fits(shape.grid[axis], card.maxGridSize[axis]) || !fits(shape.block[axis], card.maxThreadsDim[axis]))
      return false;
    if (facts.required_threads && std::cmp_not_equal(shape.block[axis], (*facts.required_threads)[axis])) return false;
  }
  return shape.threads() <= card.maxThreadsPerBlock && shape.threads() <= facts.max_threads.value_or(shape.threads()) &&
         std::cmp_less_equal(shape.shared_bytes + facts.static_shared_bytes, card.sharedMemPerBlockOptin);
}

class SimulatedKernel final : public SimulatedCode {
 public:
  explicit SimulatedKernel(const Binary& binary)
      : device_({.library_folders = binary.settings.library_folders}), symbol_(binary.symbol) {
    try {
      const int module = device_.load(ptx::read_module(binary.code));
      kernel_ = find(module, binary.symbol);
      configure_ = find(module, "warpscope_configure");
    } catch (const BadInput& unreadable) {
      send_message(simulator::Refusal{fmt::format("device code that cannot be read ({})", unreadable.what())});
      throw Fault(Fault::Kind::crashed, "it cannot be loaded");
    }
  }

  Address allocate(std::int64_t bytes) override { return device_.allocate(bytes, allocations_++); }
  void release(Address address) override { device_.free(address); }

  void put(Address address, std::span<const std::byte> bytes) override {
    device_.begin(next_work());
    device_.write(address, bytes);
    device_.end();
  }

  void get(Address address, std::span<std::byte> bytes) override {
    device_.begin(next_work());
    device_.read(address, bytes);
    device_.end();
  }

  Allocation allocation_at(Address address) override {
    const simulator::Region* const region = device_.region_near(address);
    if (region == nullptr || region->is_freed || !region->contains(address, 1)) return {};
    return {region->address, region->bytes};
  }

  void launch(std::vector<Words>& sequence, double seconds, const BeforeLaunch& before, Reply& reply) override {
    deadline_ = std::chrono::steady_clock::now() +
                std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
    reply.shape = configure(sequence.front());
    if (!card_accepts(reply.shape, device_.facts(kernel_)))
      throw Fault(Fault::Kind::refused, "invalid argument", reply.shape);
    for (Words& words : sequence) {
      if (before) announce(before, reply.shape, words);
      run(kernel_, reply.shape, words);
    }
    reply.launches = std::ssize(sequence);
  }

 private:
  using ShapeNumbers = std::array<unsigned, 7>;

  simulator::KernelId find(int module, const std::string& symbol) {
    const std::optional<simulator::KernelId> kernel = device_.kernel(module, symbol);
    if (!kernel) throw BadInput("it has no kernel " + symbol);
    device_.facts(*kernel);  // decodes it now, so that this is not counted against the time limit
    return *kernel;
  }

  simulator::Work next_work() { return {.after = {works_++}}; }

  // The time that it takes does not count against the kernel.
  void announce(const BeforeLaunch& before, const gpu::LaunchShape& shape, Words& words) {
    const auto start = std::chrono::steady_clock::now();
    before(symbol_, shape, pointers_to(words).data());
    deadline_ += std::chrono::steady_clock::now() - start;
  }

  gpu::LaunchShape configure(Words words) {
    words.push_back(shape_numbers_);
    run(configure_, {{1, 1, 1}, {1, 1, 1}}, words);
    ShapeNumbers numbers{};
    get(shape_numbers_, std::as_writable_bytes(std::span(numbers)));
    return {{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}, numbers[6]};
  }

  void run(simulator::KernelId kernel, const gpu::LaunchShape& shape, const Words& words) {
    const simulator::KernelFacts& facts = device_.facts(kernel);
    simulator::Launch launch{.work = next_work(),
                             .grid = {shape.grid[0], shape.grid[1], shape.grid[2]},
                             .block = {shape.block[0], shape.block[1], shape.block[2]},
                             .dynamic_shared_bytes = shape.shared_bytes,
                             .arguments = std::vector<std::byte>(facts.argument_bytes),
                             .deadline = deadline_};
    for (std::size_t index = 0; const auto& [offset, bytes] : facts.parameters)
      std::memcpy(&launch.arguments[offset], &words.at(index++), bytes);
    simulator::LaunchResult result = device_.launch(kernel, launch);

    std::fwrite(result.output.data(), 1, result.output.size(), stdout);
    std::fwrite(result.errors.data(), 1, result.errors.size(), stdout);
    send_message(simulator::LaunchReport{.counters = result.counters});
    for (simulator::Finding& finding : result.findings) {
      finding.allocation = argument_with(finding.allocation, words);
      send_message(finding);
    }
    if (result.refusal) send_message(*result.refusal);
    if (result.ending != simulator::Ending::finished) throw Fault(Fault::Kind::crashed, "a launch failed", shape);
  }

  // The index of the argument that points to this allocation. SimulatorLog turns it into the parameter's name.
  [[nodiscard]] int argument_with(simulator::HostCall allocation, const Words& words) const {
    const auto found = std::ranges::find_if(words, [&](Address word) {
      const simulator::Region* const region = device_.region_near(word);
      return region != nullptr && region->address == word && region->allocated_at == allocation;
    });
    return found != words.end() ? static_cast<int>(found - words.begin()) : simulator::no_call;
  }

  simulator::Device device_;
  std::string symbol_;
  Address shape_numbers_ = device_.allocate(sizeof(ShapeNumbers));
  simulator::KernelId kernel_;
  simulator::KernelId configure_;
  simulator::HostCall allocations_ = 0;
  std::int64_t works_ = 0;
  std::chrono::steady_clock::time_point deadline_;
};

}  // namespace

std::unique_ptr<SimulatedCode> load_simulated_kernel(const Binary& binary) {
  return std::make_unique<SimulatedKernel>(binary);
}

}  // namespace warpscope::user_code
