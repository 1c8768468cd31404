#pragma once

#include <string_view>
#include <vector>

#include "engine/data/band.hpp"
#include "workloads/life/model/run_list.hpp"

// Parses the bulk of an RLE file on every core. A row starts at the left whatever came before it, so the text can be
// cut after any `$`.
namespace warpscope::life {

struct RleRows {
  std::string_view text;  // whole rows
  // False if the text has anything but counts, line ends and the usual tags, or passes a limit. The rest is then unset,
  // and the text is left to the parser that knows all of RLE and words the errors.
  bool is_plain = false;
  RunList runs;  // this and `box` are relative to the start of the first row
  Region box;
  std::int64_t rows = 0;
  std::int64_t lines = 0;
};

// `text` begins at the start of a row. Whatever follows its last `$` is left out. The letters of states up to
// `highest_state` count as usual tags.
std::vector<RleRows> parse_rle_rows(std::string_view text, int highest_state);

}  // namespace warpscope::life
