#include "engine/compare_bands.hpp"

#include <cmath>

#include "engine/for_each.cuh"

namespace warpscope {

Tally compare_bands(const Band& a, const Band& b, double tolerance, Context& context) {
  const std::int64_t width = a.region.width;
  if (a.type == Element::bit) {
    return add_up(a.where, divide_up(width, 64), a.region.height, context,
                  [=] HOST_DEVICE(std::int64_t word, std::int64_t y) {
                    const std::uint64_t differing =
                        (a.row<std::uint64_t>(y)[word] ^ b.row<std::uint64_t>(y)[word]) & low_bits(width - 64 * word);
                    if (differing == 0) return Tally{};
                    return Tally{Tally::Number(count_bits(differing)),
                                 Tally::Number(y * width + 64 * word + lowest_bit(differing))};
                  });
  }
  return add_up(a.where, width, a.region.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const bool single = a.type == Element::f32;
    const double left = single ? a.row<float>(y)[x] : a.row<double>(y)[x];
    const double right = single ? b.row<float>(y)[x] : b.row<double>(y)[x];
    const bool agree = left == right || fabs(left - right) <= tolerance || (std::isnan(left) && std::isnan(right));
    return agree ? Tally{} : Tally{1, Tally::Number(y * width + x)};
  });
}

}  // namespace warpscope
