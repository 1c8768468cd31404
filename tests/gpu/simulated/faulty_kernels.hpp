#pragma once

#include "gpu/stream.hpp"

// Kernels for the simulated GPU alone. Their callers make them go wrong.
namespace warpscope::test {

// Thread i, of `threads`, sets out[i / sharers] to twice in[i], unless that is negative.
void double_values(const int* in, int* out, int threads, int sharers, const gpu::Stream& stream);

}  // namespace warpscope::test
