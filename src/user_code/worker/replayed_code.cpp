#include "user_code/worker/replayed_code.hpp"

#include <utility>

#include "gpu/simulated/errors.hpp"
#include "user_code/compile/glue.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::user_code {

ReplayedCode::ReplayedCode(std::string ptx, std::string source)
    : binary_(std::make_shared<const gpu::Binary>(nullptr, std::move(ptx))), source_(std::move(source)) {}

ReplayedCode::~ReplayedCode() {
  for (const std::string& symbol : symbols_) gpu::forget_kernel(&symbol);
}

const void* ReplayedCode::kernel(std::string symbol) {
  const auto [kept, is_new] = symbols_.insert(std::move(symbol));
  if (is_new) gpu::register_kernel(&*kept, {binary_, *kept});
  return &*kept;
}

std::shared_ptr<gpu::LoadedKernels> ReplayedCode::kernels() {
  if (kernels_) return kernels_;
  for (const char* call : {"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync", "cudaGetSymbolAddress", "__managed__"}) {
    if (line_with(source_, call) != 0)
      throw gpu::CannotSimulate("its host code sets a device variable; give it a main, and open it in the Program tab");
  }
  const auto name_of = [](const std::string& path) { return path.ends_with(user_part) ? user_part : "/" + path; };
  kernels_ = std::make_shared<gpu::LoadedKernels>(0, name_of);
  // A simulating worker gives its arrays the same addresses as this device would give the module's variables.
  kernels_->device().reserve(std::int64_t{1} << 42);
  return kernels_;
}

}  // namespace warpscope::user_code
