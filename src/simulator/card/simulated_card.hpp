#pragma once

#include <driver_types.h>

#include <cstddef>

// What the simulator says of the card that it stands for. Its figures are those of a Tesla T4.
namespace warpscope::simulator::runtime {

constexpr int simulated_architecture = 75;
constexpr int greatest_simulated_priority = -5;
// Only the assembler knows how many registers a kernel takes. With this many, they never limit a block or occupancy.
constexpr int assumed_registers = 32;

cudaDeviceProp simulated_properties(std::size_t memory_bytes);

// An attribute for something that the simulator lacks, such as textures, is 0.
int simulated_attribute(const cudaDeviceProp& properties, cudaDeviceAttr attribute);

}  // namespace warpscope::simulator::runtime
