#pragma once

// Larger than Life by running sums. For a square neighbourhood, the cost hardly grows with the range.
//
// First, the board and a margin round it are packed as one bit for each cell. Each word also stores its "rank": the
// number of live cells before it in its row. The live cells in any stretch of a row can then be counted from the words
// at its two ends.
//
// Then each thread "walks" down 16 columns of a band of 32 rows. From one row to the next, a cell's square gains one
// stretch at the bottom and loses one at the top. To get its first counts, a thread adds up sums that were computed
// once for each band, instead of reading 2 × range rows.

#include "core/integers.hpp"
#include "workloads/life/model/board.hpp"

namespace warpscope::life {

constexpr int walk_columns = 16;
constexpr int walk_rows = 32;

struct alignas(8) RankedWord {
  unsigned alive;
  unsigned before;
};

struct alignas(16) WalkCounts {
  int of[walk_columns];
};

struct alignas(16) WalkCells {
  Cell of[walk_columns];
};

// The arguments of the kernels. Row 0 of `ranked` lies `range` rows above the pass's first row, and bit 0 of a row lies
// margin() cells left of the board's first column.
struct RangeJob {
  BoardView<const Cell> in;  // its rows are aligned to 16 bytes, and padded to a multiple of 16
  BoardView<Cell> out;
  RowRange rows;
  RangeRule rule;
  RankedWord* ranked;
  WalkCounts* band_sums;

  [[nodiscard]] HOST_DEVICE int margin() const { return static_cast<int>(round_up(rule.range, 32)); }
  [[nodiscard]] HOST_DEVICE int words() const { return (in.width + 2 * margin()) / 32 + 3; }
  [[nodiscard]] HOST_DEVICE int ranked_rows() const { return rows.rows() + 2 * rule.range; }
  [[nodiscard]] HOST_DEVICE int walks() const { return (in.width + walk_columns - 1) / walk_columns; }
  [[nodiscard]] HOST_DEVICE int bands() const { return (rows.rows() + walk_rows - 1) / walk_rows; }
  // The number of whole bands in the first 2 × range rows of a walk's first square. The walk takes these from
  // `band_sums`.
  [[nodiscard]] HOST_DEVICE int bands_ahead() const {
    return rule.shape == RangeRule::Shape::square ? 2 * rule.range / walk_rows : 0;
  }
  [[nodiscard]] HOST_DEVICE int summed_bands() const { return bands_ahead() == 0 ? 0 : bands() + bands_ahead() - 1; }
};

HOST_DEVICE inline unsigned live_bits(const RangeJob& job, int word, int row) {
  const int x = 32 * word - job.margin();
  int y = job.rows.first_row - job.rule.range + row;
  if (job.in.edge == Edge::torus) y = wrap(y, job.in.height);
  if (!job.in.contains(0, y)) return 0;
  unsigned alive = 0;
  if (x < 0 || x + 32 > job.in.width) {
    for (int i = 0; i < 32; ++i) alive |= (job.in.anywhere(x + i, y) == 1 ? 1U : 0U) << i;
    return alive;
  }
  for (int half = 0; half < 32; half += walk_columns) {
    const WalkCells cells = *reinterpret_cast<const WalkCells*>(&job.in(x + half, y));
    for (int i = 0; i < walk_columns; ++i) alive |= (cells.of[i] == 1 ? 1U : 0U) << (half + i);
  }
  return alive;
}

// Returns the 32 cells that start at bit `place` of a row, and the number of live cells before that bit.
HOST_DEVICE inline RankedWord from_place(const RankedWord* row, unsigned place) {
  const RankedWord first = row[place / 32];
  const std::uint64_t both = std::uint64_t{row[place / 32 + 1].alive} << 32 | first.alive;
  return {static_cast<unsigned>(both >> place % 32), first.before + count_bits(first.alive & ~(~0U << place % 32))};
}

// For each of the walk's columns, adds (or, with a `sign` of -1, subtracts) the live cells of a row that are within
// `reach` of the column.
template <int sign>
HOST_DEVICE inline void add_stretches(WalkCounts& counts, const RangeJob& job, int walk, int row, int reach) {
  const RankedWord* words = job.ranked + std::int64_t{row} * job.words();
  const int x = walk * walk_columns + job.margin();
  const RankedWord leaving = from_place(words, x - reach);
  const RankedWord entering = from_place(words, x + reach + 1);
  auto stretch = static_cast<int>(entering.before - leaving.before);
  for (int i = 0; i < walk_columns; ++i) {
    counts.of[i] += sign * stretch;
    stretch += static_cast<int>(entering.alive >> i & 1) - static_cast<int>(leaving.alive >> i & 1);
  }
}

HOST_DEVICE inline void sum_band(const RangeJob& job, int walk, int band) {
  WalkCounts counts{};
  for (int row = band * walk_rows; row < (band + 1) * walk_rows; ++row)
    add_stretches<1>(counts, job, walk, row, job.rule.range);
  job.band_sums[std::int64_t{band} * job.walks() + walk] = counts;
}

HOST_DEVICE inline void decide_row(const WalkCounts& counts, const RangeJob& job, int walk, int row) {
  const int y = job.rows.first_row + row;
  WalkCells cells = *reinterpret_cast<const WalkCells*>(&job.in(walk * walk_columns, y));
  for (int i = 0; i < walk_columns; ++i) cells.of[i] = static_cast<Cell>(job.rule.next(cells.of[i], counts.of[i]));
  *reinterpret_cast<WalkCells*>(&job.out(walk * walk_columns, y)) = cells;
}

HOST_DEVICE inline void walk_band(const RangeJob& job, int walk, int band) {
  const int range = job.rule.range;
  const int first = band * walk_rows;
  const int end = first + walk_rows < job.rows.rows() ? first + walk_rows : job.rows.rows();
  if (job.rule.shape != RangeRule::Shape::square) {
    for (int row = first; row < end; ++row) {
      WalkCounts counts{};
      for (int down = -range; down <= range; ++down)
        add_stretches<1>(counts, job, walk, row + range + down, job.rule.reach(down));
      decide_row(counts, job, walk, row);
    }
    return;
  }

  WalkCounts counts{};
  for (int ahead = band; ahead < band + job.bands_ahead(); ++ahead) {
    const WalkCounts sums = job.band_sums[std::int64_t{ahead} * job.walks() + walk];
    for (int i = 0; i < walk_columns; ++i) counts.of[i] += sums.of[i];
  }
  for (int row = first + job.bands_ahead() * walk_rows; row < first + 2 * range; ++row) {
    add_stretches<1>(counts, job, walk, row, range);
  }
  for (int row = first; row < end; ++row) {
    add_stretches<1>(counts, job, walk, row + 2 * range, range);
    decide_row(counts, job, walk, row);
    add_stretches<-1>(counts, job, walk, row, range);
  }
}

}  // namespace warpscope::life
