#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>

#include "engine/data/band.hpp"
#include "engine/data/memory.hpp"
#include "gpu/device.hpp"
#include "gpu/kernel_cache.hpp"
#include "gpu/stream.hpp"

namespace warpscope {

namespace gpu {
class Replayer;
}

// The machine as runs see it: the GPU if there is one, the stream that all their work goes through, and scratch memory.
// One thread uses it at a time.
class Context {
 public:
  explicit Context(gpu::Probe probe);

  [[nodiscard]] const gpu::Probe& probe() const { return probe_; }
  [[nodiscard]] bool has_gpu() const { return probe_.device.has_value(); }

  // Whether the simulator stands in for the GPU.
  [[nodiscard]] bool simulates() const { return probe_.simulation.has_value(); }
  // Whether the host can run a loop over this memory.
  [[nodiscard]] bool host_reaches(Where where) const {
    return where == Where::host || (probe_.simulation && probe_.simulation->checks == gpu::Simulation::Checks::quick);
  }

  // These four need a GPU, or the simulator.
  [[nodiscard]] const gpu::Device& device() const { return gpu().device; }
  [[nodiscard]] const gpu::Stream& stream() const { return gpu().stream; }
  [[nodiscard]] gpu::KernelCache& kernels() { return gpu().kernels; }
  [[nodiscard]] gpu::Replayer& replayer();

  // Calls `work`, waits for it, and returns its seconds: by CUDA events on the device, by the clock on the host and in
  // the simulator.
  double time(Where where, const std::function<void()>& work) const;

  // Waits for the stream if `where` is the device. Work on the host is already complete.
  void finish(Where where) const;

  // On the device these two only enqueue their work. A copy for the device may also go to or from the host.
  void fill_with_zeros(Where where, void* memory, std::int64_t bytes) const;
  void copy(Where where, void* to, const void* from, std::int64_t bytes) const;

  // Copies between bands of one size. A copy between the host and the device is complete on return.
  void copy(const MutableBand& to, const Band& from) const;

  // Makes a band readable on the host or on the device: returns the band itself if it is there already, or else a copy
  // in `scratch`. That may be the scratch which holds the band, since it keeps host and device memory apart.
  Band bring(const Band& band, Where where, Scratch& scratch) const;

  // Frees the scratch memory that is not lent out.
  void release_scratch() { idle_scratch_.clear(); }

 private:
  friend class BorrowedScratch;

  struct Gpu {
    explicit Gpu(const gpu::Device& found);
    ~Gpu();
    gpu::Device device;
    gpu::Stream stream;
    gpu::Timer timer;
    gpu::KernelCache kernels;
    std::unique_ptr<gpu::Replayer> replayer;  // made when it is first needed
  };
  [[nodiscard]] Gpu& gpu() const;

  gpu::Probe probe_;
  std::unique_ptr<Gpu> gpu_;
  std::list<Scratch> idle_scratch_;
};

// Scratch memory from the context's pool, for as long as this object lives. No two that live at once share any, and the
// pool keeps what is given back, so that a steady frame allocates nothing.
//
//   BorrowedScratch scratch(context);
//   const Band band = context.bring(run.read(field, region, scratch), Where::host, scratch);
//
// Kernels that use it may still be running when it goes: the next borrower's work follows them in the same stream.
class BorrowedScratch {
 public:
  explicit BorrowedScratch(Context& context);
  BorrowedScratch(const BorrowedScratch&) = delete;
  BorrowedScratch& operator=(const BorrowedScratch&) = delete;
  ~BorrowedScratch() { pool_.splice(pool_.begin(), borrowed_); }

  operator Scratch&() { return borrowed_.front(); }
  Scratch* operator->() { return &borrowed_.front(); }

 private:
  std::list<Scratch>& pool_;
  std::list<Scratch> borrowed_;  // one node of the pool's list, so that giving it back cannot fail
};

// Names the GPU or the CPU: "NVIDIA H100 80GB HBM3", or "AMD EPYC, 2 threads".
std::string hardware_name(const gpu::Probe& probe, Where where);

}  // namespace warpscope
