#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simulator/runtime/backend.hpp"

namespace warpscope::simulator::runtime {

// The device code of one source file.
struct FatBinary {
  const void* wrapper = nullptr;
  void** card_handle = nullptr;
  std::vector<Symbol> symbols;
  std::optional<int> module;  // the Device's, once it is loaded
};

// Throws BadInput if it has none.
std::string_view ptx_in(const FatBinary& binary);

struct Kernel {
  FatBinary* binary = nullptr;
  std::string name;  // mangled
  // What cudaFuncSetAttribute has set.
  std::optional<int> most_dynamic_shared_bytes;
  int carveout = cudaSharedmemCarveoutDefault;
};

// The kernels and variables that the program registers as it starts. A file's PTX is read when it is first needed.
// Loading throws BadInput if that is missing or malformed.
class Modules {
 public:
  Modules(Device& device, Backend& backend) : device_(device), backend_(backend) {}

  FatBinary& add_binary(const void* wrapper) { return binaries_.emplace_back(wrapper); }
  void add_kernel(FatBinary& binary, const void* stub, const char* name) { kernels_[stub] = {&binary, name}; }
  int load(FatBinary& binary);
  // Variables get their initial values again, as after a reset. Managed ones keep theirs.
  void unload_all();

  // These throw a Failure if the address stands for no such thing.
  Kernel& kernel(const void* stub);
  const Region& variable(const void* symbol);

  struct Variable {
    const Region* region = nullptr;
    std::string symbol;
    int module = 0;
  };
  [[nodiscard]] std::vector<Variable> loaded_variables() const;

  KernelId id_of(const Kernel& kernel);
  cudaFuncAttributes attributes(const void* stub);
  // The variable whose shadow on the host holds this address, or null.
  [[nodiscard]] const Symbol* shadowed_at(Address address) const;

 private:
  std::optional<Region> region_for(const Symbol& symbol);

  Device& device_;
  Backend& backend_;
  std::deque<FatBinary> binaries_;
  std::map<const void*, Kernel> kernels_;
};

}  // namespace warpscope::simulator::runtime
