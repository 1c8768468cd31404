#pragma once

// NVRTC reads this file, so it includes no standard header.
namespace warpscope::life {

// The bands lie end to end, each with a word of halo on either side, and a warp takes the next stretch of that line
// whichever bands it falls in. Its first and last lanes only feed their neighbours: what lies beyond them is unknown,
// and that doubt spreads inward by one cell a generation.
constexpr int strip_words = 30;
constexpr int strip_threads = 128;

}  // namespace warpscope::life
