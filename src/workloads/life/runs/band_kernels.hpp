#pragma once

#include "engine/data/context.hpp"
#include "workloads/life/model/board.hpp"
#include "workloads/life/model/pattern.hpp"
#include "workloads/life/model/soup.hpp"

// Operations on one band of cells. Each runs on the host or the device, wherever the band is.
namespace warpscope::life {

void fill_with_soup(const MutableBand& band, const Soup& soup, const Context& context);

// Counts the cells that are not empty.
std::int64_t count_live(const Band& band, Context& context);

// The smallest region that holds the cells that are not empty. It is all zeros if there is none.
Region extent_of(const Band& band, Context& context);

// Sets the cells of the band that lie on a straight line, both ends included.
void draw_line(const MutableBand& band, Point from, Point to, int state, const Context& context);

// Copies between two bands of the same size, each of bits or of bytes. A cell whose state is `states` or higher becomes
// empty.
void convert(const MutableBand& to, const Band& from, int states, const Context& context);

// Returns the band as `type`, padded with empty cells to the end of its last word. If the band is not in that form
// already, the result is a copy in `scratch`.
Band in_whole_words(const Band& band, ElementType type, Scratch& scratch, const Context& context);

// Returns a band of bits unchanged. For a band of bytes, it returns a bit for each cell, in `scratch`, set if the cell
// is not empty.
Band as_bits(const Band& band, Scratch& scratch, const Context& context);

}  // namespace warpscope::life
