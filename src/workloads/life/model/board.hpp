#pragma once

#include <cstdint>

#include "workloads/life/model/rule.hpp"

// A view of a board that stores one byte for each cell, and the functions that compute one cell's next state on it.
namespace warpscope::life {

using Cell = std::uint8_t;  // the cell's state

struct RowRange {
  int first_row;
  int end_row;

  [[nodiscard]] HOST_DEVICE int rows() const { return end_row - first_row; }
};

// `position` modulo `length`. Most positions are in range already, and skip the slow division.
HOST_DEVICE constexpr int wrap(int position, int length) {
  if (position >= 0 && position < length) return position;
  const int rest = position % length;
  return rest < 0 ? rest + length : rest;
}

template <class T>
struct BoardView {
  T* cells;
  std::int64_t pitch;  // cells from one row to the next; 64 bits, because a board may exceed 2³² cells
  int width;
  int height;
  Edge edge;

  HOST_DEVICE T& operator()(int x, int y) const { return cells[y * pitch + x]; }

  [[nodiscard]] HOST_DEVICE bool contains(int x, int y) const { return x >= 0 && x < width && y >= 0 && y < height; }

  // Whether every cell within `margin` of (x, y) is on the board.
  [[nodiscard]] HOST_DEVICE bool surrounds(int x, int y, int margin) const {
    return x >= margin && x < width - margin && y >= margin && y < height - margin;
  }

  // The cell at any place, on the board or beyond its edge.
  [[nodiscard]] HOST_DEVICE Cell anywhere(int x, int y) const {
    if (contains(x, y)) return (*this)(x, y);
    return edge == Edge::torus ? (*this)(wrap(x, width), wrap(y, height)) : Cell{0};
  }
};

HOST_DEVICE inline unsigned count_neighbours(const BoardView<const Cell>& board, int x, int y) {
  if (board.surrounds(x, y, 1)) {
    const Cell* middle = &board(x, y);
    const Cell* above = middle - board.pitch;
    const Cell* below = middle + board.pitch;
    return above[-1] + above[0] + above[1] + middle[-1] + middle[1] + below[-1] + below[0] + below[1];
  }
  unsigned count = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) count += board.anywhere(x + dx, y + dy);
  }
  return count - board(x, y);
}

HOST_DEVICE inline Cell next_cell(const BoardView<const Cell>& board, int x, int y, CountRule rule) {
  return static_cast<Cell>(rule.next(board(x, y), count_neighbours(board, x, y)));
}

HOST_DEVICE inline Cell next_cell(const BoardView<const Cell>& board, int x, int y, const BlockRule& rule) {
  const bool inside = board.surrounds(x, y, 1);
  unsigned block = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      block = 2 * block + ((inside ? board(x + dx, y + dy) : board.anywhere(x + dx, y + dy)) == 1 ? 1 : 0);
    }
  }
  return static_cast<Cell>(next_state(board(x, y), rule.lives(block), rule.states));
}

HOST_DEVICE inline Cell next_cell(const BoardView<const Cell>& board, int x, int y, const RangeRule& rule) {
  const bool inside = board.surrounds(x, y, rule.range);
  int count = 0;
  for (int dy = -rule.range; dy <= rule.range; ++dy) {
    const int reach = rule.reach(dy);
    if (inside) {
      for (int dx = -reach; dx <= reach; ++dx) count += board(x + dx, y + dy) == 1 ? 1 : 0;
    } else {
      for (int dx = -reach; dx <= reach; ++dx) count += board.anywhere(x + dx, y + dy) == 1 ? 1 : 0;
    }
  }
  return static_cast<Cell>(rule.next(board(x, y), count));
}

}  // namespace warpscope::life
