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

class DeviceCode : public LoadedCode {
 public:
  // `code` is a CUBIN or PTX.
  DeviceCode(const std::string& code, const std::string& symbol, const gpu::Stream& stream) : stream_(stream) {
    // With no more registers than this, PTX fits a block of any size.
    cudaJitOption option = cudaJitMaxRegisters;
    void* registers = from_word<void*>(64);
    cudaLibrary_t library = nullptr;
    gpu::check(cudaLibraryLoadData(&library, code.c_str(), &option, &registers, 1, nullptr, nullptr, 0),
               "loading the kernel");
    library_.reset(library);
    gpu::check(cudaLibraryGetKernel(&kernel_, library, symbol.c_str()), "loading the kernel");
    gpu::check(cudaLibraryGetKernel(&configure_, library, "warpscope_configure"), "loading the kernel");
    cudaFuncAttributes attributes{};  // asking loads it now, and not while it is timed
    gpu::check(cudaFuncGetAttributes(&attributes, kernel_), "loading the kernel");
  }

  void prepare(const Words& words) override {
    Words with_room = words;
    with_room.push_back(reinterpret_cast<Address>(numbers_.data()));
    gpu::check(start(configure_, {}, {}, 0, with_room), "calling configure");
    std::array<unsigned, 7> numbers{};
    gpu::copy(numbers.data(), numbers_.data(), sizeof numbers, stream_);
    stream_.synchronize();
    grid_ = {numbers[0], numbers[1], numbers[2]};
    block_ = {numbers[3], numbers[4], numbers[5]};
    shared_bytes_ = numbers[6];
    // Over 48 KiB must be asked for. If it is more than the card has, the launch says so.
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
    std::vector<void*> arguments;
    arguments.reserve(words.size());
    for (std::uint64_t& word : words) arguments.push_back(&word);
    return cudaLaunchKernel(kernel, grid, block, arguments.data(), shared_bytes, stream_.get());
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
    // configure() is in the copy too. It is given no array, and must come to its end.
    constexpr double a_day = 86400;
    reset({{{0, ~std::uint64_t{0}}}}, a_day);
    prepare(words);
    reset(ranges, seconds);
    Words arguments = words;
    launch(arguments);
    std::uint64_t violation = no_violation;
    gpu::copy(&violation, violation_, sizeof violation, stream());
    gpu::check(cudaDeviceSynchronize(), "running the kernel");  // which brings what it printed
    if (violation != no_violation) throw Fault(Fault::Kind::crashed, describe_violation(violation, shape()), shape());
  }

 private:
  cudaKernel_t reset_ = nullptr;
  void* ranges_ = nullptr;
  void* violation_ = nullptr;
};

class Kernel final : public DeviceCode {
 public:
  Kernel(const Binary& binary, const gpu::Stream& stream) : DeviceCode(binary.code, binary.symbol, stream) {
    try {
      if (!binary.checked_ptx.empty()) copy_ = std::make_unique<BoundsCheckedCopy>(binary, stream);
    } catch (const MachineError&) {
      // A kernel that leaves the bounds check no room, as with 64 KiB of constants, is no worse for that.
      static_cast<void>(cudaGetLastError());
    }
  }

  void dry_run(const Words& words, const AllowedRanges& ranges, double seconds) override {
    if (copy_) copy_->dry_run(words, ranges, seconds);
  }

 private:
  std::unique_ptr<BoundsCheckedCopy> copy_;
};

// A library has a CUDA runtime of its own, on the same context. It is never unloaded, since that runtime would take
// the context with it.
class HostCode final : public LoadedCode {
 public:
  explicit HostCode(const Binary& binary) {
    // The file stays open, so that the next library has another name.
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
    // A launch is refused if it is told before and not after.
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
      if (const cudaError_t status = call_(words.data(), tell); status != cudaSuccess)
        failure = fmt::format("a CUDA call failed: {}", cudaGetErrorString(status));
    } catch (const std::exception& error) {
      failure = fmt::format("it threw an exception: {}", error.what());
    }
    gpu::check(cudaDeviceSynchronize(), "running the host code");
    if (refused || open) throw Fault(Fault::Kind::refused, "invalid configuration", refused ? *refused : *open);
    if (!failure.empty()) throw Fault(Fault::Kind::crashed, failure);
  }

 private:
  // `status` is null before the launch.
  static void tell(const void* kernel, const dim3* grid, const dim3* block, std::size_t shared_bytes,
                   cudaStream_t stream, const cudaError_t* status) {
    const gpu::Operation operation{.stream = stream, .kernel = kernel, .shape = shape_of(*grid, *block, shared_bytes)};
    if (status == nullptr) {
      gpu::LaunchWatch::tell_before(operation);
    } else if (*status == cudaSuccess) {
      gpu::LaunchWatch::tell_after(operation);
    }
  }

  using Entry = cudaError_t (*)(const std::uint64_t*, decltype(&tell));
  Entry call_ = nullptr;
};

}  // namespace

std::unique_ptr<LoadedCode> load_code(const Binary& binary, const gpu::Stream& stream) {
  if (binary.symbol.empty()) return std::make_unique<HostCode>(binary);
  return std::make_unique<Kernel>(binary, stream);
}

}  // namespace warpscope::user_code
