// Life, with a thread for each cell, from a tile in shared memory.
//
// A block loads its cells once, with a halo of one cell all round, and the nine
// loads then go to shared memory. Nothing else differs from the global version.
//
// A cell is a byte, 0 or 1, and row y starts `y * pitch` bytes into a board.
// Bit n of `birth` is set if a dead cell with n live neighbours is born, and of
// `survival` if a live one lives on. Unless the board is a torus, all beyond
// its edges is dead.

// A cell, which may lie beyond an edge.
__device__ unsigned char cell_at(const unsigned char* in, int x, int y,
                                 int width, int height, size_t pitch,
                                 bool torus) {
  const int column = x < 0 ? width - 1 : x < width ? x : 0;
  const int row = y < 0 ? height - 1 : y < height ? y : 0;
  return torus || (column == x && row == y) ? in[row * pitch + column] : 0;
}

__global__ void step_tile(const unsigned char* in, unsigned char* out,
                          int width, int height, size_t pitch, bool torus,
                          unsigned birth, unsigned survival, int first_row,
                          int end_row) {
  extern __shared__ unsigned char tile[];
  const int tile_width = blockDim.x + 2;
  const int tile_height = blockDim.y + 2;
  const int left = blockIdx.x * blockDim.x;
  const int top = blockIdx.y * blockDim.y + first_row;

  for (int j = threadIdx.y; j < tile_height; j += blockDim.y) {
    for (int i = threadIdx.x; i < tile_width; i += blockDim.x) {
      tile[j * tile_width + i] =
          cell_at(in, left + i - 1, top + j - 1, width, height, pitch, torus);
    }
  }
  __syncthreads();

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= width || y >= end_row) return;
  const int own = (threadIdx.y + 1) * tile_width + threadIdx.x + 1;
  int neighbours = 0;
  neighbours += tile[own - tile_width - 1];
  neighbours += tile[own - tile_width];
  neighbours += tile[own - tile_width + 1];
  neighbours += tile[own - 1];
  neighbours += tile[own + 1];
  neighbours += tile[own + tile_width - 1];
  neighbours += tile[own + tile_width];
  neighbours += tile[own + tile_width + 1];
  const unsigned rule = tile[own] ? survival : birth;
  out[y * pitch + x] = rule >> neighbours & 1;
}

// Computes the next generation of the rows from `first_row` up to `end_row`.
void step_life(const unsigned char* in, unsigned char* out, int width,
               int height, size_t pitch, bool torus, unsigned birth,
               unsigned survival, int first_row, int end_row,
               dim3 block = {64, 4}, cudaStream_t stream = nullptr) {
  const dim3 grid((width + block.x - 1) / block.x,
                  (end_row - first_row + block.y - 1) / block.y);
  const int tile_bytes = (block.x + 2) * (block.y + 2);
  step_tile<<<grid, block, tile_bytes, stream>>>(in, out, width, height, pitch,
                                                 torus, birth, survival,
                                                 first_row, end_row);
}
