#include "workloads/life/paint/change_watcher.hpp"

#include "workloads/life/paint/change_kernels.hpp"
#include "workloads/life/paint/look.hpp"
#include "workloads/life/paint/paint.hpp"
#include "workloads/life/runs/cells.hpp"
#include "workloads/life/runs/life_run.hpp"

namespace warpscope::life {

void ChangeWatcher::aim(const View& view, Where where, const Context& context) {
  // In tiles. A small pan then shows cells that were watched already.
  constexpr std::int64_t margin = 96;
  const int shift = std::max(static_cast<int>(std::ceil(-std::log2(view.scale))), 0);
  const Region cells = view.visible();
  const Region wanted{cells.x >> shift, cells.y >> shift, (cells.width >> shift) + 2, (cells.height >> shift) + 2};
  if (shift == recall_.shift && intersect(wanted, recall_.region) == wanted) return;

  const Region region{wanted.x - margin, wanted.y - margin, wanted.width + 2 * margin, wanted.height + 2 * margin};
  Memory memory(where, region.width * region.height * std::int64_t{sizeof(WatchedTile)});
  const Recall aimed{memory.data<WatchedTile>(), region, shift};
  carry_tiles(aimed, recall_, where, context);
  context.finish(where);
  memory_ = std::move(memory);
  recall_ = aimed;
}

void ChangeWatcher::observe(const Run& run, const View& view, Context& context) {
  const auto* own = dynamic_cast<const LifeRun*>(&run);
  Sequel sequel = Sequel::unrelated;
  if (generation_ == run.step() - 1) sequel = Sequel::next_generation;
  if (generation_ == run.step()) sequel = Sequel::same_generation;
  if (own != nullptr && run.step() == own->problem().first_step) sequel = Sequel::start;
  // A paused board keeps its colours while the camera moves.
  if (sequel != Sequel::same_generation) aim(view, run.where(), context);

  const std::int64_t side = std::int64_t{1} << recall_.shift;
  const Region tiles = recall_.region;
  const Region cells{tiles.x * side, tiles.y * side, tiles.width * side, tiles.height * side};
  BorrowedScratch scratch(context);
  for (const Region& region : occupied_bands(cells, run)) {
    sign_tiles(recall_, run.read(0, region, scratch), context);
  }
  note_changes(recall_, sequel, run.where(), context);
  generation_ = run.step();
}

void ChangeWatcher::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  // Tiles that are much smaller than a pixel would take too long to visit.
  constexpr double most_tiles_a_pixel = 8;
  Recall recall = recall_;
  recall.shows_age = colouring_of(view.look) == "age";
  if (generation_ != run.step() || std::ldexp(view.scale, recall.shift) * most_tiles_a_pixel < 1) {
    recall.region = {};
    recall.shift = 62;
  }
  paint_board(run, view, canvas, context, recall);
}

}  // namespace warpscope::life
