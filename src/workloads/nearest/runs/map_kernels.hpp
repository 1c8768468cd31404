#pragma once

#include "workloads/nearest/runs/map_run.hpp"

// Loops over a map's pixels. They run on the host or the device, wherever the map is.
namespace warpscope::nearest {

// Fills the band with one of the problem's fields, computed from the map.
void derive_field(const Map& map, std::size_t field, const MutableBand& band, const Context& context);

// Writes the band's distances into the map, as their squares.
void store_distances(const Map& map, const Band& band, const Context& context);

// Searches only the pixels that are done.
Gap find_largest_gap(const MapRun& run, Context& context);

}  // namespace warpscope::nearest
