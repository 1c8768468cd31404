#pragma once

#include <vector>

#include "workloads/life/model/pattern.hpp"

// Where a pattern has cells, when its corner is at `origin`, in tiles of 64×64 cells.
namespace warpscope::life {

// At least as many as are not empty. It costs what the file does, however many cells a tree stands for.
double count_tiles(const Pattern& pattern, Point origin);
double count_tiles(const Region& region);

// Whole tiles that hold every cell, and some empty ones between them, as unite() gives them.
std::vector<Region> footprint(const Pattern& pattern, Point origin);

}  // namespace warpscope::life
