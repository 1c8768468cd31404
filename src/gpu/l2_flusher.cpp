#include "gpu/l2_flusher.hpp"

#include "gpu/check.hpp"

namespace warpscope::gpu {

void L2Flusher::flush(const Stream& stream) {
  if (filler_.bytes() == 0) {
    int l2_bytes = 0;
    check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0), "asking for the size of L2");
    filler_ = Buffer(std::int64_t{2} * l2_bytes);
  }
  fill(filler_.data(), 0, filler_.bytes(), stream);
}

}  // namespace warpscope::gpu
