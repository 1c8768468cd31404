#pragma once

#include <cstdint>

#include "core/integers.hpp"
#include "user_code/contract/launcher.hpp"

// Packs the bytes of a ByteRows into bits, and unpacks them again.
namespace warpscope::user_code {

// The bytes, up to 64 of them, that one word of the packed form stands for. `index` counts words through all the rows.
class BitWord {
 public:
  HOST_DEVICE BitWord(const ByteRows& rows, std::int64_t index) {
    const std::int64_t words_a_row = divide_up(rows.width, 64);
    const std::int64_t x = index % words_a_row * 64;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is a pointer in the process that runs this
    bytes_ = reinterpret_cast<std::uint8_t*>(rows.address) + index / words_a_row * rows.pitch + x;
    count_ = rows.width - x < 64 ? static_cast<int>(rows.width - x) : 64;
  }

  [[nodiscard]] HOST_DEVICE std::uint64_t pack() const {
    std::uint64_t word = 0;
    for (int bit = 0; bit < count_; ++bit) word |= std::uint64_t{bytes_[bit] != 0} << bit;
    return word;
  }

  HOST_DEVICE void unpack(std::uint64_t word) const {
    for (int bit = 0; bit < count_; ++bit) bytes_[bit] = word >> bit & 1;
  }

 private:
  std::uint8_t* bytes_;
  int count_;
};

inline std::int64_t words_in(const ByteRows& rows) { return divide_up(rows.width, 64) * rows.rows; }

// For these two, the rows and the words are both in device memory.
void pack_bits(const ByteRows& rows, std::uint64_t* words, const gpu::Stream& stream);
void unpack_bits(const ByteRows& rows, const std::uint64_t* words, const gpu::Stream& stream);

}  // namespace warpscope::user_code
