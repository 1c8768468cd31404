#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace warpscope {

// SplitMix64's output function: a hash in which each bit of the input changes about half of the output's.
HOST_DEVICE constexpr std::uint64_t scramble(std::uint64_t value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

// Counter-based random numbers. Each is a hash of the stream's key and of a counter, so any thread can draw any of
// them, in any order, on the host or on the device. Saved scenes and commands hold seeds, so these formulas must not
// change.
//
//   const RandomStream noise = RandomStream(seed).substream(frame);
//   pixel[i] = noise.uniform_float(i);
class RandomStream {
 public:
  HOST_DEVICE constexpr explicit RandomStream(std::uint64_t seed) : key_(scramble(seed)) {}

  // An independent stream for each index.
  [[nodiscard]] HOST_DEVICE constexpr RandomStream substream(std::uint64_t index) const {
    return RandomStream(key_ + index);
  }

  [[nodiscard]] HOST_DEVICE constexpr std::uint64_t bits(std::uint64_t counter) const {
    return scramble(key_ + counter);
  }

  // These two are uniform in [0, 1).
  [[nodiscard]] HOST_DEVICE constexpr float uniform_float(std::uint64_t counter) const {
    return static_cast<float>(static_cast<unsigned>(bits(counter) >> 40)) * 0x1p-24F;
  }
  [[nodiscard]] HOST_DEVICE constexpr double uniform_double(std::uint64_t counter) const {
    return static_cast<double>(static_cast<std::int64_t>(bits(counter) >> 11)) * 0x1p-53;
  }

 private:
  std::uint64_t key_;
};

// The numbers of one stream, one after another.
class RandomSequence {
 public:
  explicit RandomSequence(RandomStream stream) : stream_(stream) {}

  std::uint64_t bits() { return stream_.bits(next_++); }
  bool one_in(std::uint64_t count) { return bits() % count == 0; }
  double uniform() { return stream_.uniform_double(next_++); }

  // Approximately normal, with mean 0 and standard deviation 1. It is the scaled sum of four uniform numbers.
  double normal() {
    const std::uint64_t word = bits();
    const auto sum = static_cast<int>((word & 65535) + (word >> 16 & 65535) + (word >> 32 & 65535) + (word >> 48));
    return (sum - 2 * 65535) / 37837.0;
  }

 private:
  RandomStream stream_;
  std::uint64_t next_ = 0;
};

}  // namespace warpscope
