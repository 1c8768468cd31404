#include "workloads/life/runs/region_edits.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/session/undo_stack.hpp"
#include "workloads/life/model/band_cells.hpp"
#include "workloads/life/runs/cells.hpp"

namespace warpscope::life {
namespace {

// Copies each band of the region to the host, lets `change` edit it there, and writes it back.
void change_bands(Run& run, const Region& region, Context& context,
                  const std::function<void(const MutableBand&)>& change) {
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  for (const Region& part : cut_into_bands(whole_words(region, run), element_of(run))) {
    const MutableBand band = scratch->band(Where::host, element_of(run), part);
    context.copy(band, run.read(0, part, second_scratch));
    change(band);
    run.write(0, context.bring(band.view(), run.where(), scratch));
  }
}

// alive(word, y) returns the new cells for a word, given its position on the board.
template <class Alive>
void replace_cells(Run& run, const Region& region, Context& context, const Alive& alive) {
  change_bands(run, region, context, [&](const MutableBand& band) {
    for (std::int64_t y = 0; y < band.region.height; ++y) {
      for (std::int64_t word = 0; 64 * word < band.region.width; ++word) {
        const std::int64_t x = band.region.x + 64 * word;
        const std::uint64_t inside = bit_range(region.x - x, region.right() - x);
        set_cells(band, word, y, inside & occupied_cells(band.view(), word, y), 0);
        set_cells(band, word, y, inside & alive(x / 64, band.region.y + y), 1);
      }
    }
  });
}

}  // namespace

Region edited_words(const Region& region, const Run& run) {
  const Region words = whole_words(region, run);
  if (SavedRegions::fits({words}, element_of(run))) return words;
  throw BadInput(fmt::format("{}×{} cells take over {}, the most that one edit can change; take a smaller area",
                             format_count(region.width), format_count(region.height),
                             format_bytes(SavedRegions::largest_bytes)));
}

Region on_board(const Region& region, const Run& run) {
  const Region inside = intersect(region, whole_words(region, run));
  return inside.empty() ? Region{} : inside;
}

Clip copy_region(const Run& run, const Region& region, Context& context) {
  edited_words(region, run);
  Clip clip{{region.width, region.height}};
  std::int64_t cells = 0;
  for_each_run(run, region, context, [&](Point start, std::int64_t length, int state) {
    require_within_clip_limit(cells += length);
    clip.runs.push_back(
        {static_cast<int>(start.x - region.x), static_cast<int>(start.y - region.y), static_cast<int>(length), state});
  });
  return clip;
}

void clear_region(Run& run, const Region& region, Context& context) {
  replace_cells(run, region, context, [](std::int64_t /*word*/, std::int64_t /*y*/) { return std::uint64_t{0}; });
}

void fill_region(Run& run, const Region& region, const Soup& soup, Context& context) {
  // A soup's coordinates must not be negative, so they are taken relative to the region.
  replace_cells(run, region, context,
                [&](std::int64_t word, std::int64_t y) { return soup.cells(word - (region.x >> 6), y - region.y); });
}

void add_clip(Run& run, const Clip& clip, Point corner, int states, Context& context) {
  change_bands(run, {corner.x, corner.y, clip.size.width, clip.size.height}, context, [&](const MutableBand& band) {
    const Point origin{corner.x - band.region.x, corner.y - band.region.y};
    auto each =
        std::ranges::lower_bound(clip.runs, -origin.y, {}, [](const CellRun& one) { return std::int64_t{one.y}; });
    for (; each != clip.runs.end() && origin.y + each->y < band.region.height; ++each) {
      const std::int64_t begin = origin.x + each->x;
      const std::int64_t end = each->state < states ? std::min(begin + each->length, band.region.width) : 0;
      for (std::int64_t word = std::max<std::int64_t>(begin, 0) / 64; 64 * word < end; ++word)
        set_cells(band, word, origin.y + each->y, bit_range(begin - 64 * word, end - 64 * word), each->state);
    }
  });
}

}  // namespace warpscope::life
