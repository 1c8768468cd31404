#include "workloads/life/model/clip.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/life/model/quadtree.hpp"
#include "workloads/life/rules/rule_text.hpp"

namespace warpscope::life {
namespace {

void put_in_reading_order(std::vector<CellRun>& runs) {
  std::ranges::sort(runs, {}, [](const CellRun& run) { return std::pair(run.y, run.x); });
}

}  // namespace

Clip turned(const Clip& clip, Turn turn) {
  const auto width = static_cast<int>(clip.size.width);
  const auto height = static_cast<int>(clip.size.height);
  const bool flips = turn == Turn::flip_across || turn == Turn::flip_down;
  Clip result{flips ? clip.size : Size{height, width}};
  for (const auto& [x, y, length, state] : clip.runs) {
    if (turn == Turn::flip_across) result.runs.push_back({width - x - length, y, length, state});
    if (turn == Turn::flip_down) result.runs.push_back({x, height - 1 - y, length, state});
    for (int column = x; !flips && column < x + length; ++column) {
      result.runs.push_back(turn == Turn::clockwise ? CellRun{height - 1 - y, column, 1, state}
                                                    : CellRun{y, width - 1 - column, 1, state});
    }
  }
  put_in_reading_order(result.runs);
  return result;
}

Region turned(const Region& region, Turn turn) {
  if (turn == Turn::flip_across || turn == Turn::flip_down) return region;
  const std::int64_t shift = (region.width - region.height) / 2;
  return {region.x + shift, region.y - shift, region.height, region.width};
}

void require_within_clip_limit(std::int64_t cells) {
  if (cells <= Clip::most_cells) return;
  throw BadInput(fmt::format("that has over {} live cells, the most that can be copied, pasted or turned; take less",
                             format_count(Clip::most_cells)));
}

Clip clip_of(const Pattern& pattern) {
  Clip clip{{pattern.extent.right(), pattern.extent.bottom()}};
  if (pattern.extent.empty()) throw BadInput("the clipboard's pattern has no live cells; copy another");
  if (std::max(clip.size.width, clip.size.height) > longest_side) {
    throw BadInput("the clipboard's pattern is wider than any board; copy a part of it");
  }
  // The size in the header preserves the empty margins of a copied selection. It may be wrong, so it is used only if
  // the margins are plausible.
  const Size declared = pattern.declared_size;
  constexpr std::int64_t widest_margin = 4096;
  const auto is_margin = [](std::int64_t cells) { return cells >= 0 && cells <= widest_margin; };
  if (is_margin(declared.width - clip.size.width) && is_margin(declared.height - clip.size.height))
    clip.size = declared;

  std::int64_t cells = 0;
  const auto add = [&](const CellRun& run) {
    require_within_clip_limit(cells += run.length);
    clip.runs.push_back(run);
  };
  pattern.runs.for_each(add);
  if (pattern.tree) {
    pattern.tree->for_each_run(pattern.extent, add);
  }
  put_in_reading_order(clip.runs);
  return clip;
}

}  // namespace warpscope::life
