#include "gpu/named_range.hpp"

#include <nvtx3/nvToolsExt.h>

namespace warpscope::gpu {

NamedRange::NamedRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
NamedRange::~NamedRange() { nvtxRangePop(); }

}  // namespace warpscope::gpu
