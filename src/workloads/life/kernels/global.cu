// Life, with a thread for each cell, straight from global memory.
//
// The threads of a warp lie along a row, so each of the nine loads is
// coalesced. Neighbouring threads load the same cells, which the caches serve.
//
// A cell is a byte, 0 or 1, and row y starts `y * pitch` bytes into a board.
// Bit n of `birth` is set if a dead cell with n live neighbours is born, and of
// `survival` if a live one lives on. Unless the board is a torus, all beyond
// its edges is dead.

// A cell that may lie just beyond an edge.
__device__ unsigned char cell_near_edge(const unsigned char* in, int x, int y,
                                        int width, int height, size_t pitch,
                                        bool torus) {
  const int column = x < 0 ? width - 1 : x < width ? x : 0;
  const int row = y < 0 ? height - 1 : y < height ? y : 0;
  return torus || (column == x && row == y) ? in[row * pitch + column] : 0;
}

__global__ void step_cells(const unsigned char* in, unsigned char* out,
                           int width, int height, size_t pitch, bool torus,
                           unsigned birth, unsigned survival, int first_row,
                           int end_row) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + first_row;
  if (x >= width || y >= end_row) return;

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
  out[y * pitch + x] = rule >> neighbours & 1;
}

// Computes the next generation of the rows from `first_row` up to `end_row`.
void step_life(const unsigned char* in, unsigned char* out, int width,
               int height, size_t pitch, bool torus, unsigned birth,
               unsigned survival, int first_row, int end_row,
               dim3 block = {64, 4}, cudaStream_t stream = nullptr) {
  const dim3 grid((width + block.x - 1) / block.x,
                  (end_row - first_row + block.y - 1) / block.y);
  step_cells<<<grid, block, 0, stream>>>(in, out, width, height, pitch, torus,
                                         birth, survival, first_row, end_row);
}
