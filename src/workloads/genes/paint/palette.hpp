#pragma once

#include <algorithm>
#include <array>

#include "core/colour.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// The colour of a watched gene's curve and measured levels. The colours repeat after ten genes.
constexpr Pixel gene_colour(std::size_t place) {
  constexpr std::array<std::uint32_t, 10> colours{0xff9d6b, 0x6fb7ff, 0xf58fd0, 0x9ae07a, 0xffd966,
                                                  0xb79bff, 0x62dcd0, 0xff7a85, 0xc9cfdd, 0xc2a878};
  return to_pixel(hex_colour(colours.at(place % colours.size())));
}

// The count in one pixel that gets the brightest colour of a density.
inline int brightest_count(const GenesProblem& problem) {
  return problem.fit ? 4 * problem.fit->population : std::max(problem.runs / 128, 8);
}

}  // namespace warpscope::genes
