// The search of `tuned`, on every thread, with vector lanes in place of a warp's.
//
// Highway compiles this file once for each instruction set, and chooses among them at run time. The loops over a node's
// children are plain C++, which the compiler vectorises for each instruction set.

#include <fmt/format.h>

#include <array>
#include <bit>
#include <numeric>
#include <span>
#include <utility>

#include "core/host.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/impl/tree.hpp"
#include "workloads/nearest/runs/map_run.hpp"

// Vectors are capped at 8 lanes, the width of the smallest tile, so wider instruction sets would only add compile time.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/nearest/impl/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpscope::nearest::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 8>;
using Ints = hn::RebindToSigned<Floats>;

constexpr int widest_tile = 32;

// The search of the tree for one square tile of pixels.
class TileSearch {
 public:
  // Pixels beyond the grid repeat its edge.
  TileSearch(const Tree& tree, const Grid& grid, int column, int row, int side)
      : tree_(tree),
        pruner_(tile_box(grid, column, row, side, side)),
        side_(side),
        rows_(std::min(side, grid.height - row)) {
    for (int i = 0; i < side; ++i) {
      xs_[i] = grid.x(std::min(column + i, grid.width - 1));
      ys_[i] = grid.y(row + i);
    }
    std::fill_n(squared_, side * rows_, FLT_MAX);
    std::fill_n(index_, side * rows_, -1);
  }

  // The nearest child is visited first, since the samples in it may rule out the other children.
  template <int Level>
  HWY_FLATTEN void visit(int node) {
    if constexpr (Level < 0) {
      try_leaf(node);
    } else {
      const Box* const boxes = tree_.boxes[Level] + std::ptrdiff_t{node} * fan_out;
      std::uint32_t votes[fan_out];
      for (int i = 0; i < fan_out; ++i) votes[i] = vote(pruner_.squared_from_centre(boxes[i]), i);
      for (;;) {
        std::uint32_t least = done;
        for (int i = 0; i < fan_out; ++i) {
          votes[i] |= pruner_.passes(boxes[i]) ? 0 : done;
          least = std::min(least, votes[i]);
        }
        if (least == done) return;
        votes[least % fan_out] = done;
        visit<Level - 1>(node * fan_out + static_cast<int>(least % fan_out));
      }
    }
  }

  void store(const Map& map, int column, int row) const {
    const int columns = std::min(side_, map.grid.width - column);
    for (std::ptrdiff_t j = 0; j < rows_; ++j) {
      const std::ptrdiff_t pixel = (row + j) * map.grid.width + column;
      std::copy_n(squared_ + j * side_, columns, map.squared + pixel);
      std::copy_n(index_ + j * side_, columns, map.index + pixel);
    }
  }

 private:
  static constexpr std::uint32_t done = ~0U;

  // Replaces the low bits of a squared distance by the child's number. Floats that are not negative have the same order
  // as their bits, so the least vote names a child that is nearest, or very nearly so.
  static std::uint32_t vote(float squared, int child) {
    return std::bit_cast<std::uint32_t>(squared) / fan_out * fan_out + child;
  }

  void try_leaf(int leaf) {
    const CentredPoint* const points = tree_.points + std::ptrdiff_t{leaf} * fan_out;
    std::uint32_t least = done;
    for (int i = 0; i < fan_out; ++i)
      least = std::min(least, vote(pruner_.squared_from_centre({points[i], points[i]}), i));
    pruner_.offer_anchor(points[least % fan_out]);

    std::uint32_t passed = 0;
    for (int i = 0; i < fan_out; ++i) passed |= (pruner_.passes({points[i], points[i]}) ? 1U : 0U) << i;
    if (passed != 0) try_samples(points, tree_.numbers + std::ptrdiff_t{leaf} * fan_out, passed);
  }

  // Tries the samples whose bits are set in `passed` at every pixel. Distances are compared as integers. A sample with
  // a lower number than the best so far has 1 taken off its distance for the comparison, so that it wins a tie.
  void try_samples(const CentredPoint* points, const int* numbers, std::uint32_t passed) {
    const auto lanes = static_cast<int>(hn::Lanes(Floats()));
    auto furthest = hn::Zero(Floats());
    for (int i = 0; i < side_; i += lanes) {
      hn::Vec<Floats> across[fan_out];
      float ys[fan_out];
      int own_numbers[fan_out];
      int count = 0;
      for (std::uint32_t left = passed; left != 0; left &= left - 1, ++count) {
        const int place = std::countr_zero(left);
        const auto x = hn::Set(Floats(), points[place].x) - hn::LoadU(Floats(), xs_ + i);
        across[count] = x * x;
        ys[count] = points[place].y;
        own_numbers[count] = numbers[place];
      }
      for (int j = 0, at = i; j < rows_; ++j, at += side_) {
        auto best = hn::BitCast(Ints(), hn::LoadU(Floats(), squared_ + at));
        auto index = hn::LoadU(Ints(), index_ + at);
        for (int k = 0; k < count; ++k) {
          const auto y = hn::Set(Floats(), ys[k]) - hn::Set(Floats(), ys_[j]);
          const auto squared = hn::BitCast(Ints(), across[k] + y * y);
          const auto number = hn::Set(Ints(), own_numbers[k]);
          index = hn::IfThenElse(squared + hn::VecFromMask(Ints(), number < index) < best, number, index);
          best = hn::Min(best, squared);
        }
        hn::StoreU(hn::BitCast(Floats(), best), Floats(), squared_ + at);
        hn::StoreU(index, Ints(), index_ + at);
        furthest = hn::Max(furthest, hn::BitCast(Floats(), best));
      }
    }
    pruner_.set_reach(hn::ReduceMax(Floats(), furthest));
  }

  const Tree& tree_;
  TilePruner pruner_;
  int side_;
  int rows_;
  alignas(32) float xs_[widest_tile];
  alignas(32) float ys_[widest_tile];
  alignas(32) float squared_[widest_tile * widest_tile];
  alignas(32) int index_[widest_tile * widest_tile];
};

void search_tile(const Map& map, const Tree& tree, int column, int row, int side) {
  TileSearch search(tree, map.grid, column, row, side);
  search.visit<box_levels - 1>(0);
  search.store(map, column, row);
}

HWY_FLATTEN void make_keys(const CentredPoint* samples, Grid grid, std::int64_t count, std::uint32_t* keys) {
  for (std::int64_t i = 0; i < count; ++i) keys[i] = curve_key(samples[i], grid);
}

}  // namespace
}  // namespace warpscope::nearest::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpscope::nearest {
namespace {

HWY_EXPORT(search_tile);
HWY_EXPORT(make_keys);

constexpr std::int64_t samples_a_task = 1 << 14;

// One stable pass of a radix sort, on half of the keys' bits. `number_at(i)` is the ith sample in the present order.
template <class NumberAt>
void sort_by_half(const std::uint32_t* keys, int half, NumberAt number_at, std::span<int> sorted) {
  constexpr int bits = key_bits / 2;
  const auto count = static_cast<int>(sorted.size());
  const auto digit = [&](int number) { return keys[number] >> half * bits & ((1 << bits) - 1); };
  std::array<int, 1 << bits> places{};
  for (int number = 0; number < count; ++number) ++places[digit(number)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
  for (int i = 0; i < count; ++i) sorted[places[digit(number_at(i))]++] = number_at(i);
}

template <class Child>
void enclose_level(const Tree& tree, int level, int count, const Child& child) {
  parallel_ranges(Tree::boxes_at(level, count), samples_a_task / fan_out, [&](std::int64_t begin, std::int64_t end) {
    for (auto node = static_cast<int>(begin); node < end; ++node) {
      Box box;
      for (int i = 0; i < fan_out; ++i) box = enclosing(box, child(node * fan_out + i));
      tree.boxes[level][node] = box;
    }
  });
}

// A larger tile shares one walk of the tree among more pixels, but makes each pixel try more samples.
int tile_side(const Map& map) {
  const std::int64_t pixels_a_sample = std::int64_t{map.grid.width} * map.grid.height / map.count;
  if (pixels_a_sample < 4) return 8;
  return pixels_a_sample < 256 ? 16 : 32;
}

class CpuRun final : public MapRun {
 public:
  CpuRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::host) {}

  static double memory_bytes(const Problem& problem) {
    const std::int64_t count = as_nearest(problem).count();
    return MapRun::memory_bytes<Where::host>(problem) + static_cast<double>(Tree::bytes_for(count) + 8 * count);
  }

 private:
  [[nodiscard]] ChunkLimits chunk_limits(const Map& map) const override {
    return {std::int64_t{tile_side(map)} * map.grid.width, problem().geometry.pixels(), map.count, map.count};
  }

  void begin_map(const Map& map) override {
    tree_memory_ = tree_scratch_.reserve(Where::host, Tree::bytes_for(problem().count()));
    auto* const keys = keys_scratch_.reserve<std::uint32_t>(Where::host, problem().count());
    int* const half_sorted = order_scratch_.reserve<int>(Where::host, problem().count());
    const Tree tree(tree_memory_, map.count);

    parallel_ranges(map.count, samples_a_task, [&](std::int64_t begin, std::int64_t end) {
      HWY_DYNAMIC_DISPATCH(make_keys)(map.samples + begin, map.grid, end - begin, keys + begin);
    });
    sort_by_half(keys, 0, std::identity(), std::span(half_sorted, map.count));
    sort_by_half(keys, 1, [&](int i) { return half_sorted[i]; }, std::span(tree.numbers, map.count));
    enclose_level(tree, 0, map.count, [&](int slot) { return tree.fill_slot(slot, map); });
    for (int level = 1; level < box_levels; ++level) {
      enclose_level(tree, level, map.count, [&](int place) { return tree.child(level, place, map.count); });
    }
  }

  void compute(const Map& map, const Chunk& chunk) override {
    constexpr std::int64_t tiles_a_task = 16;
    const Tree tree(tree_memory_, map.count);
    const int side = tile_side(map);
    const int width = map.grid.width;
    const std::int64_t across = divide_up(width, side);
    const std::int64_t down = divide_up(chunk.pixels() / width, side);
    parallel_ranges(across * down, tiles_a_task, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t tile = begin; tile < end; ++tile) {
        const int row = chunk.first_pixel / width + static_cast<int>(tile / across) * side;
        HWY_DYNAMIC_DISPATCH(search_tile)(map, tree, static_cast<int>(tile % across) * side, row, side);
      }
    });
  }

  [[nodiscard]] Decomposition decompose(Size grid) const override {
    const int side = tile_side(map());
    return {.items = {0, 0, grid.width, grid.height},
            .summary = fmt::format("tiles of {0}×{0}, for whichever thread is free", side),
            .block_name = "tile",
            .owner =
                [side](Point pixel) {
                  return Owner{.block = {pixel.x / side, pixel.y / side},
                               .block_part = cell_round(pixel, {side, side})};
                },
            .reads = [](Point) { return Reads{"the boxes near its tile, and the samples that can win there"}; }};
  }

  Scratch tree_scratch_;
  Scratch keys_scratch_;
  Scratch order_scratch_;
  std::byte* tree_memory_ = nullptr;
};

}  // namespace

Implementation cpu_implementation() {
  return {.name = "cpu",
          .technique = "Each tile of pixels prunes a tree of boxes, with vectors and threads",
          .builds_on = "thrust-cpu",
          .idea = "a tree of boxes, in vectors",
          .speed_rank = 8,
          .sources = {"src/workloads/nearest/impl/cpu.cpp", "src/workloads/nearest/impl/tree.hpp"},
          .memory_bytes = CpuRun::memory_bytes,
          .start = start<CpuRun>,
          .head_start = "its tree rules out most samples. On the GPU, tuned does the same"};
}

}  // namespace warpscope::nearest
#endif
