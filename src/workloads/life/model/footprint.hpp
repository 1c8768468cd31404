#pragma once

#include <vector>

#include "workloads/life/model/pattern.hpp"

// Finds the tiles of 64×64 cells that a pattern occupies when its top-left corner is at `origin`.
namespace warpscope::life {

// Returns an upper bound on the number of tiles that are not empty. The time depends on the size of the pattern's file,
// not on how many cells a quadtree stands for.
double count_tiles(const Pattern& pattern, Point origin);
double count_tiles(const Region& region);

// Returns regions of whole tiles that cover every cell of the pattern, in the form that unite() gives. They may include
// some empty tiles.
std::vector<Region> footprint(const Pattern& pattern, Point origin);

}  // namespace warpscope::life
