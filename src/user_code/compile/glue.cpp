#include "user_code/compile/glue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace warpscope::user_code {
namespace {

// Templates for comparing signatures. They ignore `const` on pointers, so a user may declare an input without it. The
// glue follows the user's macros, so it avoids short names such as T and N.
constexpr const char* signature_tools = R"(
namespace warpscope_glue {
template <class GlueType> struct Plain { using Tag = Plain; };
template <class GlueType> struct Plain<const GlueType*> { using Tag = Plain<GlueType*>; };
template <int glue_index, class... GlueTypes> struct Nth : Plain<void> {};
template <class GlueType, class... GlueTypes> struct Nth<0, GlueType, GlueTypes...> : Plain<GlueType> {};
template <int glue_index, class GlueType, class... GlueTypes>
struct Nth<glue_index, GlueType, GlueTypes...> : Nth<glue_index - 1, GlueTypes...> {};
template <int glue_index, class... GlueTypes> typename Nth<glue_index, GlueTypes...>::Tag parameter(void (*)(GlueTypes...));
template <class GlueType, class GlueOther> constexpr bool same = false;
template <class GlueType> constexpr bool same<GlueType, GlueType> = true;
}
)";

// A declaration without its name, which might be a macro of the user's.
std::string type_declared_by(const std::string& declaration) { return declaration.substr(0, declaration.rfind(' ')); }

// The definitions that gpu/launch_wrappers.cuh needs in a user's library. They report each launch to the worker.
constexpr const char* host_tools = R"(
namespace warpscope_glue {
using Watch = void (*)(const void*, const dim3*, const dim3*, void**, size_t, cudaStream_t, const cudaError_t*);
static Watch watch;
template <class GlueType> GlueType from_word(Plain<GlueType>, const unsigned long long* glue_word) {
  GlueType glue_value;
  __builtin_memcpy(&glue_value, glue_word, sizeof glue_value);
  return glue_value;
}
}
namespace warpscope::gpu {
template <class Launch>
cudaError_t watch_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t bytes,
                         cudaStream_t stream, const Launch& launch) {
  using warpscope_glue::watch;
  if (watch == nullptr) return launch();
  watch(kernel, &grid, &block, arguments, bytes, stream, nullptr);
  const cudaError_t status = launch();
  watch(kernel, &grid, &block, arguments, bytes, stream, &status);
  return status;
}
cudaError_t launch_handle(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t bytes,
                          cudaStream_t stream) {
  return real_chevrons(kernel, grid, block, arguments, bytes, stream);
}
// On a card the library has a CUDA runtime of its own, and the worker's knows its kernels only by their handles.
const void* kernel_of(const void* function) {
#ifdef WARPSCOPE_SIMULATED
  return function;
#else
  cudaKernel_t kernel = nullptr;
  cudaGetKernel(&kernel, function);
  return kernel;
#endif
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

std::string configure_parameters(const Contract& contract) {
  return contract.sizes + ", dim3& grid, dim3& block, int& shared_bytes";
}

std::string device_glue(const Contract& contract) {
  const std::vector<std::string> declarations = declarations_in(contract.parameters);
  std::string assertions;
  std::string parameters;
  for (std::size_t index = 0; index <= declarations.size(); ++index) {
    const std::string type = index < declarations.size() ? type_declared_by(declarations[index]) : "void";
    assertions += fmt::format(
        "static_assert(warpscope_glue::same<warpscope_glue::Plain<{}>::Tag, "
        "decltype(warpscope_glue::parameter<{}>({}))>);\n",
        type, index, contract.kernel);
    if (index < declarations.size()) parameters += fmt::format("{} warpscope_{}, ", type, index);
  }
  std::string sizes;
  for (const std::string& size : declarations_in(contract.sizes))
    sizes += fmt::format("warpscope_{},\n", std::ranges::find(declarations, size) - declarations.begin());
  return fmt::format(R"(
#line 1 "/{tools_part}"
{tools}
#line 1 "/{signature_part}"
using warpscope_first = decltype(warpscope_glue::parameter<0>({kernel}));
{assertions}
#line 1 "/{tools_part}"
extern "C" __global__ void warpscope_configure({parameters}unsigned* warpscope_shape) {{
  dim3 warpscope_grid, warpscope_block;
  int warpscope_bytes = 0;
#line 1 "/{configure_part}"
  configure(
{sizes}warpscope_grid,
warpscope_block,
warpscope_bytes
  );
  warpscope_shape[0] = warpscope_grid.x, warpscope_shape[1] = warpscope_grid.y, warpscope_shape[2] = warpscope_grid.z;
  warpscope_shape[3] = warpscope_block.x, warpscope_shape[4] = warpscope_block.y, warpscope_shape[5] = warpscope_block.z;
  warpscope_shape[6] = warpscope_bytes;
}}
)",
                     fmt::arg("tools_part", tools_part), fmt::arg("tools", signature_tools),
                     fmt::arg("signature_part", signature_part), fmt::arg("kernel", contract.kernel),
                     fmt::arg("assertions", assertions), fmt::arg("parameters", parameters),
                     fmt::arg("configure_part", configure_part), fmt::arg("sizes", sizes));
}

std::string host_glue(const Contract& contract) {
  std::vector<std::string> arguments;
  for (const std::string& declaration : declarations_in(contract.parameters)) {
    arguments.push_back(fmt::format("warpscope_glue::from_word(warpscope_glue::Plain<{}>::Tag(), warpscope_words + {})",
                                    type_declared_by(declaration), arguments.size()));
  }
  return fmt::format(R"(
#line 1 "/{}"
{}{}{}
extern "C" cudaError_t warpscope_call(const unsigned long long* warpscope_words, warpscope_glue::Watch warpscope_watch) {{
  warpscope_glue::watch = warpscope_watch;
#line 1 "/{}"
  {}(
{}
  );
  return cudaGetLastError();
}}
)",
                     tools_part, signature_tools, embedded_glue().at("src/gpu/launch_wrappers.cuh"), host_tools,
                     signature_part, contract.host_function(), fmt::join(arguments, ",\n"));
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
