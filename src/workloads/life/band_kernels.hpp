#pragma once

#include "engine/context.hpp"
#include "workloads/life/impl/board.hpp"
#include "workloads/life/pattern.hpp"
#include "workloads/life/soup.hpp"

// Work on one band of cells, done on the side where the band is.
namespace warpscope::life {

void fill_with_soup(const MutableBand& band, const Soup& soup, const Context& context);

// Counts the live cells in the band, from the board's column `first_column` on.
std::int64_t count_live(const Band& band, std::int64_t first_column, Context& context);

// Sets or clears the cells of the band that lie on a straight line, both ends included.
void draw_line(const MutableBand& band, Point from, Point to, bool alive, const Context& context);

// Between a band and the same region of a byte board.
void pack(const MutableBand& band, const BoardView<const Cell>& board, const Context& context);
void unpack(const BoardView<Cell>& board, const Band& band, const Context& context);

}  // namespace warpscope::life
