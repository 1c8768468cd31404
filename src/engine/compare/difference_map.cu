#include "engine/compare/difference_map.hpp"

#include <atomic>

#include "engine/compare/mismatch.hpp"
#include "engine/data/for_each.cuh"
#include "engine/model/bounds_policy.hpp"
#include "engine/model/open_fields.hpp"

namespace warpscope {
namespace {

using Index = std::int64_t;

// The visible part of a plane, divided into bins of whole elements. Each bin becomes one mark, and holds the largest
// error / tolerance among its elements.
struct Bins {
  Region covered;
  Size bin;
  MutableBand shares;

  // An atomic maximum. Floats that are not negative have the same order as their bits do when read as integers.
  HOST_DEVICE void raise(Index x, Index y, float share) const {
    float* const largest = shares.row<float>((y - covered.y) / bin.height) + (x - covered.x) / bin.width;
#ifdef __CUDA_ARCH__
    if (share > *largest) atomicMax(reinterpret_cast<int*>(largest), __float_as_int(share));
#else
    std::atomic_ref<float> atomic_largest(*largest);
    for (float seen = atomic_largest; share > seen && !atomic_largest.compare_exchange_weak(seen, share);) {
    }
#endif
  }
};

// Bins are aligned to the field and not to the screen, so that marks do not shimmer when the view moves.
Bins bins_for(const Placement& placement, const View& view, Where where, Scratch& scratch, const Context& context) {
  const glm::dvec2 pixels = placement.unit * view.scale;
  const Size bin{std::llround(std::ceil(smallest_mark / pixels.x)), std::llround(std::ceil(smallest_mark / pixels.y))};
  const Region seen = placement.between(view.to_world({0, 0}), view.to_world(view.size));
  if (seen.empty()) return {};
  const Point first{seen.x - (seen.x - placement.bounds.x) % bin.width,
                    seen.y - (seen.y - placement.bounds.y) % bin.height};
  const Region grid{0, 0, divide_up(seen.right() - first.x, bin.width), divide_up(seen.bottom() - first.y, bin.height)};
  const MutableBand shares = scratch.band(where, ElementType::f32(), grid);
  context.fill_with_zeros(where, shares.data, shares.pitch * grid.height);
  return {intersect({first.x, first.y, grid.width * bin.width, grid.height * bin.height}, placement.first_plane()), bin,
          shares};
}

// Adds the differences between two bands to the bins. `top` is the row of the first plane that matches their first row.
void add_bands(const Bins& bins, const Band& a, const Band& b, Index top, const Field& field, const Context& context) {
  const Region region = a.region;
  if (a.type == ElementType::bit()) {
    for_each(a.where, divide_up(region.width, 64), region.height, context, [=] HOST_DEVICE(Index word, Index y) {
      const Index left = region.x + 64 * word;
      std::uint64_t differing = (a.row<std::uint64_t>(y)[word] ^ b.row<std::uint64_t>(y)[word]) &
                                bit_range(bins.covered.x - left, bins.covered.right() - left);
      while (differing != 0) {
        const Index x = left + lowest_bit(differing);
        bins.raise(x, top + y, HUGE_VALF);
        differing &= ~low_bits(x - left + bins.bin.width - (x - bins.covered.x) % bins.bin.width);
      }
    });
    return;
  }
  const Tolerance tolerance(field);
  for_each(a.where, region.width, region.height, context, [=] HOST_DEVICE(Index x, Index y) {
    const double share = tolerance.between(number_at(a, x, y), number_at(b, x, y)).share;
    if (share > 0) bins.raise(region.x + x, top + y, share > 1 ? HUGE_VALF : static_cast<float>(share));
  });
}

void fill_bins(const Bins& bins, const Placement& placement, const Problem& problem, std::size_t field, const Run& a,
               const Run& b, Context& context) {
  const Field& about = problem.fields[field];
  const Region& bounds = placement.bounds;
  Region wanted = bins.covered;
  if (about.type == ElementType::bit()) {
    const Index lead = (wanted.x - bounds.x) % 64;
    wanted = intersect({wanted.x - lead, wanted.y, round_up(wanted.width + lead, 64), wanted.height}, bounds);
  }
  const auto fetch = [&](const Run& run, const Region& region, Scratch& memory) {
    return context.bring(run.read(field, region, memory), bins.shares.where, memory);
  };
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  for (Index below = 0; below < bounds.height; below += placement.plane_rows) {
    for (const Region& region : bands_of_either(a, b, field, about.type, shifted(wanted, {0, below}))) {
      add_bands(bins, fetch(a, region, scratch), fetch(b, region, second_scratch), region.y - below, about, context);
    }
  }
}

void dim(const Canvas& canvas, bool has_picture, const Context& context) {
  for_each(canvas.where, canvas.width, canvas.height, context, [=] HOST_DEVICE(Index x, Index y) {
    Pixel& pixel = canvas.pixels()[y * canvas.width + x];
    const float green = has_picture ? static_cast<float>(pixel >> 8 & 255) / 255 : 0;
    pixel = to_pixel(mix(hex_colour(0x0a0c13), hex_colour(0x3a3f4d), green));
  });
}

void draw_bins(const Bins& bins, const Placement& placement, const View& view, const Canvas& canvas, bool has_picture,
               Context& context) {
  BorrowedScratch scratch(context);
  const Band shares = context.bring(bins.shares.view(), canvas.where, scratch);
  const glm::dvec2 first = placement.from_world(view.to_world({0.5, 0.5})) - glm::dvec2(bins.covered.x, bins.covered.y);
  const double left = first.x;
  const double top = first.y;
  const double across = 1 / (view.scale * placement.unit.x);
  const double down = 1 / (view.scale * placement.unit.y);
  const Size bin = bins.bin;
  for_each(canvas.where, canvas.width, canvas.height, context, [=] HOST_DEVICE(Index x, Index y) {
    const Point at{static_cast<Index>(floor((left + across * x) / bin.width)),
                   static_cast<Index>(floor((top + down * y) / bin.height))};
    if (!shares.region.contains(at)) return;
    const float share = shares.row<float>(at.y)[at.x];
    Pixel& pixel = canvas.pixels()[y * canvas.width + x];
    if (share > 0) {
      pixel = to_pixel(share > 1 ? wrong_colour() : rounding_colour(1 + log10f(share) / decades_shown));
    } else if (!has_picture) {
      pixel = to_pixel(hex_colour(0x171b27));
    }
  });
}

}  // namespace

void paint_difference(const Problem& problem, const Run& a, const Run& b, const std::vector<Placement>& placements,
                      const View& view, const Canvas& canvas, bool has_picture, Context& context) {
  dim(canvas, has_picture, context);
  const Where where = a.where() == Where::device ? Where::device : b.where();
  BorrowedScratch bin_memory(context);
  Bins bins;
  for (std::size_t field = 0; field < placements.size(); ++field) {
    const Placement& placement = placements[field];
    const bool same_places = bounds_policy(problem).comparable(a.bounds(field), b.bounds(field));
    if (placement.bounds.empty() || a.step() != b.step() || !same_places) continue;
    // Fields that lie under one picture share their bins, so that one field's rounding is not painted over another's
    // wrong element.
    if (!has_picture || bins.covered.empty()) bins = bins_for(placement, view, where, bin_memory, context);
    if (bins.covered.empty()) continue;
    fill_bins(bins, placement, problem, field, a, b, context);
    draw_bins(bins, placement, view, canvas, has_picture, context);
  }
  context.finish(canvas.where);
}

}  // namespace warpscope
