#pragma once

#include "workloads/nearest/runs/map_run.hpp"

// Passes over a map, on the side where it lies.
namespace warpscope::nearest {

// One of the problem's fields, over the band's region.
void derive_field(const Map& map, std::size_t field, const MutableBand& band, const Context& context);

void store_distances(const Map& map, const Band& band, const Context& context);

// Among the pixels that are done.
Gap find_largest_gap(const MapRun& run, Context& context);

}  // namespace warpscope::nearest
