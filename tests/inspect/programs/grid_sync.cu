// A barrier for the whole grid, which the simulator lacks.
#include <cooperative_groups.h>

__global__ void meet() { cooperative_groups::this_grid().sync(); }

int main() {
  cudaLaunchCooperativeKernel(meet, 2, 32, nullptr);  // grid_sync
}
