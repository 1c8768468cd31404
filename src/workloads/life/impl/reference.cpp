// The plainest loop that is right. It shares no arithmetic with the others, because it is their check.

#include "workloads/life/byte_run.hpp"
#include "workloads/life/implementations.hpp"

namespace warpscope::life {
namespace {

bool alive(const BoardView<const Cell>& board, int x, int y, bool space) {
  if (x < 0 || x == board.width || y < 0 || y == board.height) {
    if (board.edge == Edge::dead) return space;
    x = static_cast<int>((std::int64_t{x} + board.width) % board.width);
    y = static_cast<int>((std::int64_t{y} + board.height) % board.height);
  }
  return (board.cells[y * board.pitch + x] == 1) != space;
}

int live_neighbours(const BoardView<const Cell>& board, int x, int y, bool space) {
  int count = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      if (dx != 0 || dy != 0) count += alive(board, x + dx, y + dy, space) ? 1 : 0;
    }
  }
  return count;
}

class ReferenceRun final : public ByteRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : ByteRun(std::move(problem), knobs, context, Where::host, Rows::dense) {}

 private:
  [[nodiscard]] bool born(int neighbours) const { return (problem().rule.table & (1U << neighbours)) != 0; }
  [[nodiscard]] bool survives(int neighbours) const { return (problem().rule.table & (512U << neighbours)) != 0; }

  // The board holds the cells that differ from empty space, which is alive under some rules.
  [[nodiscard]] bool space_is_alive(std::int64_t generation) const {
    return born(0) && (survives(8) || generation % 2 == 1);
  }

  [[nodiscard]] Division divide(int /*depth*/) const override { return undivided(size(), "one thread, row by row"); }

  void compute(const Pass& pass) override {
    const BoardView<const Cell> in = front();
    const BoardView<Cell> out = back();
    const bool space = space_is_alive(step());
    const bool next_space = space_is_alive(step() + 1);
    for (int y = pass.first_row; y < pass.end_row; ++y) {
      for (int x = 0; x < in.width; ++x) {
        const int neighbours = live_neighbours(in, x, y, space);
        const bool next = alive(in, x, y, space) ? survives(neighbours) : born(neighbours);
        out.cells[y * out.pitch + x] = next != next_space ? 1 : 0;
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
