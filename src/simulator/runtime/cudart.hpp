#pragma once

#include <cuda_runtime_api.h>

#include <string>

// The function of this name in a Cudart, and not ours.
#define NVIDIAS(cudart, name) (cudart).find<decltype(name)>(#name)

// The calls that nvcc's generated code makes. The toolkit declares them in headers that only nvcc can read.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void** __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void** binary);
void __cudaUnregisterFatBinary(void** binary);
char __cudaInitModule(void** binary);
void __cudaRegisterFunction(void** binary, const char* stub, char* device_name, const char* name, int thread_limit,
                            uint3* thread, uint3* block, dim3* block_size, dim3* grid_size, int* warp_threads);
void __cudaRegisterVar(void** binary, char* shadow, char* device_name, const char* name, int is_extern, size_t bytes,
                       int is_constant, int is_global);
void __cudaRegisterManagedVar(void** binary, void** pointer, char* device_name, const char* name, int is_extern,
                              size_t bytes, int is_constant, int is_global);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream);
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* stub);
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace warpscope::simulator::runtime {

// NVIDIA's runtime library. It drives the card, and has the names and texts of errors even where there is no driver.
class Cudart {
 public:
  // These two throw std::runtime_error.
  explicit Cudart(const std::string& path);
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

  // Throws a Failure for an error that one of its calls gave.
  void check(cudaError_t error) const;

 private:
  void* symbol(const char* name) const;

  void* library_;
};

}  // namespace warpscope::simulator::runtime
