#include "simulator/runtime/modules.hpp"

#include <algorithm>
#include <string_view>

#include "core/error.hpp"
#include "simulator/card/failure.hpp"
#include "simulator/card/fat_binary.hpp"
#include "simulator/card/simulated_card.hpp"
#include "simulator/runtime/pointers.hpp"

namespace warpscope::simulator::runtime {

std::string_view ptx_in(const FatBinary& binary) {
  const std::vector<PtxEntry> entries = ptx_entries(binary.wrapper);
  if (entries.empty()) throw BadInput("it has machine code only");
  return entries.front().bytes;
}

int Modules::load(FatBinary& binary) {
  if (binary.module) return *binary.module;
  if (const Cudart* card = backend_.card()) NVIDIAS(*card, __cudaInitModule)(binary.card_handle);

  std::map<std::string, std::optional<Region>> regions;
  std::map<std::byte*, std::vector<std::byte>> kept_values;
  for (const Symbol& symbol : binary.symbols) {
    if (symbol.managed_pointer != nullptr && *symbol.managed_pointer != nullptr && backend_.card() == nullptr) {
      auto* const value = static_cast<std::byte*>(*symbol.managed_pointer);
      kept_values[value].assign(value, value + symbol.bytes);
    }
    regions[symbol.name] = region_for(symbol);
  }
  binary.module = device_.load(ptx::read_module(ptx_in(binary)),
                               [&](const ptx::Variable& variable) { return regions[variable.name]; });
  for (const auto& [place, value] : kept_values) std::ranges::copy(value, place);
  return *binary.module;
}

std::optional<Region> Modules::region_for(const Symbol& symbol) {
  const std::optional<Address> address = backend_.place(symbol);
  if (!address) return std::nullopt;
  const Region::Kind unmanaged = symbol.is_constant ? Region::Kind::constant : Region::Kind::variable;
  return Region{.kind = symbol.managed_pointer != nullptr ? Region::Kind::host : unmanaged,
                .address = *address,
                .bytes = static_cast<std::int64_t>(symbol.bytes),
                .name = ptx::readable_name(symbol.name),
                .fetch = backend_.fetcher()};
}

void Modules::unload_all() {
  for (auto& [stub, kernel] : kernels_) kernel = {kernel.binary, kernel.name};
  for (FatBinary& binary : binaries_) {
    if (!binary.module) continue;
    const int module = *binary.module;
    binary.module.reset();
    for (const Symbol& symbol : binary.symbols) {
      if (const Region* region = device_.variable(module, symbol.name)) device_.free(region->address);
    }
    // The host may use a managed variable's address at any time.
    if (std::ranges::any_of(binary.symbols, [](const Symbol& symbol) { return symbol.managed_pointer != nullptr; }))
      load(binary);
  }
}

Kernel& Modules::kernel(const void* stub) {
  require(stub != nullptr, cudaErrorInvalidDeviceFunction, "The kernel is a null pointer.");
  const auto found = kernels_.find(stub);
  require(found != kernels_.end(), cudaErrorInvalidResourceHandle, "The function is not a __global__ one.");
  return found->second;
}

const Region& Modules::variable(const void* symbol) {
  for (FatBinary& binary : binaries_) {
    for (const Symbol& known : binary.symbols) {
      const void* const stand_in = known.managed_pointer != nullptr ? *known.managed_pointer : known.shadow;
      if (symbol == nullptr || stand_in != symbol) continue;
      if (const Region* region = device_.variable(load(binary), known.name)) return *region;
    }
  }
  throw Failure(cudaErrorInvalidSymbol,
                "The symbol is not a __device__ or __constant__ variable. Give the variable itself, with no & before "
                "it, no index after it and no quotes around it.");
}

std::vector<Modules::Variable> Modules::loaded_variables() const {
  std::vector<Variable> variables;
  for (const FatBinary& binary : binaries_) {
    if (!binary.module) continue;
    const int module = *binary.module;
    for (const Symbol& symbol : binary.symbols) {
      if (const Region* region = device_.variable(module, symbol.name))
        variables.push_back({region, symbol.name, module});
    }
  }
  return variables;
}

KernelId Modules::id_of(const Kernel& kernel) {
  const std::optional<KernelId> id = device_.kernel(load(*kernel.binary), kernel.name);
  require(id.has_value(), cudaErrorInvalidDeviceFunction, "The kernel was not compiled for the device.");
  return *id;  // NOLINT(bugprone-unchecked-optional-access): require() has checked it
}

cudaFuncAttributes Modules::attributes(const void* stub) {
  const Kernel& known = kernel(stub);
  if (cudaFuncAttributes answer{}; PASS_ON(backend_, cudaFuncGetAttributes, &answer, stub)) return answer;
  const KernelFacts& facts = device_.facts(id_of(known));
  const cudaDeviceProp& card = backend_.properties();
  const auto shared_bytes = static_cast<std::size_t>(facts.static_shared_bytes);
  const std::size_t shared_room = card.sharedMemPerBlock - std::min(shared_bytes, card.sharedMemPerBlock);
  return {.sharedSizeBytes = shared_bytes,
          .localSizeBytes = static_cast<std::size_t>(facts.local_bytes),
          .maxThreadsPerBlock = static_cast<int>(
              std::min<std::int64_t>(facts.max_threads.value_or(card.maxThreadsPerBlock), card.maxThreadsPerBlock)),
          .numRegs = assumed_registers,
          .ptxVersion = simulated_architecture,
          .binaryVersion = simulated_architecture,
          .maxDynamicSharedSizeBytes = known.most_dynamic_shared_bytes.value_or(static_cast<int>(shared_room)),
          .preferredShmemCarveout = known.carveout};
}

const Symbol* Modules::shadowed_at(Address address) const {
  for (const FatBinary& binary : binaries_) {
    for (const Symbol& symbol : binary.symbols) {
      if (symbol.shadow != nullptr && address - address_of(symbol.shadow) < symbol.bytes) return &symbol;
    }
  }
  return nullptr;
}

}  // namespace warpscope::simulator::runtime
