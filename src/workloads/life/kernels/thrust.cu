// Life, as one Thrust algorithm and no kernel of our own.
//
// A counting iterator numbers the cells without storing the numbers, and
// transform maps each to its next state. Thrust chooses the blocks.
//
// A cell is a byte, 0 or 1, and row y starts `y * pitch` bytes into a board.
// Bit n of `birth` is set if a dead cell with n live neighbours is born, and of
// `survival` if a live one lives on. Unless the board is a torus, all beyond
// its edges is dead.

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

// A cell that may lie just beyond an edge.
__host__ __device__ unsigned char cell_near_edge(const unsigned char* in, int x,
                                                 int y, int width, int height,
                                                 size_t pitch, bool torus) {
  const int column = x < 0 ? width - 1 : x < width ? x : 0;
  const int row = y < 0 ? height - 1 : y < height ? y : 0;
  return torus || (column == x && row == y) ? in[row * pitch + column] : 0;
}

struct NextCell {
  const unsigned char* in;
  int width, height;
  size_t pitch;
  bool torus;
  unsigned birth, survival;
  int first_row;

  __host__ __device__ unsigned char operator()(unsigned index) const {
    const int x = index % unsigned(pitch);
    const int y = index / unsigned(pitch) + first_row;
    if (x >= width) return 0;

    const unsigned char* cell = in + y * pitch + x;
    int neighbours = 0;
    if (x > 0 && y > 0 && x + 1 < width && y + 1 < height) {
      const unsigned char* above = cell - pitch;
      const unsigned char* below = cell + pitch;
      neighbours += above[-1];
      neighbours += above[0];
      neighbours += above[1];
      neighbours += cell[-1];
      neighbours += cell[1];
      neighbours += below[-1];
      neighbours += below[0];
      neighbours += below[1];
    } else {
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
          if (dx == 0 && dy == 0) continue;
          neighbours +=
              cell_near_edge(in, x + dx, y + dy, width, height, pitch, torus);
        }
      }
    }
    const unsigned rule = *cell ? survival : birth;
    return rule >> neighbours & 1;
  }
};

// Computes the next generation of the rows from `first_row` up to `end_row`,
// which must have fewer than 2^32 bytes. The policy says where that runs.
template <class Policy = decltype(thrust::device)>
void step_life(const unsigned char* in, unsigned char* out, int width,
               int height, size_t pitch, bool torus, unsigned birth,
               unsigned survival, int first_row, int end_row,
               const Policy& policy = {}) {
  const thrust::counting_iterator<unsigned> first(0);
  thrust::transform(
      policy, first, first + (end_row - first_row) * pitch,
      out + first_row * pitch,
      NextCell{in, width, height, pitch, torus, birth, survival, first_row});
}
