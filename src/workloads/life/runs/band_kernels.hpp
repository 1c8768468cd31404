#pragma once

#include "engine/data/context.hpp"
#include "workloads/life/model/board.hpp"
#include "workloads/life/model/pattern.hpp"
#include "workloads/life/model/soup.hpp"

// Work on one band of cells, done on the side where the band is.
namespace warpscope::life {

void fill_with_soup(const MutableBand& band, const Soup& soup, const Context& context);

// Counts the cells that are not empty.
std::int64_t count_live(const Band& band, Context& context);

// The smallest region that holds the cells that are not empty. It is all zeros if there is none.
Region extent_of(const Band& band, Context& context);

// Sets the cells of the band that lie on a straight line, both ends included.
void draw_line(const MutableBand& band, Point from, Point to, int state, const Context& context);

// Copies between bands of one size, of bits or of bytes. A cell in a state from `states` up becomes empty.
void convert(const MutableBand& to, const Band& from, int states, const Context& context);

// The band as `type`, with empty cells up to the end of its last word: itself, or else a copy in `scratch`.
Band in_whole_words(const Band& band, ElementType type, Scratch& scratch, const Context& context);

// The band itself, or else the cells that are not empty, in `scratch`.
Band as_bits(const Band& band, Scratch& scratch, const Context& context);

}  // namespace warpscope::life
