#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/data/context.hpp"
#include "workloads/life/model/problem.hpp"

// Reading and writing the cells of any Life run, a band at a time.
namespace warpscope::life {

// Bits for a rule of two states, and bytes for one of more.
ElementType element_of(const Run& run);

// Widens a region to whole words of 64 cells, as a band of bits requires, and clips it to the board.
Region whole_words(const Region& region, const Region& board);
// The same for the run's board. The region is not clipped if the board grows.
Region whole_words(const Region& region, const Run& run);

// Returns bands of whole words that cover every cell of `region` that is not empty.
std::vector<Region> occupied_bands(const Region& region, const Run& run);

// Writes the first generation: the soup, which is generated where the run is, and then the pattern on top of it.
void write_start(const LifeProblem& problem, Run& run, Context& context);

// Adds a pattern whose top-left corner is at `origin`. Unless it goes `over_others`, the cells round it may be emptied.
void write_pattern(const Pattern& pattern, Point origin, bool over_others, Run& run, Context& context);

// Both count the cells that are not empty. population() asks the run, which may know the number already, and
// count_population() reads the cells.
Population population(const Run& run, Context& context);
std::int64_t count_population(const Run& run, Context& context);

// Returns 0 for a cell beyond the board.
int state_at(const Run& run, Point cell, Context& context);

// Any part of the line that lies beyond the board's edges is left out.
void draw_line(Run& run, Point from, Point to, int state, Context& context);

// Bands on the host that cover the same rows, from left to right.
using Shelf = std::span<const Band>;

// Brings the parts of `region` that are not empty to the host, a shelf at a time, in reading order.
void for_each_shelf(const Run& run, const Region& region, Context& context, const std::function<void(Shelf)>& visit);

// Brings the rows of `region` to the host, and calls visit(x, y, cells) for each word with a cell that is not empty, in
// reading order.
void for_each_word(const Run& run, const Region& region, Context& context,
                   const std::function<void(std::int64_t, std::int64_t, std::uint64_t)>& visit);

// Calls visit(start, length, state) for each horizontal run of cells in `region` that share a state above 0, in reading
// order. One such run may be split over several calls.
using RunVisitor = std::function<void(Point, std::int64_t, int)>;
void for_each_run(const Run& run, const Region& region, Context& context, const RunVisitor& visit);
void for_each_run(Shelf shelf, const Region& region, const RunVisitor& visit);

// The smallest region that holds every cell that is not empty. It is all zeros if there is none. live_extent() asks the
// run, and measure_extent() reads the cells.
Region live_extent(const Run& run, Context& context);
Region measure_extent(const Run& run, Context& context);

}  // namespace warpscope::life
