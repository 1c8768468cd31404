#include "simulator/runtime/cudart.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "simulator/card/failure.hpp"

namespace warpscope::simulator::runtime {

Cudart::Cudart(const std::string& path) : library_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (library_ == nullptr) throw std::runtime_error(dlerror());
}

void* Cudart::symbol(const char* name) const {
  void* const address = dlsym(library_, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

void Cudart::check(cudaError_t error) const {
  if (error == cudaSuccess) return;
  // The second is what a global's destructor gets for freeing its memory as the program ends, which does no harm.
  if (error == cudaErrorNotReady || error == cudaErrorCudartUnloading) throw Failure(error);
  throw Failure(error, fmt::format("The card says: {}.", NVIDIAS(*this, cudaGetErrorString)(error)));
}

}  // namespace warpscope::simulator::runtime
