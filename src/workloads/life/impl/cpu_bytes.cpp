// `cpu` for Generations and Larger than Life: one byte a cell, in loops along rows that the compiler vectorises.
//
// Highway compiles this file once for each instruction set, and chooses among them at run time.

#include "workloads/life/impl/cpu_bytes.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "core/host.hpp"
#include "workloads/life/runs/byte_run.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/life/impl/cpu_bytes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpscope::life::HWY_NAMESPACE {
namespace {

// Whether each cell is alive, from `margin` before the patch's row to `margin` after it.
void find_live(const BoardView<const Cell>& board, const Region& patch, int y, int margin, Cell* HWY_RESTRICT alive) {
  const int first = static_cast<int>(patch.x) - margin;
  const int end = static_cast<int>(patch.right()) + margin;
  if (board.edge == Edge::dead && !board.contains(0, y)) {
    std::fill_n(alive, end - first, 0);
    return;
  }
  const Cell* row = &board(0, wrap(y, board.height));
  const int end_inside = std::min(end, board.width);
  for (int x = first; x < 0; ++x) *alive++ = board.anywhere(x, y) == 1 ? 1 : 0;
  for (int x = std::max(first, 0); x < end_inside; ++x) *alive++ = row[x] == 1 ? 1 : 0;
  for (int x = end_inside; x < end; ++x) *alive++ = board.anywhere(x, y) == 1 ? 1 : 0;
}

void age_row(const Cell* HWY_RESTRICT now, const Cell* HWY_RESTRICT lives, Cell* HWY_RESTRICT next, int width,
             int states) {
  const auto last = static_cast<Cell>(states - 1);
  for (int x = 0; x < width; ++x) {
    const Cell older = now[x] == 0 || now[x] == last ? 0 : now[x] + 1;
    next[x] = now[x] <= lives[x] && lives[x] != 0 ? 1 : older;
  }
}

// Each column's block takes in three cells from a new row, and drops three.
void step_blocks(BoardView<const Cell> in, BoardView<Cell> out, const Region& patch, const BlockRule& rule) {
  std::array<Cell, BlockRule::blocks> table{};
  for (unsigned block = 0; block < table.size(); ++block) table[block] = rule.lives(block) ? 1 : 0;
  const auto width = static_cast<int>(patch.width);
  std::vector<Cell> flag_row(width + 2);
  std::vector<std::uint16_t> block_row(width);
  Cell* HWY_RESTRICT flags = flag_row.data();
  std::uint16_t* HWY_RESTRICT blocks = block_row.data();
  for (int y = static_cast<int>(patch.y) - 2; y < patch.bottom(); ++y) {
    find_live(in, patch, y + 1, 1, flags);
    for (int x = 0; x < width; ++x)
      blocks[x] = (blocks[x] << 3 | flags[x] << 2 | flags[x + 1] << 1 | flags[x + 2]) & 511;
    if (y < patch.y) continue;
    for (int x = 0; x < width; ++x) flags[x] = table[blocks[x]];
    age_row(&in(static_cast<int>(patch.x), y), flags, &out(static_cast<int>(patch.x), y), width, rule.states);
  }
}

// The live cells before each place of the latest rows. They may overflow, since only near ones are subtracted.
class RunningSums {
 public:
  RunningSums(BoardView<const Cell> board, const Region& patch, int range)
      : board_(board),
        patch_(patch),
        range_(range),
        flags_(patch.width + std::int64_t{2} * range),
        sums_((flags_.size() + 1) * (2 * range + 2)) {}

  void take_in(int y) {
    find_live(board_, patch_, y, range_, flags_.data());
    std::uint16_t* sums = row(y);
    std::uint16_t sum = 0;
    for (const Cell alive : flags_) *++sums = sum += alive;
  }

  void add(int y, int reach, int sign, int* HWY_RESTRICT counts) {
    const std::uint16_t* before = row(y) + range_ - reach;
    const std::uint16_t* after = row(y) + range_ + reach + 1;
    const auto width = static_cast<int>(patch_.width);
    for (int x = 0; x < width; ++x) counts[x] += sign * static_cast<std::uint16_t>(after[x] - before[x]);
  }

 private:
  std::uint16_t* row(int y) { return &sums_[wrap(y, 2 * range_ + 2) * (flags_.size() + 1)]; }

  BoardView<const Cell> board_;
  Region patch_;
  int range_;
  std::vector<Cell> flags_;
  std::vector<std::uint16_t> sums_;
};

void judge_counts(const Cell* HWY_RESTRICT now, const int* HWY_RESTRICT counts, Cell* HWY_RESTRICT lives, int width,
                  RangeRule rule) {
  const int survival_least = rule.survival.least + (rule.counts_centre ? 0 : 1);
  const unsigned survival_span = rule.survival.most - rule.survival.least;
  const unsigned birth_span = rule.birth.most - rule.birth.least;
  for (int x = 0; x < width; ++x) {
    const unsigned over = counts[x] - (now[x] == 1 ? survival_least : rule.birth.least);
    lives[x] = over <= (now[x] == 1 ? survival_span : birth_span) ? 1 : 0;
  }
}

// A square's count gains a row and loses one. Other shapes add up all their rows.
void step_ranges(BoardView<const Cell> in, BoardView<Cell> out, const Region& patch, const RangeRule& rule) {
  const auto width = static_cast<int>(patch.width);
  const int range = rule.range;
  RunningSums sums(in, patch, range);
  std::vector<int> counts(width);
  std::vector<Cell> lives(width);
  for (int y = static_cast<int>(patch.y) - 2 * range; y < patch.bottom(); ++y) {
    sums.take_in(y + range);
    if (y < patch.y) continue;
    if (rule.shape == RangeRule::Shape::square && y > patch.y) {
      sums.add(y + range, range, 1, counts.data());
      sums.add(y - range - 1, range, -1, counts.data());
    } else {
      std::ranges::fill(counts, 0);
      for (int down = -range; down <= range; ++down) sums.add(y + down, rule.reach(down), 1, counts.data());
    }
    const Cell* now = &in(static_cast<int>(patch.x), y);
    judge_counts(now, counts.data(), lives.data(), width, rule);
    age_row(now, lives.data(), &out(static_cast<int>(patch.x), y), width, rule.states);
  }
}

void step_patch(BoardView<const Cell> in, BoardView<Cell> out, const Region& patch, const Rule& rule) {
  if (const auto* larger = std::get_if<RangeRule>(&rule)) {
    step_ranges(in, out, patch, *larger);
  } else {
    step_blocks(in, out, patch, std::get<BlockRule>(rule));
  }
}

}  // namespace
}  // namespace warpscope::life::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpscope::life {
namespace {

HWY_EXPORT(step_patch);

class CpuByteRun final : public ByteRun {
 public:
  CpuByteRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : ByteRun(std::move(problem), knobs, context, Where::host, Rows::dense) {}

 private:
  // Narrow enough for its sums to stay in the cache, and tall enough to pay for the rows that it reads above and below.
  [[nodiscard]] Size patch() const { return {4096, 64 + std::int64_t{8} * range_of(problem().rule)}; }

  [[nodiscard]] Decomposition decompose(int /*depth*/) const override {
    return undivided(size(), "patches of " + warpscope::to_text(patch()) + " cells, which TBB hands out");
  }

  void compute(const Pass& pass) override {
    const Size each = patch();
    const Region all{0, pass.first_row, width(), pass.rows()};
    const std::int64_t across = divide_up(all.width, each.width);
    parallel_ranges(across * divide_up(all.height, each.height), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) {
        const Region part{i % across * each.width, all.y + i / across * each.height, each.width, each.height};
        HWY_DYNAMIC_DISPATCH(step_patch)(front(), back(), intersect(part, all), pass.rule);
      }
    });
  }
};

}  // namespace

std::unique_ptr<Run> start_cpu_on_bytes(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return start<CpuByteRun>(std::move(problem), knobs, context);
}

}  // namespace warpscope::life
#endif
