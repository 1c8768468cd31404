#pragma once

#include <functional>
#include <vector>

#include "engine/data/context.hpp"
#include "workloads/life/model/problem.hpp"

// Reading and writing the cells of any Life run, a band at a time.
namespace warpscope::life {

// Bits for a rule of two states, and bytes for one of more.
ElementType element_of(const Run& run);

// Widens a region to whole words, within the board, as a band of bits must be.
Region whole_words(const Region& region, const Region& board);
// The same for the run's board, which sets no limit if it grows.
Region whole_words(const Region& region, const Run& run);

// Bands of whole words, beyond which `region` has only empty cells.
std::vector<Region> occupied_bands(const Region& region, const Run& run);

// The soup is made on the run's side. The pattern lies on top of it.
void write_start(const LifeProblem& problem, Run& run, Context& context);

// The cells that are not empty. The first asks the run, which may have counted already.
std::int64_t population(const Run& run, Context& context);
std::int64_t count_population(const Run& run, Context& context);

// 0 beyond the board.
int state_at(const Run& run, Point cell, Context& context);

// What lies beyond a board with edges is left out.
void draw_line(Run& run, Point from, Point to, int state, Context& context);

// Brings the rows of `region` to the host, and calls visit(x, y, cells) for each word with a cell that is not empty, in
// reading order.
void for_each_word(const Run& run, const Region& region, Context& context,
                   const std::function<void(std::int64_t, std::int64_t, std::uint64_t)>& visit);

// Calls visit(start, length, state) for the stretches of one state above 0 in `region`, in reading order. A stretch may
// come in pieces.
void for_each_run(const Run& run, const Region& region, Context& context,
                  const std::function<void(Point, std::int64_t, int)>& visit);

// The smallest region that holds every cell that is not empty. It is all zeros if there is none.
Region live_extent(const Run& run, Context& context);

}  // namespace warpscope::life
