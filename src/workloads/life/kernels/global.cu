// Life, with a thread for each cell, straight from global memory.
//
// The threads of a warp lie along a row, so each of the nine loads is
// coalesced. Neighbouring threads load the same cells, which the caches serve.
//
// A cell is a byte, 0 or 1, and row y starts `y * pitch` bytes into a board.
// Bit n of `birth` is set if a dead cell with n live neighbours is born, and of
// `survival` if a live one lives on. Unless the board is a torus, all beyond
// its edges is dead.

__global__ void step_cells(const unsigned char* in, unsigned char* out,
                           int width, int height, size_t pitch, bool torus,
                           unsigned birth, unsigned survival, int first_row,
                           int end_row) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + first_row;
  if (x >= width || y >= end_row) return;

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
  out[row + x] = rule >> neighbours & 1;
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
