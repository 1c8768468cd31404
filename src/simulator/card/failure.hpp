#pragma once

#include <driver_types.h>

#include <stdexcept>
#include <string>

#include "simulator/model/region.hpp"

namespace warpscope::simulator::runtime {

// Ends a CUDA call with an error. The reason is whole sentences for a learner, and becomes a finding. A failure with no
// reason is no news: it has its finding already, or is no fault.
class Failure : public std::runtime_error {
 public:
  explicit Failure(cudaError_t code, const std::string& reason = "", const Region* about = nullptr)
      : std::runtime_error(reason), error(code), region(about) {}

  cudaError_t error;
  const Region* region;
};

inline void require(bool condition, cudaError_t error, const char* reason) {
  if (!condition) throw Failure(error, reason);
}

inline void require_flags(unsigned flags, unsigned known) {
  require((flags & ~known) == 0, cudaErrorInvalidValue, "It has no such flag.");
}

// What a pointer among a call's arguments points to.
template <class T>
T& pointee(T* pointer) {
  require(pointer != nullptr, cudaErrorInvalidValue, "It is given a null pointer where it needs a variable's address.");
  return *pointer;
}

}  // namespace warpscope::simulator::runtime
