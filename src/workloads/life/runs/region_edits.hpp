#pragma once

#include "engine/data/context.hpp"
#include "workloads/life/model/clip.hpp"
#include "workloads/life/model/problem.hpp"

// Reading and changing a rectangle of a run's cells. What lies beyond the board's edges is left out.
namespace warpscope::life {

// The whole words that a change of the region rewrites. Throws BadInput if they are too many to undo.
Region reach_of(const Region& region, const Run& run);

// The part that is on the board.
Region on_board(const Region& region, const Run& run);

// Throws BadInput if there are too many cells.
Clip copy_region(const Run& run, const Region& region, Context& context);

void clear_region(Run& run, const Region& region, Context& context);
void fill_region(Run& run, const Region& region, const Soup& soup, Context& context);
// The clip's empty cells leave the board's as they are, and so do those in a state that the rule lacks.
void add_clip(Run& run, const Clip& clip, Point corner, int states, Context& context);

}  // namespace warpscope::life
