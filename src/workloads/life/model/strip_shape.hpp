#pragma once

// NVRTC reads this file, so it includes no standard header.
namespace warpscope::life {

// How `tuned` shares a board among warps. The board is cut into bands of rows, and a lane takes a column of a band that
// is one word wide. Picture all the bands laid end to end in one line, each with one word of halo on either side. Each
// warp takes the next `strip_words` words of that line (a strip), even if they fall in several bands.
//
// A warp's first and last lanes write nothing, and only supply cells to their neighbours. They cannot see the cells
// further out, so their own cells go wrong, from the outside in, by one cell in each generation.
constexpr int strip_words = 30;
constexpr int strip_threads = 128;

}  // namespace warpscope::life
