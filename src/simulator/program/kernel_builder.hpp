#pragma once

#include <map>
#include <optional>
#include <vector>

#include "simulator/program/kernel.hpp"

namespace warpscope::simulator {

// Gathers what a kernel's routines share, as they are lowered one by one.
class KernelBuilder {
 public:
  KernelBuilder(const LinkedModule& linked, int entry);

  [[nodiscard]] const ptx::Module& module() const { return linked_.module; }
  [[nodiscard]] KernelFacts& facts() { return kernel_.facts; }

  RowIndex constant(std::uint32_t value);
  // The entry of Kernel::lines for the innermost of the user's lines that the location was inlined into.
  int line_of(int location);
  [[nodiscard]] bool is_library(int location) const {
    return location != ptx::none && linked_.is_library[module().locations[location].file];
  }
  // A variable's address within its own space. Nothing if it has none here.
  std::optional<Address> address_of(int variable);

  void will_call(int function);
  void will_call_through_pointer();
  void may_signal_host() { kernel_.may_signal_host = true; }

  Kernel build() &&;

 private:
  std::optional<Address> shared_address(int variable);

  const LinkedModule& linked_;
  Kernel kernel_;
  std::vector<int> to_lower_;
  bool calls_through_pointer_ = false;
  std::map<std::uint32_t, RowIndex> constants_;
  std::map<std::pair<int, int>, int> lines_;  // by file and line
  std::map<int, std::size_t> shared_slots_;   // by variable. All the dynamic ones are one, under ptx::none
};

}  // namespace warpscope::simulator
