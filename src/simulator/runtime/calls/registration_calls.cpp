// The calls with which nvcc's generated code announces kernels and variables, before main.

#include <utility>

#include "simulator/runtime/runtime.hpp"

namespace warpscope::simulator::runtime {
namespace {

FatBinary& binary_of(void** handle) { return *reinterpret_cast<FatBinary*>(handle); }

const Cudart* card_in_use() { return Runtime::instance().backend->card(); }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  FatBinary& binary = Runtime::instance().modules.add_binary(wrapper);
  if (const Cudart* card = card_in_use()) binary.card_handle = NVIDIAS(*card, __cudaRegisterFatBinary)(wrapper);
  return reinterpret_cast<void**>(&binary);
}

void __cudaRegisterFatBinaryEnd(void** binary) {
  if (const Cudart* card = card_in_use()) NVIDIAS(*card, __cudaRegisterFatBinaryEnd)(binary_of(binary).card_handle);
}

// The program is ending, and its destructors may still launch kernels.
void __cudaUnregisterFatBinary(void**) {}

void __cudaRegisterFunction(void** binary, const char* stub, char* device_name, const char* name, int thread_limit,
                            uint3* thread, uint3* block, dim3* block_size, dim3* grid_size, int* warp_threads) {
  Runtime::instance().modules.add_kernel(binary_of(binary), stub, name);
  if (const Cudart* card = card_in_use()) {
    const auto register_function = NVIDIAS(*card, __cudaRegisterFunction);
    register_function(binary_of(binary).card_handle, stub, device_name, name, thread_limit, thread, block, block_size,
                      grid_size, warp_threads);
  }
}

void __cudaRegisterVar(void** binary, char* shadow, char* device_name, const char* name, int is_extern, size_t bytes,
                       int is_constant, int is_global) {
  binary_of(binary).symbols.push_back(
      {.name = name, .bytes = bytes, .is_constant = is_constant != 0, .shadow = shadow});
  if (const Cudart* card = card_in_use()) {
    const auto register_variable = NVIDIAS(*card, __cudaRegisterVar);
    register_variable(binary_of(binary).card_handle, shadow, device_name, name, is_extern, bytes, is_constant,
                      is_global);
  }
}

void __cudaRegisterManagedVar(void** binary, void** pointer, char* device_name, const char* name, int is_extern,
                              size_t bytes, int is_constant, int is_global) {
  binary_of(binary).symbols.push_back({.name = name, .bytes = bytes, .managed_pointer = pointer});
  if (const Cudart* card = card_in_use()) {
    const auto register_variable = NVIDIAS(*card, __cudaRegisterManagedVar);
    register_variable(binary_of(binary).card_handle, pointer, device_name, name, is_extern, bytes, is_constant,
                      is_global);
  }
}

// This comes before the host's first use of a managed variable, which a stream's host function may make.
char __cudaInitModule(void** binary) {
  const bool was_in_host_function = std::exchange(is_in_host_function, false);
  const cudaError_t error = serve_always("Loading a __managed__ variable",
                                         [&](Runtime& runtime) { runtime.modules.load(binary_of(binary)); });
  is_in_host_function = was_in_host_function;
  return error == cudaSuccess ? 1 : 0;
}

}  // extern "C"
}  // namespace warpscope::simulator::runtime
