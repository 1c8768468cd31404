#include "user_code/worker/loaded_code.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/error.hpp"
#include "gpu/buffer.hpp"
#include "gpu/check.hpp"

namespace warpscope::user_code {
namespace {

gpu::LaunchShape shape_of(dim3 grid, dim3 block, std::size_t shared_bytes) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, static_cast<std::int64_t>(shared_bytes)};
}

// A user's kernel and its configure(), loaded from one module.
class DeviceCode : public LoadedCode {
 public:
  // `code` is a CUBIN or PTX.
  DeviceCode(const std::string& code, const std::string& symbol, const gpu::Stream& stream) : stream_(stream) {
    // PTX is compiled with at most 64 registers a thread, so that it can be launched with a block of any size.
    cudaJitOption option = cudaJitMaxRegisters;
    void* registers = from_word<void*>(64);
    cudaLibrary_t library = nullptr;
    gpu::check(cudaLibraryLoadData(&library, code.c_str(), &option, &registers, 1, nullptr, nullptr, 0),
               "loading the kernel");
    library_.reset(library);
    gpu::check(cudaLibraryGetKernel(&kernel_, library, symbol.c_str()), "loading the kernel");
    gpu::check(cudaLibraryGetKernel(&configure_, library, "warpscope_configure"), "loading the kernel");
    cudaFuncAttributes attributes{};  // asking for these loads the kernel now, and not during a timed launch
    gpu::check(cudaFuncGetAttributes(&attributes, kernel_), "loading the kernel");
  }

  void prepare(const Words& words) override {
    Words arguments = words;
    arguments.push_back(reinterpret_cast<Address>(numbers_.data()));
    gpu::check(start(configure_, {}, {}, 0, arguments), "calling configure");
    std::array<unsigned, 7> numbers{};
    gpu::copy(numbers.data(), numbers_.data(), sizeof numbers, stream_);
    stream_.synchronize();
    grid_ = {numbers[0], numbers[1], numbers[2]};
    block_ = {numbers[3], numbers[4], numbers[5]};
    shared_bytes_ = numbers[6];
    // A kernel must opt in to more than 48 KiB of shared memory. If the GPU has too little, the launch reports it.
    if (shared_bytes_ == 0) return;
    cudaFuncSetAttribute(kernel_, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared_bytes_));
    static_cast<void>(cudaGetLastError());
  }

  void launch(Words& words) override {
    const cudaError_t status = start(kernel_, grid_, block_, shared_bytes_, words);
    if (status == cudaSuccess) return;
    throw Fault(Fault::Kind::refused, cudaGetErrorString(status), shape());
  }

 protected:
  [[nodiscard]] cudaLibrary_t library() const { return library_.get(); }
  [[nodiscard]] const gpu::Stream& stream() const { return stream_; }
  [[nodiscard]] gpu::LaunchShape shape() const { return shape_of(grid_, block_, shared_bytes_); }

  cudaError_t start(cudaKernel_t kernel, dim3 grid, dim3 block, std::size_t shared_bytes, Words& words) const {
    return cudaLaunchKernel(kernel, grid, block, pointers_to(words).data(), shared_bytes, stream_.get());
  }

 private:
  struct Unloader {
    void operator()(cudaLibrary_t library) const { gpu::check_release(cudaLibraryUnload(library), "unloading"); }
  };

  const gpu::Stream& stream_;
  std::unique_ptr<std::remove_pointer_t<cudaLibrary_t>, Unloader> library_;
  cudaKernel_t kernel_ = nullptr;
  cudaKernel_t configure_ = nullptr;
  gpu::Buffer numbers_{7 * sizeof(unsigned)};
  dim3 grid_;
  dim3 block_;
  std::size_t shared_bytes_ = 0;
};

class BoundsCheckedCopy final : public DeviceCode {
 public:
  BoundsCheckedCopy(const Binary& binary, const gpu::Stream& stream)
      : DeviceCode(binary.checked_ptx, binary.symbol, stream) {
    gpu::check(cudaLibraryGetKernel(&reset_, library(), reset_symbol), "loading the bounds check");
    gpu::check(cudaLibraryGetGlobal(&ranges_, nullptr, library(), ranges_symbol), "loading the bounds check");
    gpu::check(cudaLibraryGetGlobal(&violation_, nullptr, library(), violation_symbol), "loading the bounds check");
  }

  void dry_run(const Words& words, const AllowedRanges& ranges, double seconds) override {
    const auto reset = [&](const AllowedRanges& allowed, double time) {
      gpu::copy(ranges_, allowed.data(), sizeof allowed, stream());
      Words nanoseconds{static_cast<std::uint64_t>(1e9 * time)};
      gpu::check(start(reset_, {}, {}, 0, nanoseconds), "starting the bounds check");
    };
    // configure() has bounds checks too. It takes no arrays and must run to its end, so it is allowed every address and
    // given no real deadline.
    constexpr double a_day = 86400;
    reset({{{0, ~std::uint64_t{0}}}}, a_day);
    prepare(words);
    reset(ranges, seconds);
    Words arguments = words;
    launch(arguments);
    std::uint64_t violation = no_violation;
    gpu::copy(&violation, violation_, sizeof violation, stream());
    gpu::check(cudaDeviceSynchronize(), "running the kernel");  // this also flushes the kernel's printf output
    if (violation != no_violation) throw Fault(Fault::Kind::crashed, describe_violation(violation, shape()), shape());
  }

 private:
  cudaKernel_t reset_ = nullptr;
  void* ranges_ = nullptr;
  void* violation_ = nullptr;
};

// The kernel as the user wrote it, together with its bounds-checked copy for dry runs.
class Kernel final : public DeviceCode {
 public:
  Kernel(const Binary& binary, const gpu::Stream& stream) : DeviceCode(binary.code, binary.symbol, stream) {
    try {
      if (!binary.checked_ptx.empty()) copy_ = std::make_unique<BoundsCheckedCopy>(binary, stream);
    } catch (const MachineError&) {
      // The copy may fail to load, as when the kernel already uses all 64 KiB of constant memory. The kernel then runs
      // without a dry run.
      static_cast<void>(cudaGetLastError());
    }
  }

  void dry_run(const Words& words, const AllowedRanges& ranges, double seconds) override {
    if (copy_) copy_->dry_run(words, ranges, seconds);
  }

 private:
  std::unique_ptr<BoundsCheckedCopy> copy_;
};

// A user's host code, loaded as a shared library. On a card it has its own copy of the CUDA runtime, which shares the
// worker's context. It is never unloaded, because that runtime would destroy the context as it shut down.
class HostCode final : public LoadedCode {
 public:
  HostCode(const Binary& binary, std::function<void()> wait_for_device) : wait_for_device_(std::move(wait_for_device)) {
    // The file is never closed, so that the next library gets another path. dlopen() would reuse one of the same path.
    const int file = memfd_create("warpscope-kernel", 0);
    if (write(file, binary.code.data(), binary.code.size()) != std::ssize(binary.code))
      throw MachineError("there is no memory to load the host code from");
    void* const library = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw Fault(Fault::Kind::crashed, fmt::format("it cannot be loaded: {}", dlerror()));
    call_ = reinterpret_cast<Entry>(dlsym(library, "warpscope_call"));
    if (call_ == nullptr) throw Fault(Fault::Kind::crashed, "it cannot be loaded: its entry point is hidden");
  }

  [[nodiscard]] bool keeps_to_stream() const override { return false; }

  void launch(Words& words) override {
    // Each launch is reported before it is made, and again afterwards if it succeeded. So a launch with no second
    // report was refused.
    std::optional<gpu::LaunchShape> open;
    std::optional<gpu::LaunchShape> refused;
    const gpu::LaunchWatch watch(
        [&](const gpu::Operation& operation) {
          if (!refused) refused = open;
          open = operation.shape;
        },
        [&](const gpu::Operation& /*operation*/) { open.reset(); });
    std::string failure;
    try {
      if (const cudaError_t status = call_(words.data(), report_launch); status != cudaSuccess)
        failure = fmt::format("a CUDA call failed: {}", cudaGetErrorString(status));
    } catch (const std::exception& error) {
      failure = fmt::format("it threw an exception: {}", error.what());
    }
    wait_for_device_();
    if (refused || open) throw Fault(Fault::Kind::refused, "invalid configuration", refused ? *refused : *open);
    if (!failure.empty()) throw Fault(Fault::Kind::crashed, failure);
  }

 private:
  // The glue calls this before each launch, with a null `status`, and again after the launch.
  static void report_launch(const void* kernel, const dim3* grid, const dim3* block, void** arguments,
                            std::size_t shared_bytes, cudaStream_t stream, const cudaError_t* status) {
    const gpu::Operation operation{
        .stream = stream, .kernel = kernel, .shape = shape_of(*grid, *block, shared_bytes), .arguments = arguments};
    if (status == nullptr) {
      gpu::LaunchWatch::tell_before(operation);
    } else if (*status == cudaSuccess) {
      gpu::LaunchWatch::tell_after(operation);
    }
  }

  using Entry = cudaError_t (*)(const std::uint64_t*, decltype(&report_launch));
  Entry call_ = nullptr;
  std::function<void()> wait_for_device_;
};

}  // namespace

std::unique_ptr<LoadedCode> load_code(const Binary& binary, const gpu::Stream& stream) {
  if (!binary.symbol.empty()) return std::make_unique<Kernel>(binary, stream);
  return load_host_code(binary, [] { gpu::check(cudaDeviceSynchronize(), "running the host code"); });
}

std::unique_ptr<LoadedCode> load_host_code(const Binary& binary, std::function<void()> wait_for_device) {
  return std::make_unique<HostCode>(binary, std::move(wait_for_device));
}

}  // namespace warpscope::user_code
