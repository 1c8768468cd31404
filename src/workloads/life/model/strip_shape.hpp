#pragma once

#include "workloads/life/rules/rule.hpp"

// What the kernels of `tuned` and their host code share. NVRTC reads this file, so it includes no standard header.
namespace warpscope::life {

// How `tuned` shares a board among warps. The board is cut into bands of rows, and a lane takes a column of a band that
// is one word wide. Picture all the bands laid end to end in one line, each with one word of halo on either side. Each
// warp takes the next `strip_words` words of that line (a strip), even if they fall in several bands.
//
// A warp's first and last lanes write nothing, and only supply cells to their neighbours. They cannot see the cells
// further out, so their own cells go wrong, from the outside in, by one cell in each generation.
constexpr int strip_words = 30;
constexpr int strip_threads = 128;

// The most generations in a launch of impl/tuned_tiles.cuh.
constexpr int deepest_tile = 32;

struct StripJob {
  const char* in;
  char* out;
  unsigned pitch;  // in bytes
  int width;
  int height;
  int west_word;  // the word of a row that holds the cells west of its first word
  int east_word;  // the word of a row that holds the cells east of its last word
  int first_row;
  int end_row;
  int band_rows;    // the rows that a lane, or a tile, writes
  bool fills_card;  // whether the launch leaves no room for a further block on each multiprocessor
};

struct TileJob : StripJob {
  int depth;
};

struct RangeBitsJob : StripJob {
  // Both count the centre, and their limits are between 0 and one more than the neighbourhood's size.
  RangeRule::Counts birth;
  RangeRule::Counts survival;
};

}  // namespace warpscope::life
