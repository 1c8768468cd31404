#pragma once

#include <functional>

#include "engine/context.hpp"
#include "workloads/life/problem.hpp"

// Reading and writing the cells of any Life run, a band at a time.
namespace warpscope::life {

// Widens a region to whole words, within the board, as a band of bits must be.
Region whole_words(const Region& region, const Region& board);

// The soup is made on the run's side. The pattern lies on top of it.
void write_start(const LifeProblem& problem, Run& run, Context& context);

std::int64_t count_population(const Run& run, Context& context);
bool is_alive(const Run& run, Point cell, Context& context);

// What lies beyond the board is left out.
void draw_line(Run& run, Point from, Point to, bool alive, Context& context);

// Brings the rows of `region` to the host, and calls visit(x, y, cells) for each word with a live cell, in reading
// order.
void for_each_word(const Run& run, const Region& region, Context& context,
                   const std::function<void(std::int64_t, std::int64_t, std::uint64_t)>& visit);

// The smallest region that holds every live cell. It is all zeros if there is none.
Region live_extent(const Run& run, Context& context);

}  // namespace warpscope::life
