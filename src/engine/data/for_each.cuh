#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>

#include "core/host.hpp"
#include "core/integers.hpp"
#include "engine/data/context.hpp"
#include "engine/data/tally.hpp"
#include "gpu/check.hpp"

// Parallel loops that run one __host__ __device__ function on the host or on the device, so that a machine with no GPU
// runs, and tests, the code of the kernels. They are for painting, converting and comparing; implementations launch
// kernels of their own.
//
//   for_each(canvas.where, canvas.width, canvas.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
//     canvas.pixels()[y * canvas.width + x] = ...;
//   });
namespace warpscope {
namespace loops {

constexpr int block_threads = 256;
constexpr std::int64_t host_grain = 1 << 12;

inline unsigned blocks_for(std::int64_t count, const Context& context) {
  constexpr std::int64_t blocks_per_multiprocessor = 32;
  return static_cast<unsigned>(
      std::min(divide_up(count, block_threads), blocks_per_multiprocessor * context.device().multiprocessors));
}

// Grids here are a band or a picture, so 32-bit indices do, and they divide several times faster.
template <class Body>
__device__ void visit_share(unsigned columns, unsigned count, const Body& body) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    body(std::int64_t{i % columns}, std::int64_t{i / columns});
  }
}

template <class Body>
void visit_range(std::int64_t columns, std::int64_t begin, std::int64_t end, const Body& body) {
  for (std::int64_t y = begin / columns; y * columns < end; ++y) {
    const std::int64_t last = std::min(columns, end - y * columns);
    for (std::int64_t x = std::max<std::int64_t>(0, begin - y * columns); x < last; ++x) body(x, y);
  }
}

template <class Body>
__global__ void visit(unsigned columns, unsigned count, Body body) {
  visit_share(columns, count, body);
}

template <class Body>
__global__ void add_up(unsigned columns, unsigned count, Body body, Tally* total) {
  Tally own;
  visit_share(columns, count, [&](std::int64_t x, std::int64_t y) { own.add(body(x, y)); });
  for (int offset = warpSize / 2; offset > 0; offset /= 2) {
    const auto down = [offset](auto part) { return __shfl_down_sync(~0U, part, offset); };
    own.add({down(own.count), down(own.first), down(own.error), down(own.share)});
  }
  if (threadIdx.x % warpSize != 0) return;
  if (own.count != 0) atomicAdd(&total->count, own.count);
  if (own.first != Tally::none) atomicMin(&total->first, own.first);
  // Doubles that are not negative order as their bits do.
  if (own.error > 0) atomicMax(reinterpret_cast<long long*>(&total->error), __double_as_longlong(own.error));
  if (own.share > 0) atomicMax(reinterpret_cast<long long*>(&total->share), __double_as_longlong(own.share));
}

}  // namespace loops

// Calls body(x, y) for every point of a grid of fewer than 2³¹ points.
template <class Body>
void for_each(Where where, std::int64_t columns, std::int64_t rows, const Context& context, const Body& body) {
  if (columns <= 0 || rows <= 0) return;
  const std::int64_t count = columns * rows;
  if (context.host_reaches(where)) {
    parallel_ranges(count, loops::host_grain,
                    [&](std::int64_t begin, std::int64_t end) { loops::visit_range(columns, begin, end, body); });
    return;
  }
  loops::visit<<<loops::blocks_for(count, context), loops::block_threads, 0, context.stream().get()>>>(
      static_cast<unsigned>(columns), static_cast<unsigned>(count), body);
  gpu::check_launch("launching a loop");
}

// Adds up the tallies that body(x, y) returns. From the device, only the total crosses to the host.
template <class Body>
Tally add_up(Where where, std::int64_t columns, std::int64_t rows, Context& context, const Body& body) {
  Tally total;
  const std::int64_t count = columns * rows;
  if (context.host_reaches(where)) {
    std::mutex mutex;
    parallel_ranges(count, loops::host_grain, [&](std::int64_t begin, std::int64_t end) {
      Tally own;
      loops::visit_range(columns, begin, end, [&](std::int64_t x, std::int64_t y) { own.add(body(x, y)); });
      const std::scoped_lock lock(mutex);
      total.add(own);
    });
    return total;
  }
  const gpu::Stream& stream = context.stream();
  BorrowedScratch scratch(context);
  Tally* on_device = scratch->reserve<Tally>(Where::device, 1);
  gpu::copy(on_device, &total, sizeof total, stream);
  loops::add_up<<<loops::blocks_for(count, context), loops::block_threads, 0, stream.get()>>>(
      static_cast<unsigned>(columns), static_cast<unsigned>(count), body, on_device);
  gpu::check_launch("launching a sum");
  gpu::copy(&total, on_device, sizeof total, stream);
  stream.synchronize();
  return total;
}

}  // namespace warpscope
