#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// Says which grid points lie within a pattern's outline, on the host or the device. Row r crosses the outline at the
// columns from table[table[r]] up to table[table[r + 1]], which are in rising order. With no table, all points do.
struct OutlineMask {
  const int* table = nullptr;

  // A point is inside if an odd number of crossings are at or before its column.
  [[nodiscard]] HOST_DEVICE bool contains(int pixel, int width) const {
    if (table == nullptr) return true;
    const int row = pixel / width;
    const int column = pixel % width;
    int low = table[row];
    int high = table[row + 1];
    while (low < high) {
      const int middle = low + (high - low) / 2;
      if (table[middle] <= column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return (low - table[row]) % 2 == 1;
  }
};

// The table of an OutlineMask for the outline through the samples on the pattern's rim. It is empty if that encloses no
// grid point, and after a stop request.
std::vector<int> outline_table(std::span<const Sample> samples, const GridGeometry& geometry,
                               const std::stop_token& stop = {});

}  // namespace warpscope::nearest
