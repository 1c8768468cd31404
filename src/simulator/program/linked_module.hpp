#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ptx/module.hpp"
#include "simulator/memory/address_space.hpp"

namespace warpscope::simulator {

// A module whose global and constant variables have their memory.
struct LinkedModule {
  ptx::Module module;
  std::vector<Address> addresses;  // of each variable, or 0 if it is shared or is defined elsewhere
  std::vector<bool> is_library;    // for each file
};

LinkedModule link(ptx::Module module, AddressSpace& memory, const std::vector<std::string>& library_folders,
                  const std::function<std::optional<Region>(const ptx::Variable&)>& place);

}  // namespace warpscope::simulator
