// A warp takes a tile of pixels through a tree of boxes, and tries only the few samples that can win there.
//
// A node has as many children as a warp has lanes, so each lane tests one child and no lane ever diverges. In a leaf,
// each lane tests one sample, and those that pass are broadcast to all the tile's pixels, which stay in registers. The
// result equals that of `global` to the bit. The tree is built anew for each map, and that is part of the time.

#include <fmt/format.h>

#include <cub/device/device_radix_sort.cuh>

#include "gpu/check.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/impl/tree.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

constexpr unsigned all_lanes = ~0U;
constexpr int block_warps = 4;  // the tiles of a block's warps lie side by side
constexpr int block_threads = block_warps * fan_out;
constexpr int lanes_across = 8;  // so that a row of lanes stores one whole sector
constexpr int lanes_down = fan_out / lanes_across;
constexpr int tallest_tile = 32;

__device__ int lane() { return threadIdx.x % fan_out; }

__device__ unsigned warp_min(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(all_lanes, value);
#else
  for (int offset = fan_out / 2; offset > 0; offset /= 2) value = min(value, __shfl_xor_sync(all_lanes, value, offset));
  return value;
#endif
}

// Finds the lane with about the least `squared` among those that take part, in one reduction. Floats that are not
// negative have the same order as their bits, so each lane replaces the low bits by its own number. The result modulo
// 32 is the lane, or the result is `all_lanes` if no lane takes part.
__device__ unsigned vote_for_nearest(bool takes_part, float squared) {
  return warp_min(takes_part ? __float_as_uint(squared) / fan_out * fan_out + lane() : all_lanes);
}

__device__ CentredPoint from_lane(CentredPoint point, int source) {
  return {__shfl_sync(all_lanes, point.x, source), __shfl_sync(all_lanes, point.y, source)};
}

__device__ void store_enclosing(Box box, Box* parent) {
  for (int offset = fan_out / 2; offset > 0; offset /= 2) {
    box = enclosing(box, {from_lane(box.low, lane() ^ offset), from_lane(box.high, lane() ^ offset)});
  }
  if (lane() == 0) *parent = box;
}

__global__ void make_keys(Map map, std::uint32_t* keys, int* numbers) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= map.count) return;
  keys[i] = curve_key(map.samples[i], map.grid);
  numbers[i] = i;
}

__global__ void fill_leaves(Tree tree, Map map) {
  const int slot = blockIdx.x * blockDim.x + threadIdx.x;
  store_enclosing(tree.fill_slot(slot, map), &tree.boxes[0][slot / fan_out]);
}

__global__ void enclose_level(const __grid_constant__ Tree tree, int level, int count) {
  const int child = blockIdx.x * blockDim.x + threadIdx.x;
  store_enclosing(tree.child(level, child, count), &tree.boxes[level][child / fan_out]);
}

// One warp's search. A lane has `across` by `down` pixels, interleaved with those of the other lanes.
template <int across, int down>
class TileSearch {
 public:
  static constexpr int columns = across * lanes_across;
  static constexpr int rows = down * lanes_down;

  // Pixels beyond the grid repeat its edge.
  __device__ TileSearch(const Grid& grid, int column, int row)
      : pruner_(tile_box(grid, column, row, columns, rows)),
        column_(column + lane() % lanes_across),
        row_(row + lane() / lanes_across) {
    for (int i = 0; i < across; ++i) xs_[i] = grid.x(min(column_ + i * lanes_across, grid.width - 1));
    for (int j = 0; j < down; ++j) ys_[j] = grid.y(min(row_ + j * lanes_down, grid.height - 1));
    for (auto& each : best_) each = pack(FLT_MAX, -1);
  }

  // The nearest child is visited first, since the samples in it may rule out the other children. The levels unroll into
  // nested loops, so the walk needs no stack.
  template <int level>
  __device__ __forceinline__ void visit(const Tree& tree, int node) {
    if constexpr (level < 0) {
      try_leaf(tree, node);
    } else {
      const Box box = tree.boxes[level][node * fan_out + lane()];
      const float squared = pruner_.squared_from_centre(box);
      for (bool waiting = true;;) {
        waiting &= pruner_.passes(box);
        const unsigned vote = vote_for_nearest(waiting, squared);
        if (vote == all_lanes) return;
        waiting &= vote % fan_out != lane();
        visit<level - 1>(tree, node * fan_out + vote % fan_out);
        if (!__any_sync(all_lanes, waiting)) return;
      }
    }
  }

  __device__ void store(const Map& map) const {
#pragma unroll
    for (int p = 0; p < across * down; ++p) {
      const int column = column_ + p % across * lanes_across;
      const int row = row_ + p / across * lanes_down;
      if (column >= map.grid.width || row >= map.grid.height) continue;
      map.store(row * map.grid.width + column, {__uint_as_float(best_[p] >> 32), static_cast<int>(best_[p])});
    }
  }

 private:
  // Packs a match into one word, with the sample's number below the distance. Samples come in no fixed order here, and
  // taking the least word gives a tie to the lowest number.
  __device__ static std::uint64_t pack(float squared, int number) {
    return std::uint64_t{__float_as_uint(squared)} << 32 | static_cast<unsigned>(number);
  }

  __device__ __forceinline__ void try_leaf(const Tree& tree, int leaf) {
    const CentredPoint own = tree.points[leaf * fan_out + lane()];
    const int own_number = tree.numbers[leaf * fan_out + lane()];
    pruner_.offer_anchor(from_lane(own, vote_for_nearest(true, pruner_.squared_from_centre({own, own})) % fan_out));

    unsigned passed = __ballot_sync(all_lanes, pruner_.passes({own, own}));
    if (passed == 0) return;
    for (; passed != 0; passed &= passed - 1) {
      const int source = __ffs(passed) - 1;
      const CentredPoint sample = from_lane(own, source);
      const int number = __shfl_sync(all_lanes, own_number, source);
#pragma unroll
      for (int p = 0; p < across * down; ++p) {
        const std::uint64_t match = pack(squared_distance(sample, {xs_[p % across], ys_[p / across]}), number);
        if (match < best_[p]) best_[p] = match;
      }
    }
    unsigned furthest = 0;
    for (const auto each : best_) furthest = max(furthest, static_cast<unsigned>(each >> 32));
    pruner_.set_reach(__uint_as_float(~warp_min(~furthest)));
  }

  TilePruner pruner_;
  int column_;
  int row_;
  float xs_[across];
  float ys_[down];
  std::uint64_t best_[across * down];
};

template <class Search>
__global__ void __launch_bounds__(block_threads) search_tiles(Map map, Tree tree, int first_row) {
  const int column = (blockIdx.x * block_warps + threadIdx.x / fan_out) * Search::columns;
  if (column >= map.grid.width) return;
  Search search(map.grid, column, first_row + blockIdx.y * Search::rows);
  search.template visit<box_levels - 1>(tree, 0);
  search.store(map);
}

struct TileKernel {
  Size tile;
  int least_pixels_a_sample;  // `auto` chooses this kernel from this many pixels for each sample
  void (*kernel)(Map, Tree, int);
};

template <int across, int down>
constexpr TileKernel tile_kernel(int least_pixels_a_sample) {
  using Search = TileSearch<across, down>;
  return {{Search::columns, Search::rows}, least_pixels_a_sample, search_tiles<Search>};
}

// A larger tile shares one walk of the tree among more pixels, but makes each pixel try more samples.
constexpr TileKernel tile_kernels[] = {tile_kernel<4, 8>(1024), tile_kernel<4, 4>(256), tile_kernel<2, 4>(48),
                                       tile_kernel<1, 2>(0)};

class TunedRun final : public MapRun {
 public:
  TunedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::device) {
    reserve();
  }

  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override {
    if (!MapRun::retune(std::move(problem), knobs)) return false;
    reserve();
    return true;
  }

  static double memory_bytes(const Problem& problem) {
    constexpr double sorting_bytes_a_sample = 12 + 9;  // ours and CUB's
    const std::int64_t count = as_nearest(problem).count();
    return MapRun::memory_bytes<Where::device>(problem) + Tree::bytes_for(count) + sorting_bytes_a_sample * count;
  }

 private:
  Tree tree(const Map& map) const { return {tree_memory_, map.count}; }

  const TileKernel& chosen(const Map& map) const {
    const std::string& knob = knobs().text("tile");
    return *std::ranges::find_if(tile_kernels, [&](const TileKernel& each) {
      return knob == "auto" ? problem().geometry.pixels() / map.count >= each.least_pixels_a_sample
                            : knob == to_text(each.tile);
    });
  }

  // With no scratch memory, CUB only says how much it needs.
  void sort(void* scratch, std::size_t& bytes, int count, int* sorted_numbers) const {
    gpu::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys_, keys_ + count, numbers_, sorted_numbers, count, 0,
                                               key_bits, stream()),
               "sorting the samples");
  }

  void reserve() {
    const int count = problem().count();
    tree_memory_ = tree_scratch_.reserve(Where::device, Tree::bytes_for(count));
    keys_ = keys_scratch_.reserve<std::uint32_t>(Where::device, 3 * std::int64_t{count});
    numbers_ = reinterpret_cast<int*>(keys_ + 2 * std::int64_t{count});
    sort(nullptr, sort_bytes_, count, nullptr);
    sort_memory_ = sort_scratch_.reserve(Where::device, sort_bytes_);
  }

  ChunkLimits chunk_limits(const Map& map) const override {
    constexpr std::int64_t most_rows = 1 << 16;  // keeps gridDim.y within its limit
    return {std::int64_t{tallest_tile} * map.grid.width, most_rows * map.grid.width, map.count, map.count};
  }

  void begin_map(const Map& map) override {
    make_keys<<<divide_up(map.count, block_threads), block_threads, 0, stream()>>>(map, keys_, numbers_);
    sort(sort_memory_, sort_bytes_, map.count, tree(map).numbers);
    fill_leaves<<<Tree::boxes_at(0, map.count) / block_warps, block_threads, 0, stream()>>>(tree(map), map);
    for (int level = 1; level < box_levels; ++level) {
      enclose_level<<<Tree::boxes_at(level, map.count) / block_warps, block_threads, 0, stream()>>>(tree(map), level,
                                                                                                    map.count);
    }
    gpu::check_launch("building the tree");
  }

  void compute(const Map& map, const Chunk& chunk) override {
    const TileKernel& kernel = chosen(map);
    const int width = map.grid.width;
    const dim3 blocks(divide_up(width, block_warps * kernel.tile.width),
                      divide_up(chunk.pixels() / width, kernel.tile.height));
    kernel.kernel<<<blocks, block_threads, 0, stream()>>>(map, tree(map), chunk.first_pixel / width);
    gpu::check_launch("launching search_tiles");
  }

  Decomposition decompose(Size grid) const override {
    const Size tile = chosen(map()).tile;
    const Size block{block_warps * tile.width, tile.height};
    const auto owner = [=](Point pixel) {
      const std::int64_t warp = pixel.x % block.width / tile.width;
      return Owner{{pixel.x / block.width, pixel.y / block.height},
                   Point{warp * fan_out + pixel.y % lanes_down * lanes_across + pixel.x % lanes_across, 0},
                   cell_round(pixel, block),
                   cell_round(pixel, tile)};
    };
    return {.items = {0, 0, grid.width, grid.height},
            .summary = fmt::format("{}×{} blocks of {} warps; a warp takes a tile of {}×{}",
                                   divide_up(grid.width, block.width), divide_up(grid.height, block.height),
                                   block_warps, tile.width, tile.height),
            .owner = owner,
            .reads = [](Point) { return Reads{"the boxes near its tile, and the samples that can win there"}; }};
  }

  Scratch tree_scratch_;
  Scratch keys_scratch_;
  Scratch sort_scratch_;
  std::byte* tree_memory_ = nullptr;
  std::uint32_t* keys_ = nullptr;  // the unsorted keys, followed by the sorted ones
  int* numbers_ = nullptr;
  std::byte* sort_memory_ = nullptr;
  std::size_t sort_bytes_ = 0;
};

}  // namespace

Implementation tuned_implementation() {
  return {.name = "tuned",
          .technique = "A warp prunes a tree of boxes for its tile of pixels",
          .builds_on = "coarse",
          .idea = "a tree of boxes that rules out most samples",
          .where = Where::device,
          .speed_rank = 10,
          .knobs = {{.name = "tile",
                     .label = "Tile",
                     .help = "The pixels of a warp. Auto takes larger tiles for sparser samples",
                     .initial = "auto",
                     .choices = {"auto", "8x8", "16x16", "32x16", "32x32"}}},
          .sources = {"src/workloads/nearest/impl/tuned.cu", "src/workloads/nearest/impl/tree.hpp"},
          .memory_bytes = TunedRun::memory_bytes,
          .start = start<TunedRun>};
}

}  // namespace warpscope::nearest
