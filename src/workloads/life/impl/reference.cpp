// The plainest loop that is right. It shares no arithmetic with the other implementations, because they are checked
// against it.

#include <cstdlib>

#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/runs/byte_run.hpp"

namespace warpscope::life {
namespace {

// One generation. The board holds the cells that differ from empty space, which is alive under some rules.
struct Generation {
  BoardView<const Cell> board;
  bool space_is_alive;

  [[nodiscard]] bool alive(std::int64_t x, std::int64_t y) const {
    if (x < 0 || x >= board.width || y < 0 || y >= board.height) {
      if (board.edge == Edge::dead) return space_is_alive;
      x = (x + board.width) % board.width;
      y = (y + board.height) % board.height;
    }
    return (board.cells[y * board.pitch + x] == 1) != space_is_alive;
  }
};

bool holds(const CountRule& rule, bool alive, int neighbours) {
  return (rule.table & ((alive ? 512U : 1U) << neighbours)) != 0;
}
bool holds(const BlockRule& rule, unsigned block) { return (rule.table[block / 32] & (1U << block % 32)) != 0; }

bool space_lives(const CountRule& rule, bool odd) { return holds(rule, false, 0) && (holds(rule, true, 8) || odd); }
bool space_lives(const BlockRule& rule, bool odd) { return holds(rule, 0) && (holds(rule, 511) || odd); }
bool space_lives(const RangeRule& /*rule*/, bool /*odd*/) { return false; }

bool born_or_survives(const CountRule& rule, const Generation& now, int x, int y) {
  int neighbours = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      if ((dx != 0 || dy != 0) && now.alive(x + dx, y + dy)) ++neighbours;
    }
  }
  return holds(rule, now.alive(x, y), neighbours);
}

bool born_or_survives(const BlockRule& rule, const Generation& now, int x, int y) {
  unsigned block = 0;
  for (int cell = 0; cell < 9; ++cell) {
    if (now.alive(x + cell % 3 - 1, y + cell / 3 - 1)) block += 256U >> cell;
  }
  return holds(rule, block);
}

bool is_neighbour(const RangeRule& rule, int dx, int dy) {
  if (dx == 0 && dy == 0) return rule.counts_centre;
  if (rule.shape == RangeRule::Shape::diamond) return std::abs(dx) + std::abs(dy) <= rule.range;
  return rule.shape == RangeRule::Shape::square || dx * dx + dy * dy <= rule.range * rule.range + rule.range;
}

bool born_or_survives(const RangeRule& rule, const Generation& now, int x, int y) {
  int neighbours = 0;
  for (int dy = -rule.range; dy <= rule.range; ++dy) {
    for (int dx = -rule.range; dx <= rule.range; ++dx) {
      if (is_neighbour(rule, dx, dy) && now.alive(x + dx, y + dy)) ++neighbours;
    }
  }
  const auto [least, most] = now.alive(x, y) ? rule.survival : rule.birth;
  return least <= neighbours && neighbours <= most;
}

class ReferenceRun final : public ByteRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : ByteRun(std::move(problem), knobs, context, Where::host, Rows::dense) {}

 private:
  [[nodiscard]] Decomposition decompose(int /*depth*/) const override {
    return undivided(size(), "one thread, row by row");
  }

  [[nodiscard]] std::int64_t least_cells() const override { return least_cells_of_plain_loop(); }

  void compute(const Pass& pass) override {
    std::visit([&](const auto& rule) { compute_by(rule, pass); }, problem().rule);
  }

  void compute_by(const auto& rule, const Pass& pass) const {
    const Generation now{front(), space_lives(rule, step() % 2 == 1)};
    const bool next_space = space_lives(rule, step() % 2 == 0);
    const BoardView<Cell> out = back();
    for (int y = pass.first_row; y < pass.end_row; ++y) {
      for (int x = pass.first_column; x < pass.end_column; ++x) {
        const int state = now.board.cells[y * now.board.pitch + x];
        const bool alive = state <= 1 && born_or_survives(rule, now, x, y) != next_space;
        const int older = state == 0 ? 0 : (state + 1) % rule.states;
        out.cells[y * out.pitch + x] = static_cast<Cell>(alive ? 1 : older);
      }
    }
  }
};

}  // namespace

Implementation reference_implementation() {
  return {.name = "reference",
          .technique = "The plainest loop that is right, on one thread",
          .where = Where::host,
          .speed_rank = 0,
          .sources = {"src/workloads/life/impl/reference.cpp"},
          .memory_bytes = ByteRun::memory_bytes<ByteRun::Rows::dense>,
          .start = start<ReferenceRun>};
}

}  // namespace warpscope::life
