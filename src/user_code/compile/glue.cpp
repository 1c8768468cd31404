#include "user_code/compile/glue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpscope::user_code {
namespace {

// "int width, int height" gives "width, height".
std::string names_in(std::string_view declarations) {
  std::vector<std::string_view> names;
  while (!declarations.empty()) {
    const std::string_view one = declarations.substr(0, declarations.find(','));
    names.push_back(one.substr(one.rfind(' ') + 1));
    declarations.remove_prefix(std::min(one.size() + 1, declarations.size()));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

// Templates for comparing signatures. They ignore `const` on pointers, so a user may declare an input without it.
constexpr const char* signature_tools = R"(
namespace warpscope_glue {
template <class T> struct Plain { using type = T; };
template <class T> struct Plain<const T*> { using type = T*; };
template <class... T> struct List {};
template <class... T> List<typename Plain<T>::type...> parameters_of(void (*)(T...));
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
}
)";

// The definitions that gpu/launch_wrappers.cuh needs in a user's library. They report each launch to the worker.
constexpr const char* host_tools = R"(
namespace warpscope_glue {
using Watch = void (*)(const void*, const dim3*, const dim3*, size_t, cudaStream_t, const cudaError_t*);
static Watch watch;
template <class T> T from_word(const unsigned long long* word) {
  T value;
  __builtin_memcpy(&value, word, sizeof value);
  return value;
}
}
namespace warpscope::gpu {
template <class Launch>
cudaError_t watch_launch(const void* kernel, dim3 grid, dim3 block, void**, size_t bytes, cudaStream_t stream,
                         const Launch& launch) {
  using warpscope_glue::watch;
  if (watch == nullptr) return launch();
  watch(kernel, &grid, &block, bytes, stream, nullptr);
  const cudaError_t status = launch();
  watch(kernel, &grid, &block, bytes, stream, &status);
  return status;
}
cudaError_t launch_handle(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t bytes,
                          cudaStream_t stream) {
  return real_chevrons(kernel, grid, block, arguments, bytes, stream);
}
// The library has a CUDA runtime of its own, and the worker's knows its kernels only by their handles.
const void* kernel_of(const void* function) {
  cudaKernel_t kernel = nullptr;
  cudaGetKernel(&kernel, function);
  return kernel;
}
}
)";

constexpr const char* integer_header = R"(#pragma once
using int8_t = signed char; using int16_t = short; using int32_t = int; using int64_t = long;
using uint8_t = unsigned char; using uint16_t = unsigned short; using uint32_t = unsigned; using uint64_t = unsigned long;
using uintptr_t = unsigned long;
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t; using ::size_t;
}
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
)";

constexpr const char* float_header = R"(#pragma once
#define FLT_MAX 3.402823466e+38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-07F
#define DBL_MAX 1.7976931348623157e+308
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define M_PI 3.14159265358979323846
namespace std { using ::abs; using ::fabs; using ::sqrt; using ::pow; using ::exp; using ::log; using ::floor; }
)";

}  // namespace

std::string device_glue(const Contract& contract) {
  return fmt::format(R"(
#line 1 "/{0}"
{2}
void warpscope_expected({4});
static_assert(warpscope_glue::same<decltype(warpscope_glue::parameters_of(warpscope_expected)),
                                   decltype(warpscope_glue::parameters_of({3}))>);
#line 1 "/{1}"
extern "C" __global__ void warpscope_configure({4}, unsigned* shape) {{
  dim3 grid, block;
  int shared_bytes = 0;
  configure({5}, grid, block, shared_bytes);
  shape[0] = grid.x, shape[1] = grid.y, shape[2] = grid.z;
  shape[3] = block.x, shape[4] = block.y, shape[5] = block.z;
  shape[6] = shared_bytes;
}}
)",
                     signature_part, configure_part, signature_tools, contract.kernel, contract.parameters,
                     names_in(contract.sizes));
}

std::string host_glue(const Contract& contract) {
  return fmt::format(R"(
#line 1 "/{0}"
{1}{2}
void warpscope_expected({4});
template <class... T> static void warpscope_spread(warpscope_glue::List<T...>, const unsigned long long* words) {{
  struct InOrder {{ InOrder(T... arguments) {{ {3}(arguments...); }} }};
  InOrder{{warpscope_glue::from_word<T>(words++)...}};
}}
extern "C" cudaError_t warpscope_call(const unsigned long long* words, warpscope_glue::Watch watch) {{
  warpscope_glue::watch = watch;
  warpscope_spread(decltype(warpscope_glue::parameters_of(warpscope_expected)){{}}, words);
  return cudaGetLastError();
}}
)",
                     signature_part, signature_tools,
                     std::string(embedded_glue().at("src/gpu/launch_wrappers.cuh")) + host_tools,
                     contract.host_function(), contract.parameters);
}

std::map<std::string, std::string> stand_in_headers() {
  std::map<std::string, std::string> headers{{"warpscope-integers", integer_header},
                                             {"warpscope-floats", float_header}};
  for (const char* name : {"cstdint", "stdint.h", "climits", "limits.h", "cstddef"})
    headers[name] = "#include <warpscope-integers>\n";
  for (const char* name : {"cfloat", "float.h", "cmath", "math.h"}) headers[name] = "#include <warpscope-floats>\n";
  for (const char* name : {"cstdio", "stdio.h", "cstdlib", "stdlib.h", "stddef.h", "cassert", "assert.h", "cuda.h",
                           "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h"})
    headers[name] = "";
  return headers;
}

}  // namespace warpscope::user_code
