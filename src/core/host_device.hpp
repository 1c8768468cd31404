#pragma once

// Marks mathematics that kernels and the host share. NVRTC reads this file, so it includes nothing.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif
