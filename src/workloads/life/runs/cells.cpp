#include "workloads/life/runs/cells.hpp"

#include <algorithm>
#include <bit>

#include "core/host.hpp"
#include "engine/model/open_fields.hpp"
#include "workloads/life/model/band_cells.hpp"
#include "workloads/life/model/footprint.hpp"
#include "workloads/life/model/quadtree.hpp"
#include "workloads/life/runs/band_kernels.hpp"
#include "workloads/life/runs/life_run.hpp"

namespace warpscope::life {
namespace {

constexpr std::int64_t rows_a_task = 256;

std::vector<Region> bands_over(const Region& region, const Run& run) {
  return cut_into_bands(whole_words(region, run), element_of(run));
}

// Writes the pattern's cells into a band, which must be on the host.
void add_pattern(const MutableBand& band, const Pattern& pattern, Point origin, int states) {
  const Region region = band.region;
  const auto add = [&](const CellRun& run) {
    if (run.state >= states) return;
    const std::int64_t begin = origin.x + run.x - region.x;
    const std::int64_t end = std::min(begin + run.length, region.width);
    for (std::int64_t word = std::max<std::int64_t>(begin, 0) / 64; 64 * word < end; ++word) {
      set_cells(band, word, origin.y + run.y - region.y, bit_range(begin - 64 * word, end - 64 * word), run.state);
    }
  };
  if (pattern.tree)
    pattern.tree->for_each_run({region.x - origin.x, region.y - origin.y, region.width, region.height}, add);
  const std::vector<RunList::Piece>& pieces = pattern.runs.pieces();
  parallel_ranges(region.height, rows_a_task, [&](std::int64_t begin, std::int64_t end) {
    const std::int64_t top = region.y - origin.y + begin;
    const std::int64_t bottom = top + end - begin;
    auto piece = std::ranges::partition_point(pieces, [&](const auto& each) { return each.last_row() < top; });
    for (; piece != pieces.end() && piece->first_row() < bottom; ++piece) {
      piece->for_each([&](const CellRun& run) {
        if (run.y >= top && run.y < bottom) add(run);
      });
    }
  });
}

// Calls visit(band, x, y, cells) for the words that are not empty in the rows of `region`, in reading order. x and y
// are relative to the band.
template <class Visit>
void for_each_word_of(Shelf shelf, const Region& region, const Visit& visit) {
  const Region& first = shelf.front().region;
  for (std::int64_t y = std::max(region.y, first.y); y < std::min(region.bottom(), first.bottom()); ++y) {
    for (const Band& band : shelf) {
      for (std::int64_t x = 0; x < band.region.width; x += 64) {
        if (const std::uint64_t cells = occupied_cells(band, x / 64, y - first.y)) visit(band, x, y - first.y, cells);
      }
    }
  }
}

}  // namespace

ElementType element_of(const Run& run) {
  const auto* life_run = dynamic_cast<const LifeRun*>(&run);
  return life_run != nullptr ? life_run->problem().fields.front().type : ElementType::bit();
}

Region whole_words(const Region& region, const Region& board) {
  const Region inside = intersect(region, board);
  if (inside.empty()) return {};
  const std::int64_t left = inside.x / 64 * 64;
  return intersect({left, inside.y, round_up(inside.right(), 64) - left, inside.height}, board);
}

Region whole_words(const Region& region, const Run& run) {
  if (!run.unbounded()) return whole_words(region, run.bounds(0));
  return region.empty() ? Region{} : to_whole_words(region);
}

std::vector<Region> occupied_bands(const Region& region, const Run& run) {
  const Region wanted = whole_words(region, run);
  std::vector<Region> bands;
  for (const Region& part : run.occupied_in(0, wanted))
    std::ranges::copy(cut_into_bands(intersect(part, wanted), element_of(run)), std::back_inserter(bands));
  return bands;
}

void write_start(const LifeProblem& problem, Run& run, Context& context) {
  const bool has_soup = problem.soup.threshold != 0;
  BorrowedScratch scratch(context);
  if (const bool cleared = run.clear(0, problem.start); has_soup || !cleared) {
    for (const Region& region :
         cut_into_bands({0, 0, problem.board.size.width, problem.board.size.height}, element_of(run))) {
      const MutableBand band = scratch->band(run.where(), element_of(run), region);
      fill_with_soup(band, problem.soup, context);
      run.write(0, band.view());
    }
  }
  if (!problem.pattern) return;
  const std::shared_ptr<const Quadtree>& tree = problem.pattern->tree;
  if (tree && !has_soup && run.is_compressed()) {
    const Point corner{problem.pattern_origin.x - tree->root().extent.x,
                       problem.pattern_origin.y - tree->root().extent.y};
    static_cast<LifeRun&>(run).write_tree({tree, corner});
  } else {
    write_pattern(*problem.pattern, problem.pattern_origin, has_soup, run, context);
  }
}

void write_pattern(const Pattern& pattern, Point origin, bool over_others, Run& run, Context& context) {
  const auto* life_run = dynamic_cast<const LifeRun*>(&run);
  const int states = life_run != nullptr ? states_of(life_run->problem().rule) : 2;
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  for (const Region& part : footprint(pattern, origin)) {
    for (const Region& region : bands_over(part, run)) {
      const MutableBand band = second_scratch->band(Where::host, element_of(run), region);
      if (over_others) {
        context.copy(band, run.read(0, region, scratch));
      } else {
        context.fill_with_zeros(Where::host, band.data, band.pitch * region.height);
      }
      add_pattern(band, pattern, origin, states);
      run.write(0, context.bring(band.view(), run.where(), second_scratch));
    }
  }
}

Population population(const Run& run, Context& context) {
  const auto* life_run = dynamic_cast<const LifeRun*>(&run);
  return life_run != nullptr ? life_run->population() : count_population(run, context);
}

std::int64_t count_population(const Run& run, Context& context) {
  std::int64_t population = 0;
  BorrowedScratch scratch(context);
  for (const Region& region : occupied_bands(run.bounds(0), run)) {
    population += count_live(run.read(0, region, scratch), context);
  }
  return population;
}

int state_at(const Run& run, Point cell, Context& context) {
  const Region word = whole_words({cell.x, cell.y, 1, 1}, run);
  if (word.empty()) return 0;
  BorrowedScratch scratch(context);
  const Band band = context.bring(run.read(0, word, scratch), Where::host, scratch);
  return state_of(band, cell.x - word.x, 0);
}

void draw_line(Run& run, Point from, Point to, int state, Context& context) {
  const Region box{std::min(from.x, to.x), std::min(from.y, to.y), std::abs(to.x - from.x) + 1,
                   std::abs(to.y - from.y) + 1};
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  for (const Region& region : bands_over(box, run)) {
    const MutableBand band = scratch->band(run.where(), element_of(run), region);
    context.copy(band, run.read(0, region, second_scratch));
    draw_line(band, from, to, state, context);
    run.write(0, band.view());
  }
}

void for_each_shelf(const Run& run, const Region& region, Context& context, const std::function<void(Shelf)>& visit) {
  const std::vector<Region> parts = occupied_bands(region, run);
  BorrowedScratch borrowed(context);
  for (auto first = parts.begin(), end = first; first != parts.end(); first = end) {
    end = std::find_if(first + 1, parts.end(),
                       [&](const Region& part) { return part.y != first->y || part.height == 1; });
    // A shelf's bands are in memory together, so all but the last get scratch memory of their own.
    std::vector<Scratch> kept(end - first - 1);
    std::vector<Band> shelf;
    for (Scratch& scratch : kept) {
      const MutableBand band = scratch.band(Where::host, element_of(run), first[std::ssize(shelf)]);
      context.copy(band, run.read(0, band.region, borrowed));
      shelf.push_back(band.view());
    }
    shelf.push_back(context.bring(run.read(0, end[-1], borrowed), Where::host, borrowed));
    visit(shelf);
  }
}

void for_each_word(const Run& run, const Region& region, Context& context,
                   const std::function<void(std::int64_t, std::int64_t, std::uint64_t)>& visit) {
  for_each_shelf(run, region, context, [&](Shelf shelf) {
    for_each_word_of(shelf, region, [&](const Band& band, std::int64_t x, std::int64_t y, std::uint64_t cells) {
      visit(band.region.x + x, band.region.y + y, cells);
    });
  });
}

void for_each_run(Shelf shelf, const Region& region, const RunVisitor& visit) {
  for_each_word_of(shelf, region, [&](const Band& band, std::int64_t x, std::int64_t y, std::uint64_t cells) {
    const Point first{band.region.x + x, band.region.y + y};
    for (cells &= bit_range(region.x - first.x, region.right() - first.x); cells != 0;) {
      const int begin = std::countr_zero(cells);
      const bool is_bit = band.type == ElementType::bit();
      const int length = is_bit ? std::countr_one(cells >> begin) : 1;
      visit({first.x + begin, first.y}, length, is_bit ? 1 : state_of(band, x + begin, y));
      cells &= ~low_bits(begin + length);
    }
  });
}

void for_each_run(const Run& run, const Region& region, Context& context, const RunVisitor& visit) {
  for_each_shelf(run, region, context, [&](Shelf shelf) { for_each_run(shelf, region, visit); });
}

Region live_extent(const Run& run, Context& context) {
  const auto* life_run = dynamic_cast<const LifeRun*>(&run);
  return life_run != nullptr ? life_run->extent() : measure_extent(run, context);
}

Region measure_extent(const Run& run, Context& context) {
  Region box;
  BorrowedScratch scratch(context);
  for (const Region& region : occupied_bands(run.bounds(0), run)) {
    if (box_round(box, region) != box) box = box_round(box, extent_of(run.read(0, region, scratch), context));
  }
  return box;
}

}  // namespace warpscope::life
