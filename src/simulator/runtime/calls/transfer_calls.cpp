// Copies and fills. Each form is a case of the 3-D one.

#include <fmt/format.h>

#include "simulator/runtime/transfers.hpp"

namespace warpscope::simulator::runtime {
namespace {

using AsyncStream = std::optional<cudaStream_t>;

cudaMemcpy3DParms rows_of(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                          cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(from), from_pitch},
          .dstPtr = {to, to_pitch},
          .extent = {width, height, 1},
          .kind = kind};
}

cudaMemcpy3DParms bytes_of(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return rows_of(to, 0, from, 0, bytes, 1, kind);
}

cudaError_t serve_copy(const char* name, const cudaMemcpy3DParms& request, AsyncStream stream = {}) {
  return serve(name, [&](Runtime& runtime) { copy(runtime, request, stream); });
}

cudaError_t serve_fill(const char* name, cudaPitchedPtr to, int value, cudaExtent extent, AsyncStream stream = {}) {
  return serve(name, [&](Runtime& runtime) { fill(runtime, to, value, extent, stream); });
}

cudaError_t copy_between_peers(const char* name, void* to, int to_device, const void* from, int from_device,
                               size_t bytes, AsyncStream stream = {}) {
  return serve(name, [&](Runtime& runtime) {
    require_device(to_device);
    require_device(from_device);
    copy(runtime, bytes_of(to, from, bytes, cudaMemcpyDeviceToDevice), stream);
  });
}

void* place_in_variable(Runtime& runtime, const void* symbol, size_t offset) {
  const Region& variable = runtime.modules.variable(symbol);
  if (std::cmp_greater_equal(offset, variable.bytes)) {
    throw Failure(cudaErrorInvalidValue, fmt::format("The offset is {}, but {} has only {}.", bytes_text(offset),
                                                     variable.name, bytes_text(variable.bytes)));
  }
  return pointer_to(variable.address + offset);
}

cudaError_t copy_to_symbol(const char* name, const void* symbol, const void* from, size_t bytes, size_t offset,
                           cudaMemcpyKind kind, AsyncStream stream = {}) {
  return serve(name, [&](Runtime& runtime) {
    if (bytes == 0) return;
    require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection,
            "The direction is towards the host, but a symbol is on the device.");
    copy(runtime, bytes_of(place_in_variable(runtime, symbol, offset), from, bytes, kind), stream);
  });
}

cudaError_t copy_from_symbol(const char* name, void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, AsyncStream stream = {}) {
  return serve(name, [&](Runtime& runtime) {
    if (bytes == 0) return;
    require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost, cudaErrorInvalidMemcpyDirection,
            "The direction is from the host, but a symbol is on the device.");
    copy(runtime, bytes_of(to, place_in_variable(runtime, symbol, offset), bytes, kind), stream);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return serve_copy(__func__, bytes_of(to, from, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve_copy(__func__, bytes_of(to, from, bytes, kind), stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return serve_copy(__func__, rows_of(to, to_pitch, from, from_pitch, width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return serve_copy(__func__, rows_of(to, to_pitch, from, from_pitch, width, height, kind), stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* request) {
  return serve(__func__, [&](Runtime& runtime) { copy(runtime, pointee(request), {}); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* request, cudaStream_t stream) {
  return serve(__func__, [&](Runtime& runtime) { copy(runtime, pointee(request), stream); });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  return copy_between_peers(__func__, to, to_device, from, from_device, bytes);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                                cudaStream_t stream) {
  return copy_between_peers(__func__, to, to_device, from, from_device, bytes, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_to_symbol(__func__, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(__func__, symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copy_from_symbol(__func__, to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copy_from_symbol(__func__, to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return serve_fill(__func__, {to}, value, {bytes, 1, 1}); }

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return serve_fill(__func__, {to}, value, {bytes, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return serve_fill(__func__, {to, pitch}, value, {width, height, 1});
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  return serve_fill(__func__, {to, pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return serve_fill(__func__, to, value, extent);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  return serve_fill(__func__, to, value, extent, stream);
}

}  // extern "C"
}  // namespace warpscope::simulator::runtime
