#include "engine/compare/compare_bands.hpp"

#include "engine/compare/mismatch.hpp"
#include "engine/data/for_each.cuh"

namespace warpscope {

Tally compare_bands(const Band& a, const Band& b, const Field& field, Context& context) {
  const std::int64_t width = a.region.width;
  if (a.type == ElementType::bit()) {
    return add_up(a.where, divide_up(width, 64), a.region.height, context,
                  [=] HOST_DEVICE(std::int64_t word, std::int64_t y) {
                    const std::uint64_t differing =
                        (a.row<std::uint64_t>(y)[word] ^ b.row<std::uint64_t>(y)[word]) & low_bits(width - 64 * word);
                    if (differing == 0) return Tally{};
                    return Tally{Tally::Number(count_bits(differing)),
                                 Tally::Number(y * width + 64 * word + lowest_bit(differing)), 1, HUGE_VAL};
                  });
  }
  const Tolerance tolerance(field);
  return add_up(a.where, width, a.region.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const auto [error, share] = tolerance.between(number_at(a, x, y), number_at(b, x, y));
    return share > 1 ? Tally{1, Tally::Number(y * width + x), error, share} : Tally{0, Tally::none, error, share};
  });
}

}  // namespace warpscope
