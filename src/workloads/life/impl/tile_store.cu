#include "workloads/life/impl/tile_store.hpp"

#include <atomic>
#include <bit>
#include <cmath>

#include "engine/data/for_each.cuh"
#include "workloads/life/impl/sparse_kernel.cuh"
#include "workloads/life/paint/paint_kernels.hpp"

namespace warpscope::life {

// Nothing launches this instance, since NVRTC compiles the kernel at run time. It lets nvcc check the kernel for
// warnings.
template __global__ void step_tiles<ByCounts<conway.table>, ByCounts<0>>(TilePass);

namespace {

using Index = std::int64_t;

HOST_DEVICE bool has_life(const TileRow* rows) {
  TileRow any = 0;
  for (int y = 0; y < tile_side; ++y) any |= rows[y];
  return any != 0;
}

HOST_DEVICE void add_area(float* pixel, float area) {
#ifdef __CUDA_ARCH__
  atomicAdd(pixel, area);
#else
  std::atomic_ref<float>(*pixel) += area;
#endif
}

// Counts a row's live cells between two fractional positions. A cell that is partly between them counts in part.
HOST_DEVICE float live_between(TileRow cells, double begin, double end) {
  const auto live_before = [cells](double place) {
    const double clamped = std::clamp(place, 0.0, 1.0 * tile_side);
    const int whole = int(clamped);
    return count_bits(cells & low_bits(whole)) +
           (whole < tile_side ? double(cells >> whole & 1) * (clamped - whole) : 0);
  };
  return float(live_before(end) - live_before(begin));
}

// Adds one row of a tile to the coverage. `left` and `top` are in cells, relative to the picture's corner. A pixel is
// at least one cell tall, so the row overlaps at most two rows of pixels.
HOST_DEVICE void cover_row(const Coverage& coverage, TileRow cells, double left, double top) {
  const double side = coverage.side;
  const double y = floor(top / side);
  const float upper = float(std::min((y + 1) * side - top, 1.0));
  for (double x = std::max(floor(left / side), 0.0); x < coverage.width && x * side < left + tile_side; ++x) {
    const float live = live_between(cells, x * side - left, (x + 1) * side - left);
    if (live <= 0) continue;
    if (y >= 0 && y < coverage.height) add_area(coverage.live + Index(y * coverage.width + x), live * upper);
    if (upper < 1 && y >= -1 && y + 1 < coverage.height)
      add_area(coverage.live + Index((y + 1) * coverage.width + x), live * (1 - upper));
  }
}

}  // namespace

TileStore::TileStore(Where where, const Boundary& boundary, Index capacity, Context& context)
    : where_(where), context_(&context) {
  const Index count = capacity + 1;
  const Index slots = std::bit_ceil(2 * std::uint64_t(count));
  memory_ = Memory(where, count * (2 * tile_side + 1) * sizeof(TileRow) +
                              slots * (sizeof(TileKey) + 4 * sizeof(unsigned)) + sizeof(TileStatus));
  tiles_.cells = memory_.data<TileRow>();
  tiles_.places = tiles_.cells + 2 * tile_side * count;
  tiles_.keys = tiles_.places + count;
  tiles_.numbers = reinterpret_cast<unsigned*>(tiles_.keys + slots);
  tiles_.stamps = tiles_.numbers + slots;
  tiles_.lists = tiles_.stamps + slots;
  tiles_.status = reinterpret_cast<TileStatus*>(tiles_.lists + 2 * slots);
  tiles_.slots = slots;
  tiles_.capacity = capacity;
  tiles_.boundary = boundary;
  clear();
}

void TileStore::clear() {
  context_->fill_with_zeros(where_, memory_.data(), memory_.bytes());
  status_ = {};
  pass_ = 0;
}

void TileStore::fetch_status() {
  context_->copy(where_, &status_, tiles_.status, sizeof status_);
  context_->finish(where_);
}

Region TileStore::box() const {
  if (stored() == 0) return {};
  const TilePlace first = TilePlace::of(TileKey{~status_.furthest[3]} << 32 | ~status_.furthest[2]);
  const TilePlace last = TilePlace::of(TileKey{status_.furthest[1]} << 32 | status_.furthest[0]);
  return {first.left(), first.top(), last.left() - first.left() + tile_side, last.top() - first.top() + tile_side};
}

void TileStore::adopt(const TileStore& other) {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  const Tiles from = other.tiles_;
  const unsigned from_pass = other.pass_;
  for_each(where_, other.stored(), 1, *context_, [=] HOST_DEVICE(Index i, Index) {
    const TileRow* rows = from.rows(i + 1, from_pass);
    if (!has_life(rows)) return;
    const unsigned tile = tiles.numbers[tiles.claim(TilePlace::of(from.places[i + 1]), pass)];
    for (int y = 0; y < tile_side; ++y) tiles.rows(tile, 0)[y] = tiles.rows(tile, 1)[y] = rows[y];
  });
  fetch_status();
}

void TileStore::wake_all(int depth) const {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  for_each(where_, stored(), 1, *context_, [=] HOST_DEVICE(Index i, Index) {
    unsigned reached = 0;
    for (int y = 0; y < tile_side; ++y) reached |= tiles_reached(tiles.rows(i + 1, pass)[y], y, depth);
    for (int waker = 0; reached != 0 && waker < Tiles::wakers; ++waker)
      tiles.wake(TilePlace::of(tiles.places[i + 1]), reached, waker, pass);
  });
}

Index TileStore::finish_passes(Index launched) {
  fetch_status();
  const Index done = stalled() ? status_.stall - 1 - pass_ : launched;
  pass_ += done;
  return done;
}

void TileStore::read(const MutableBand& band) const {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  for_each(where_, divide_up(band.region.width, 64), band.region.height, *context_,
           [=] HOST_DEVICE(Index word, Index row) {
             const Index y = band.region.y + row;
             band.row<TileRow>(row)[word] =
                 tiles.rows(tiles.find(TilePlace::under(band.region.x + 64 * word, y)), pass)[y & (tile_side - 1)];
           });
}

bool TileStore::write(const Band& band) {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  const Region region = band.region;
  for_each(where_, region.width / 64, region.height, *context_, [=] HOST_DEVICE(Index word, Index y) {
    if (band.row<TileRow>(y)[word] != 0) tiles.claim(TilePlace::under(region.x + 64 * word, region.y + y), pass);
  });
  fetch_status();
  if (stalled()) return false;
  for_each(where_, region.width / 64, region.height, *context_, [=] HOST_DEVICE(Index word, Index y) {
    const unsigned tile = tiles.find(TilePlace::under(region.x + 64 * word, region.y + y));
    const Index row = (region.y + y) & (tile_side - 1);
    if (tile != 0) tiles.rows(tile, 0)[row] = tiles.rows(tile, 1)[row] = band.row<TileRow>(y)[word];
  });
  return true;
}

std::vector<Region> TileStore::stored_tiles() const { return fetch_regions(tiles_.places + 1); }

std::vector<Region> TileStore::live_tiles() const {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  if (stored() == 0) return {};
  BorrowedScratch scratch(*context_);
  TileKey* const found = scratch->reserve<TileKey>(where_, stored());
  for_each(where_, stored(), 1, *context_,
           [=] HOST_DEVICE(Index i, Index) { found[i] = has_life(tiles.rows(i + 1, pass)) ? tiles.places[i + 1] : 0; });
  return fetch_regions(found);
}

std::vector<Region> TileStore::fetch_regions(const TileKey* keys) const {
  if (stored() == 0) return {};
  std::vector<TileKey> fetched(stored());
  context_->copy(where_, fetched.data(), keys, stored() * sizeof(TileKey));
  context_->finish(where_);
  std::vector<Region> regions;
  regions.reserve(fetched.size());
  for (const TileKey key : fetched) {
    if (key != 0) regions.push_back({TilePlace::of(key).left(), TilePlace::of(key).top(), tile_side, tile_side});
  }
  return regions;
}

Index TileStore::population() const {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  if (stored() == 0) return 0;
  return add_up(where_, stored(), 1, *context_,
                [=] HOST_DEVICE(Index i, Index) {
                  Tally live;
                  for (int y = 0; y < tile_side; ++y) live.count += count_bits(tiles.rows(i + 1, pass)[y]);
                  return live;
                })
      .count;
}

void TileStore::cover(const Coverage& coverage) const {
  const Tiles tiles = tiles_;
  const unsigned pass = pass_;
  for_each(where_, stored(), 1, *context_, [=] HOST_DEVICE(Index i, Index) {
    const TilePlace place = TilePlace::of(tiles.places[i + 1]);
    const double left = double(place.left()) - coverage.left;
    const double top = double(place.top()) - coverage.top;
    if (top + tile_side <= 0 || top >= coverage.height * coverage.side) return;
    for (int y = 0; y < tile_side; ++y) {
      if (const TileRow cells = tiles.rows(i + 1, pass)[y]; cells != 0) cover_row(coverage, cells, left, top + y);
    }
  });
}

}  // namespace warpscope::life
