#include "workloads/rays/runs/second_pass.hpp"

#include "engine/data/for_each.cuh"
#include "gpu/launch_watch.hpp"
#include "workloads/rays/runs/packets.hpp"
#include "workloads/rays/runs/spectrum.cuh"
#include "workloads/rays/runs/warp_sum.cuh"

namespace warpscope::rays {
namespace {

constexpr int split_threads = 128;
constexpr int split_blocks_resident = 5;
constexpr int rows_a_strip = 16;

// It bounds the memory, and lets a direction's tubes be counted in 32 bits.
constexpr std::int64_t marks_a_band(Where where) { return where == Where::device ? 1 << 24 : 1 << 20; }

// A cell of the grid that is to be split.
struct SplitCell {
  std::uint32_t place : 28;  // of its mark
  std::uint32_t cuts : 4;
  std::uint32_t first_tube;  // among those of its direction
};

// Some rows of some directions. Each direction has `capacity` marks, with a border one ray wide, and room for as many
// cells.
struct SplitBand {
  DirectionGroup group;
  const SplitPlan* plans;
  int first_row;
  int end_row;
  int stride;  // from one row of marks to the next
  std::int64_t capacity;
  Mark* marks;
  SplitCell* cells;
  // For each direction, its cells in the upper half and their tubes in the lower. One atomic then numbers both in the
  // same order.
  Fixed* counts;

  HOST_DEVICE int rows_in(std::int64_t direction) const {
    return std::min(end_row, group.setups[direction].ray_grid.rows) - first_row;
  }
  HOST_DEVICE unsigned cell_count(std::int64_t direction) const { return counts[direction] >> 32U; }
  HOST_DEVICE unsigned tube_count(std::int64_t direction) const { return static_cast<unsigned>(counts[direction]); }

  HOST_DEVICE Tube tube_in(SplitCell cell, int index) const {
    return tube_of(int(cell.place) % stride - 1, int(cell.place) / stride - 1 + first_row, cell.cuts, index);
  }

  HOST_DEVICE Tube tube_number(std::int64_t direction, unsigned number) const {
    const SplitCell* const list = cells + direction * capacity;
    unsigned low = 0;
    for (unsigned high = cell_count(direction); high - low > 1;) {
      const unsigned middle = (low + high) / 2;
      (list[middle].first_tube <= number ? low : high) = middle;
    }
    return tube_in(list[low], int(number - list[low].first_tube));
  }
};

// A block marks 16×8 rays, in four warps of 8×4. blockIdx.y is the direction.
template <class Scalar>
__global__ __launch_bounds__(split_threads) void mark_rays(SplitBand band, const OrientedNode* __restrict__ nodes,
                                                           unsigned blocks_across, double per_metre) {
  const TraceSetup& setup = band.group.setups[blockIdx.y];
  const int x = blockIdx.x % blocks_across * 16 + threadIdx.x / 32 % 2 * 8 + threadIdx.x % 8;
  const int y = blockIdx.x / blocks_across * 8 + threadIdx.x / 64 * 4 + threadIdx.x / 8 % 4;
  if (!band.plans[blockIdx.y].is_needed || x >= setup.ray_grid.columns + 2 || y >= band.rows_in(blockIdx.y) + 2) return;
  Ray<Scalar> ray = launch_ray<Scalar>(setup, x - 1, y - 1 + band.first_row);
  Marker marker;
  follow(
      ray, setup, setup.waves[0], [&](const RayQuery& query) { return nearest_hit(nodes, setup.tree.faces, query); },
      [&](int face) { marker.add_hit(ray, face, setup); });
  band.marks[blockIdx.y * band.capacity + y * band.stride + x] = marker.mark(per_metre);
}

// Each lane brings a tube, or is idle.
template <class Scalar, bool one_wave>
__device__ void add_tube(const Tube& tube, bool is_idle, const TraceSetup& setup, int limit, const OrientedNode* nodes,
                         Sums* sums, Spectrum& spectrum) {
  constexpr bool is_basic = std::is_same_v<Scalar, float>;
  const auto find = [&](const RayQuery& query) { return nearest_hit(nodes, setup.tree.faces, query); };
  [[maybe_unused]] TubePath path;
  Ray<Scalar> ray = launch_ray<Scalar>(setup, tube.column, tube.row);
  if constexpr (is_basic && !one_wave) {
    spectrum.turn_to(setup, sums);
    spectrum.follow(ray, is_idle ? 0 : limit, find, tube.side, tube.weight());
  } else {
    follow(ray, setup, tube.narrowed(setup.waves[0]), is_idle ? 0 : limit, find, [&](int face) {
      if (!is_basic) path.add(face);
    });
  }
  if (!__any_sync(~0U, ray.bounces > 0)) return;
  add_warp(sums[0], tube.sums_of(ray, limit));
  if constexpr (!is_basic) {
    for (int wave = 1;; wave = 0) {
      for (; wave < setup.wave_count; ++wave) add_warp(sums[wave], path.sums<Scalar>(tube, setup, wave));
      if (!setup.has_sheets || !__any_sync(~0U, path.next_branch(tube, setup, limit, find))) return;
    }
  }
}

// Warps draw 32 tubes at a time from one queue, which runs through the directions in turn.
template <class Scalar, bool one_wave>
__global__ __launch_bounds__(split_threads, one_wave ? split_blocks_resident
                                            : std::is_same_v<Scalar, float>
                                                ? 4
                                                : 3) void trace_pieces(SplitBand band,
                                                                       const OrientedNode* __restrict__ nodes,
                                                                       unsigned* drawn) {
  const unsigned lane = threadIdx.x % 32;
  int direction = 0;
  unsigned earlier_draws = 0;
  Spectrum spectrum = Spectrum::of_warp<std::is_same_v<Scalar, float> && !one_wave, split_threads>();
  while (true) {
    const unsigned draw = __shfl_sync(~0U, lane == 0 ? atomicAdd(drawn, 1) : 0, 0);
    for (; direction < band.group.count; ++direction) {
      const unsigned draws = (band.tube_count(direction) + 31) / 32;
      if (draw - earlier_draws < draws) break;
      earlier_draws += draws;
    }
    if (direction == band.group.count) break;
    const TraceSetup& setup = band.group.setups[direction];
    const unsigned number = (draw - earlier_draws) * 32 + lane;
    const Tube tube = band.tube_number(direction, min(number, band.tube_count(direction) - 1));
    const int limit = tube.role == Tube::Role::piece ? band.plans[direction].bounce_limit : setup.bounce_limit;
    add_tube<Scalar, one_wave>(tube, number >= band.tube_count(direction), setup, limit, nodes,
                               band.group.surface_sums(direction), spectrum);
  }
  spectrum.flush();
}

// Each thread takes a strip of one column, so a warp reads whole rows of marks.
void list_cells(Where where, const SplitBand band, const Context& context) {
  const std::int64_t strips = divide_up(band.end_row - band.first_row, rows_a_strip);
  for_each(where, band.stride - 2, strips * band.group.count, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const int direction = int(y) / int(strips);
    const int top = int(y) % int(strips) * rows_a_strip;
    const TraceSetup& setup = band.group.setups[direction];
    const SplitPlan plan = band.plans[direction];
    if (!plan.is_needed || x >= setup.ray_grid.columns) return;
    const int rows = std::min(band.rows_in(direction) - top, int{rows_a_strip});
    const int first_place = (top + 1) * band.stride + int(x) + 1;

    std::uint64_t all_cuts = 0;  // four bits for each row
    Fixed count = 0;
    for (int row = 0; row < rows; ++row) {
      const int cuts = cuts_for(band.marks + direction * band.capacity + first_place + row * band.stride, band.stride,
                                int(x), band.first_row + top + row, plan, setup.bounce_limit);
      all_cuts |= std::uint64_t(cuts) << (4 * row);
      if (cuts > 0) count += Fixed{1} << 32U | tubes_to_trace(cuts);
    }
    if (count == 0) return;
    Fixed next = add_atomically(band.counts[direction], count);
    for (int row = 0; row < rows; ++row) {
      const unsigned cuts = all_cuts >> (4 * row) & 15;
      if (cuts == 0) continue;
      band.cells[direction * band.capacity + (next >> 32U)] = {unsigned(first_place + row * band.stride), cuts,
                                                               static_cast<unsigned>(next)};
      next += Fixed{1} << 32U | tubes_to_trace(cuts);
    }
  });
}

void split_on_device(const SplitBand& band, const TraceSetup& setup, double per_metre, const OrientedNode* nodes,
                     const Context& context) {
  const cudaStream_t stream = context.stream().get();
  const unsigned across = divide_up(band.stride, 16);
  const dim3 grid(across * divide_up(band.end_row - band.first_row + 2, 8), band.group.count);
  const auto mark = setup.has_sheets ? mark_rays<Complex> : mark_rays<float>;
  mark<<<grid, split_threads, 0, stream>>>(band, nodes, across, per_metre);
  gpu::check_launch("launching mark_rays");
  list_cells(Where::device, band, context);

  auto trace = setup.wave_count == 1 ? trace_pieces<float, true> : trace_pieces<float, false>;
  if (!setup.is_basic) trace = trace_pieces<Complex, false>;
  auto* const drawn = reinterpret_cast<unsigned*>(band.counts + band.group.count);
  const gpu::DrawsFromQueue note(drawn);
  const unsigned blocks =
      std::min<std::int64_t>(grid.x * grid.y, split_blocks_resident * context.device().multiprocessors);
  trace<<<blocks, split_threads, 0, stream>>>(band, nodes, drawn);
  gpu::check_launch("launching trace_pieces");
}

void split_on_host(Where where, const SplitBand& band, double per_metre, const OrientedNode* nodes,
                   const Context& context) {
  for (int direction = 0; direction < band.group.count; ++direction) {
    if (!band.plans[direction].is_needed || band.rows_in(direction) <= 0) continue;
    parallel_ranges(band.rows_in(direction) + 2, 4, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t y = begin; y < end; ++y) {
        mark_row(band.group.setups[direction], nodes, band.first_row + int(y) - 1, per_metre,
                 band.marks + direction * band.capacity + y * band.stride);
      }
    });
  }
  list_cells(where, band, context);
  for (int direction = 0; direction < band.group.count; ++direction) {
    parallel_ranges(band.cell_count(direction), 32, [&](std::int64_t begin, std::int64_t end) {
      std::vector<Sums> sums(band.group.wave_count);
      std::vector<Tube> tubes;
      for (std::int64_t index = begin; index < end; ++index) {
        const SplitCell cell = band.cells[direction * band.capacity + index];
        for (int each = 0; each < tubes_to_trace(cell.cuts); ++each) tubes.push_back(band.tube_in(cell, each));
        if (tubes.size() < 512 && index + 1 < end) continue;
        trace_tubes(band.group.setups[direction], nodes, tubes, band.plans[direction].bounce_limit, sums.data());
        tubes.clear();
      }
      for (std::size_t wave = 0; wave < sums.size(); ++wave)
        sums[wave].add_to(band.group.surface_sums(direction)[wave]);
    });
  }
}

void make_plans(Where where, const DirectionGroup group, const SplitRule rule, SplitPlan* plans,
                const Context& context) {
  for_each(where, group.count, 1, context, [=] HOST_DEVICE(std::int64_t direction, std::int64_t) {
    const TraceSetup& setup = group.setups[direction];
    const double power = typical_power(setup, [&](int wave, int channel) {
      const double one_ray = setup.ray_grid.pitch * setup.ray_grid.pitch * setup.waves[wave].per_metre;
      const double re = group.amplitude_part(direction, wave, 2 * channel) / one_ray;
      const double im = group.amplitude_part(direction, wave, 2 * channel + 1) / one_ray;
      return re * re + im * im;
    });
    const Fixed* const counts = group.surface_sums(direction)->part;
    plans[direction] = plan_split(
        rule, setup,
        {double(counts[Sums::rays_that_hit]), double(counts[Sums::hits]), from_fixed(counts[Sums::cut_off]), power});
  });
}

}  // namespace

void SecondPass::plan(const DirectionGroup& group, const SplitRule& rule) {
  rule_ = rule;
  plans_ = plans_memory_.reserve<SplitPlan>(where_, round_up(group.count, 256));
  make_plans(where_, group, rule, plans_, context_);
}

void SecondPass::split(const DirectionGroup& group, const TraceSetup& any_setup, Size most, int first_row, int end_row,
                       const OrientedNode* nodes) {
  end_row = std::min<std::int64_t>(end_row, most.height);
  const std::int64_t stride = most.width + 2;
  const int rows = std::clamp<std::int64_t>(marks_a_band(where_) / stride - 2, 1, end_row - first_row);
  const std::int64_t capacity = stride * (rows + 2);
  const int directions = std::clamp<std::int64_t>(marks_a_band(where_) / capacity, 1, group.count);
  // Slices grow, so the room is rounded up, or it would be allocated again for each.
  const std::int64_t room = std::bit_ceil(static_cast<std::uint64_t>(capacity * directions));
  SplitBand band{.stride = int(stride),
                 .capacity = capacity,
                 .marks = marks_.reserve<Mark>(where_, room),
                 .cells = cells_.reserve<SplitCell>(where_, room),
                 .counts = counts_.reserve<Fixed>(where_, round_up(directions + 1, 512))};
  for (int first = 0; first < group.count; first += directions) {
    band.group = {group.setups + first, group.surface_sums(first), std::min(directions, group.count - first),
                  group.wave_count};
    band.plans = plans_ + first;
    for (band.first_row = first_row; band.first_row < end_row; band.first_row += rows) {
      band.end_row = std::min(band.first_row + rows, end_row);
      context_.fill_with_zeros(where_, band.counts, (directions + 1) * std::int64_t{sizeof(Fixed)});
      if (context_.host_reaches(where_)) {
        split_on_host(where_, band, rule_.per_metre, nodes, context_);
      } else {
        split_on_device(band, any_setup, rule_.per_metre, nodes, context_);
      }
    }
  }
}

bool SecondPass::is_known_idle(const DirectionGroup& group) const {
  return context_.host_reaches(where_) && std::ranges::none_of(plans_, plans_ + group.count, &SplitPlan::is_needed);
}

double SecondPass::memory_bytes(Where where, double rays) {
  return std::min<double>(2 * rays, marks_a_band(where)) * (sizeof(Mark) + sizeof(SplitCell));
}

std::vector<const void*> SecondPass::kernels() {
  return {reinterpret_cast<const void*>(mark_rays<float>), reinterpret_cast<const void*>(mark_rays<Complex>),
          reinterpret_cast<const void*>(trace_pieces<float, true>),
          reinterpret_cast<const void*>(trace_pieces<float, false>),
          reinterpret_cast<const void*>(trace_pieces<Complex, false>)};
}

}  // namespace warpscope::rays
