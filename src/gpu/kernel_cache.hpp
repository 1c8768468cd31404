#pragma once

#include <cstdint>
#include <memory>

#include "gpu/compiler.hpp"
#include "gpu/stream.hpp"

struct CUlib_st;
struct CUkern_st;

namespace warpscope::gpu {

// A kernel that was compiled at run time, loaded onto the device.
class Kernel {
 public:
  explicit Kernel(const Cubin& cubin);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  // How many blocks of this size one multiprocessor holds at once.
  [[nodiscard]] int resident_blocks(int threads) const;

  // The kernel must take one parameter, of the type that `argument` points to.
  void launch(std::int64_t blocks, int threads, void* argument, const Stream& stream) const;
  // Like launch(), but with programmatic dependent launch: the kernel is set up while the stream's previous kernel is
  // still finishing. This needs compute capability 9.0, and a kernel that runs griddepcontrol.wait before it touches
  // memory.
  void launch_early(std::int64_t blocks, int threads, void* argument, const Stream& stream) const;

 private:
  struct Unloader {
    void operator()(CUlib_st* library) const;
  };
  std::unique_ptr<CUlib_st, Unloader> library_;
  CUkern_st* kernel_ = nullptr;
};

// Compiles kernels in the background, and keeps the most recently used.
class KernelCache {
 public:
  explicit KernelCache(int compute_capability);
  KernelCache(const KernelCache&) = delete;
  KernelCache& operator=(const KernelCache&) = delete;
  ~KernelCache();

  // Null while the kernel is being compiled; ask again later.
  std::shared_ptr<const Kernel> request(const KernelSource& source);

 private:
  struct Entries;
  int compute_capability_;
  std::unique_ptr<Entries> entries_;
};

}  // namespace warpscope::gpu
