#include "simulator/program/linked_module.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

bool lies_under(const std::string& file, const std::string& folder) {
  const auto relative = std::filesystem::path(file).lexically_normal().lexically_relative(
      std::filesystem::path(folder).lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

Region own_region(const ptx::Variable& variable, AddressSpace& memory) {
  return {.kind = variable.space == ptx::Space::constant ? Region::Kind::constant : Region::Kind::variable,
          .address = memory.reserve(variable.bytes),
          .bytes = variable.bytes,
          .name = ptx::readable_name(variable.name)};
}

void initialise(const ptx::Variable& variable, Allocation& allocation, const std::vector<Address>& addresses) {
  const Region& region = allocation.region();
  if (region.fetch || region.bytes < variable.bytes) return;
  const std::uint64_t start = allocation.offset_of(region.address);
  std::byte* const bytes = allocation.data(start);
  std::ranges::copy(std::as_bytes(std::span(variable.initial)), bytes);
  for (const auto& [offset, target, generic] : variable.relocations) {
    const Address address = target.kind == ptx::Operand::Kind::function ? function_address(target.index)
                                                                        : addresses[target.index] + target.value;
    std::memcpy(bytes + offset, &address, sizeof address);
  }
  allocation.define(start, region.bytes, nullptr);
}

}  // namespace

LinkedModule link(ptx::Module module, AddressSpace& memory, const std::vector<std::string>& library_folders,
                  const std::function<std::optional<Region>(const ptx::Variable&)>& place) {
  LinkedModule linked{.module = std::move(module)};
  for (const std::string& file : linked.module.files) {
    linked.is_library.push_back(
        std::ranges::any_of(library_folders, [&](const std::string& folder) { return lies_under(file, folder); }));
  }

  std::vector<std::pair<const ptx::Variable*, Allocation*>> placed;
  for (const ptx::Variable& variable : linked.module.variables) {
    Address& address = linked.addresses.emplace_back();
    if (variable.space == ptx::Space::shared || variable.is_extern) continue;
    std::optional<Region> region = place ? place(variable) : std::nullopt;
    Allocation& allocation = memory.add(region ? std::move(*region) : own_region(variable, memory));
    address = allocation.region().address;
    placed.emplace_back(&variable, &allocation);
  }
  for (const auto& [variable, allocation] : placed) initialise(*variable, *allocation, linked.addresses);
  return linked;
}

}  // namespace warpscope::simulator
