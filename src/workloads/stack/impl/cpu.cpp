// Each CPU thread copies a tile of columns into its cache, interleaved so that a row of the tile holds the same z of
// every column. One vector minimum and one vector maximum then apply a comparator to many columns at once.
//
// Highway compiles this file once for each instruction set, and chooses among them at run time.

#include <fmt/format.h>

#include <algorithm>

#include "core/host.hpp"
#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/runs/stack_run.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/stack/impl/cpu.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpscope::stack::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A row of a tile is four cache lines.
constexpr int row_bytes = 256;

template <class Key>
constexpr int tile_columns = row_bytes / sizeof(Key);

template <class Word>
constexpr int words_a_line = 64 / sizeof(Word);

template <class Key>
void sort_tile(Key* tile, int depth) {
  const hn::ScalableTag<Key> tag;
  const int levels = levels_for(depth);
  for (int level = levels - 1; level >= 0; --level) {
    for (int round = levels; round > level; --round) {
      const Layer layer(level, round, levels);
      for (int i = 0, end = layer.comparators(depth); i < end; ++i) {
        Key* const low = tile + Index{layer.low(i)} * tile_columns<Key>;
        Key* const high = low + Index{layer.distance} * tile_columns<Key>;
        for (std::size_t x = 0; x < tile_columns<Key>; x += hn::Lanes(tag)) {
          const auto a = hn::Load(tag, low + x);
          const auto b = hn::Load(tag, high + x);
          hn::Store(hn::Min(a, b), tag, low + x);
          hn::Store(hn::Max(a, b), tag, high + x);
        }
      }
    }
  }
}

// Sorts a full tile of columns that are adjacent in the input. Each row is copied by a plain loop, which the compiler
// vectorises.
template <class Key, class Word>
void sort_neighbours(const Batch& batch, Index start, Key* HWY_RESTRICT tile) {
  constexpr int columns = tile_columns<Key>;
  // Each frame is a separate stream of addresses, and the hardware prefetcher cannot follow so many.
  constexpr int ahead = 4 * columns;
  const ElementType type = batch.type;
  const ColumnLayout layout = batch.layout;
  for (Index z = 0; z < layout.depth; ++z) {
    const Word* HWY_RESTRICT const words = static_cast<const Word*>(batch.input) + start + z * layout.stride;
    for (int x = 0; x < columns; x += words_a_line<Word>) hwy::Prefetch(words + ahead + x);
    for (int x = 0; x < columns; ++x) tile[z * columns + x] = to_key<Key>(type, words[x]);
  }
  if (batch.operation.needs_order()) sort_tile(tile, layout.depth);
  for (Index z = 0; z < layout.depth && batch.operation.sorts(); ++z) {
    Word* HWY_RESTRICT const words = static_cast<Word*>(batch.result) + start + z * layout.stride;
    for (int x = 0; x < columns; x += words_a_line<Word>) hwy::Prefetch(words + ahead + x);
    for (int x = 0; x < columns; ++x) words[x] = static_cast<Word>(to_bits(type, tile[z * columns + x]));
  }
}

// Sorts columns that are not adjacent in the input, or too few to fill a tile. The last one is repeated as padding.
template <class Key, class Word>
void sort_scattered(const Batch& batch, Index first, int count, Key* HWY_RESTRICT tile) {
  constexpr int columns = tile_columns<Key>;
  const ElementType type = batch.type;
  const ColumnLayout layout = batch.layout;
  for (int x = 0; x < columns; ++x) {
    const Word* const words = static_cast<const Word*>(batch.input) + batch.start(first + std::min(x, count - 1));
    for (Index z = 0; z < layout.depth; ++z) tile[z * columns + x] = to_key<Key>(type, words[z * layout.stride]);
  }
  if (batch.operation.needs_order()) sort_tile(tile, layout.depth);
  for (int x = 0; x < count && batch.operation.sorts(); ++x) {
    Word* const words = static_cast<Word*>(batch.result) + batch.start(first + x);
    for (Index z = 0; z < layout.depth; ++z) {
      words[z * layout.stride] = static_cast<Word>(to_bits(type, tile[z * columns + x]));
    }
  }
}

template <class Key, class Word>
void sort_words(const Batch& batch, Index first, int count, void* tile) {
  const Index start = batch.start(first);
  if (count == tile_columns<Key> && batch.start(first + count - 1) == start + count - 1) {
    sort_neighbours<Key, Word>(batch, start, static_cast<Key*>(tile));
  } else {
    sort_scattered<Key, Word>(batch, first, count, static_cast<Key*>(tile));
  }
}

// Sorts `count` columns, from `first` on, into the tile. If the operation is `sort`, it also writes them to the result.
void sort_columns(const Batch& batch, Index first, int count, void* tile) {
  if (batch.type.bytes == 1) sort_words<Key32, std::uint8_t>(batch, first, count, tile);
  if (batch.type.bytes == 2) sort_words<Key32, std::uint16_t>(batch, first, count, tile);
  if (batch.type.bytes == 4) sort_words<Key32, Key32>(batch, first, count, tile);
  if (batch.type.bytes == 8) sort_words<Key64, Key64>(batch, first, count, tile);
}

}  // namespace
}  // namespace warpscope::stack::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpscope::stack {
namespace {

HWY_EXPORT(sort_columns);
using HWY_NAMESPACE::tile_columns;

template <class Key>
HWY_FLATTEN void combine_tile(Batch batch, Index first, int count, Key* tile) {
  const ElementType result_type = batch.operation.result_type(batch.type);
  for (int x = 0; x < count; ++x) {
    const StoredColumn<Key> column{tile + x, tile_columns<Key>, batch.layout.depth, batch.type};
    store_bits(batch.result, result_type, batch.first + first + x, combine(column, batch.operation));
  }
}

template <class Key>
void compute_tiles(const Batch& batch) {
  constexpr Index columns = tile_columns<Key>;
  constexpr Index values_worth_a_task = 1 << 16;
  const Index tile_keys = columns * batch.layout.depth;
  parallel_ranges(divide_up(batch.count, columns), values_worth_a_task / tile_keys, [&](Index begin, Index end) {
    const Memory tile(Where::host, tile_keys * Index{sizeof(Key)});
    for (Index first = begin * columns; first < end * columns; first += columns) {
      const auto count = static_cast<int>(std::min(columns, batch.count - first));
      HWY_DYNAMIC_DISPATCH(sort_columns)(batch, first, count, tile.data());
      if (!batch.operation.sorts()) combine_tile(batch, first, count, tile.data<Key>());
    }
  });
}

class CpuRun final : public StackRun {
 public:
  CpuRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::host) {}

 private:
  void compute(const Batch& batch) override {
    with_key(batch.type, [&]<class Key>(Key) { compute_tiles<Key>(batch); });
  }

  [[nodiscard]] Decomposition decompose(Size items) const override {
    const int columns = problem().type().bytes == 8 ? tile_columns<Key64> : tile_columns<Key32>;
    return undivided(items, fmt::format("TBB halves a range of tiles, each of {} columns", columns));
  }
};

}  // namespace

Implementation cpu_implementation() {
  return {.name = "cpu",
          .technique = "A sorting network on vectors of columns, on every thread",
          .builds_on = "thrust-cpu",
          .idea = "a network on vectors of columns",
          .speed_rank = 3,
          .sources = {"src/workloads/stack/impl/cpu.cpp", "src/workloads/stack/model/network.hpp"},
          .memory_bytes = host_bytes,
          .start = start<CpuRun>};
}

}  // namespace warpscope::stack
#endif
