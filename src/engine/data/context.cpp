#include "engine/data/context.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/stopwatch.hpp"
#include "gpu/replay/replayer.hpp"

namespace warpscope {

Context::Context(gpu::Probe probe) : probe_(std::move(probe)) {
  if (probe_.device) gpu_ = std::make_unique<Gpu>(*probe_.device);
  if (probe_.simulation) gpu_ = std::make_unique<Gpu>(probe_.simulation->device);
}

Context::Gpu::Gpu(const gpu::Device& found) : device(found), kernels(found.compute_capability) {}

Context::Gpu::~Gpu() = default;

gpu::Replayer& Context::replayer() {
  if (!gpu().replayer) gpu().replayer = std::make_unique<gpu::Replayer>(device().compute_capability);
  return *gpu().replayer;
}

Context::Gpu& Context::gpu() const {
  if (!gpu_) throw MachineError("this needs a GPU, and " + probe_.problem);
  return *gpu_;
}

double Context::time(Where where, const std::function<void()>& work) const {
  if (where == Where::device && !simulates()) return gpu().timer.time(stream(), work);
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

void Context::finish(Where where) const {
  if (where == Where::device) stream().synchronize();
}

void Context::fill_with_zeros(Where where, void* memory, std::int64_t bytes) const {
  if (where == Where::device) {
    gpu::fill(memory, 0, bytes, stream());
  } else {
    std::memset(memory, 0, bytes);
  }
}

void Context::copy(Where where, void* to, const void* from, std::int64_t bytes) const {
  if (where == Where::device) {
    gpu::copy(to, from, bytes, stream());
  } else {
    std::memcpy(to, from, bytes);
  }
}

void Context::copy(const MutableBand& to, const Band& from) const {
  const std::int64_t bytes = row_bytes(from.type, from.region.width);
  if (to.where == Where::host && from.where == Where::host) {
    for (std::int64_t y = 0; y < from.region.height; ++y) std::memcpy(to.row<char>(y), from.row<char>(y), bytes);
    return;
  }
  gpu::copy_rows(to.data, to.pitch, from.data, from.pitch, bytes, from.region.height, stream());
  if (to.where != from.where) stream().synchronize();
}

Band Context::bring(const Band& band, Where where, Scratch& scratch) const {
  if (band.where == where) return band;
  const MutableBand moved = scratch.band(where, band.type, band.region);
  copy(moved, band);
  return moved.view();
}

BorrowedScratch::BorrowedScratch(Context& context) : pool_(context.idle_scratch_) {
  if (pool_.empty()) pool_.emplace_back();
  borrowed_.splice(borrowed_.begin(), pool_, pool_.begin());
}

std::string hardware_name(const gpu::Probe& probe, Where where) {
  if (where == Where::device && probe.device) return probe.device->name;
  const int threads = host_threads();
  return fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s");
}

}  // namespace warpscope
