#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"

namespace warpscope::simulator {

// The arrays and other objects in a frame's addressable bytes. They lie side by side in the frame, as the compiler put
// them, but their addresses have gaps between them, so that an overrun lands in nothing.
//
// An offset counts from the frame's start. A position is the same with the gaps.
class LocalArrays {
 public:
  struct Array {
    std::uint32_t offset = 0;
    std::uint32_t position = 0;
    std::uint32_t bytes = 0;  // with any padding that follows it
  };

  LocalArrays() = default;
  // `starts` are the offsets at which an array is known to begin, in any order.
  LocalArrays(std::vector<std::uint32_t> starts, std::uint32_t bytes);

  [[nodiscard]] std::uint32_t position_of(std::uint32_t offset) const;
  // The array that holds a position, or else the nearest.
  [[nodiscard]] const Array& nearest(std::int32_t position) const;

 private:
  std::vector<Array> arrays_{Array{}};
  std::uint32_t gap_ = 0;
};

// nvcc joins a function's arrays into one variable, but makes each one's address by adding a constant to that of the
// whole. This finds the arrays by those constants, and turns the constants into positions. It finds no boundary in a
// function that uses the whole in any other way. `offsets` has the place of each of the function's variables.
LocalArrays spread_local_arrays(ptx::Function& function, const std::vector<std::uint32_t>& offsets,
                                std::uint32_t addressable_bytes);

}  // namespace warpscope::simulator
