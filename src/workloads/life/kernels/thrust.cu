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

    // The neighbours wrap round the edges, and there count only on a torus.
    const int left = x > 0 ? x - 1 : width - 1;
    const int right = x + 1 < width ? x + 1 : 0;
    const size_t above = (y > 0 ? y - 1 : height - 1) * pitch;
    const size_t row = y * pitch;
    const size_t below = (y + 1 < height ? y + 1 : 0) * pitch;
    const int west = torus || x > 0, east = torus || x + 1 < width;
    const int north = torus || y > 0, south = torus || y + 1 < height;

    int neighbours = 0;
    neighbours += in[above + left] & north & west;
    neighbours += in[above + x] & north;
    neighbours += in[above + right] & north & east;
    neighbours += in[row + left] & west;
    neighbours += in[row + right] & east;
    neighbours += in[below + left] & south & west;
    neighbours += in[below + x] & south;
    neighbours += in[below + right] & south & east;
    const unsigned rule = in[row + x] ? survival : birth;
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
