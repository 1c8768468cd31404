// One generation of Conway's rule on a torus, in the plainest way.
std::vector<unsigned char> reference(const std::vector<unsigned char>& board,
                                     int side) {
  std::vector<unsigned char> next(board.size());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const int alive = board[y * side + x];
      int neighbours = -alive;
      for (int dy = side - 1; dy <= side + 1; ++dy) {
        for (int dx = side - 1; dx <= side + 1; ++dx)
          neighbours += board[(y + dy) % side * side + (x + dx) % side];
      }
      next[y * side + x] = neighbours == 3 || (alive && neighbours == 2);
    }
  }
  return next;
}

// SIZE is the side of the board.
int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 4096, 32768);
  std::mt19937 random(1);
  std::vector<unsigned char> board(size_t(side) * side);
  for (unsigned char& cell : board) cell = random() % 2;

  const DeviceArray<unsigned char> in(board), out(board.size());
  const unsigned birth = 1 << 3, survival = 1 << 2 | 1 << 3;
  const auto launch = [&] {
    step_life(in.data, out.data, side, side, side, true, birth, survival, 0,
              side);
  };
  launch();

  const auto found = out.download(), expected = reference(board, side);
  size_t wrong = 0;
  for (size_t i = 0; i < found.size(); ++i) wrong += found[i] != expected[i];
  return finish(wrong, found.size(), launch);
}
