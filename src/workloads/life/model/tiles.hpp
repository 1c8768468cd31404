#pragma once

#include "workloads/life/model/rule.hpp"

// A board as tiles of 64×64 cells in a hash table, for `sparse` and `sparse-cpu`. NVRTC reads this file, so it includes
// no standard header.
//
// A pass takes the tiles that are due several generations on. A tile is due if the last pass changed a cell in it or
// within reach of it. Any other would only repeat its last result, which both of its buffers already hold. So an
// oscillator sleeps too, if its period divides the depth of a pass.
namespace warpscope::life {

constexpr int tile_side = 64;
constexpr int tile_halo = 16;  // which is also the greatest depth
constexpr int window_side = tile_side + 2 * tile_halo;

using TileRow = unsigned long long;
using TileKey = unsigned long long;  // never 0, and in reading order

struct TilePlace {
  static constexpr unsigned bias = 1U << 31;
  int x;
  int y;

  [[nodiscard]] HOST_DEVICE TileKey key() const { return TileKey{y + bias} << 32 | (x + bias); }
  HOST_DEVICE static TilePlace of(TileKey key) {
    return {static_cast<int>(static_cast<unsigned>(key) - bias),
            static_cast<int>(static_cast<unsigned>(key >> 32) - bias)};
  }
  HOST_DEVICE static TilePlace under(long long x, long long y) {
    return {static_cast<int>(x >> 6), static_cast<int>(y >> 6)};
  }
  [[nodiscard]] HOST_DEVICE long long left() const { return 1LL * x * tile_side; }
  [[nodiscard]] HOST_DEVICE long long top() const { return 1LL * y * tile_side; }
};

// Threads of a pass meet only through these. Each returns what was there before.
namespace atomically {
// NOLINTBEGIN(readability-non-const-parameter): the builtins write through them
#ifdef __CUDA_ARCH__
template <class T>
__device__ T load(const T* place) {
  return *place;
}
__device__ inline unsigned add(unsigned* place, unsigned more) { return atomicAdd(place, more); }
__device__ inline unsigned exchange(unsigned* place, unsigned value) { return atomicExch(place, value); }
__device__ inline TileKey fill(TileKey* empty, TileKey key) { return atomicCAS(empty, 0, key); }
__device__ inline void raise(unsigned* place, unsigned least) { atomicMax(place, least); }
#else
template <class T>
T load(const T* place) {
  return __atomic_load_n(place, __ATOMIC_RELAXED);
}
inline unsigned add(unsigned* place, unsigned more) { return __atomic_fetch_add(place, more, __ATOMIC_RELAXED); }
inline unsigned exchange(unsigned* place, unsigned value) {
  return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
}
inline TileKey fill(TileKey* empty, TileKey key) { return __sync_val_compare_and_swap(empty, 0, key); }
inline void raise(unsigned* place, unsigned least) {
  for (unsigned seen = load(place); seen < least;) seen = __sync_val_compare_and_swap(place, seen, least);
}
#endif
// NOLINTEND(readability-non-const-parameter)
}  // namespace atomically

// A row of a tile with the halo at both ends.
struct WindowRow {
  static constexpr int words = window_side / 32;
  unsigned word[words];

  [[nodiscard]] HOST_DEVICE TileRow middle() const {
    return word[0] >> 16 | TileRow{word[1]} << 16 | TileRow{word[2]} << 48;
  }
};

// The board's edges. The unbounded plane has a width of 0.
struct Rim {
  long long width = 0;
  long long height = 0;
  Edge edge = Edge::dead;

  [[nodiscard]] HOST_DEVICE bool holds(TilePlace place) const {
    return width == 0 || (place.x >= 0 && place.y >= 0 && place.left() < width && place.top() < height);
  }

  [[nodiscard]] HOST_DEVICE bool cuts_window(TilePlace place) const {
    constexpr int far_side = tile_side + tile_halo;
    return width != 0 &&
           (place.x == 0 || place.y == 0 || place.left() + far_side > width || place.top() + far_side > height);
  }

  // The cells of a window's row that are on the board. `y` counts from the tile's top.
  [[nodiscard]] HOST_DEVICE WindowRow mask(TilePlace place, int y) const {
    const auto before = [](long long column) { return column >= 32 ? ~0U : (1U << (column < 0 ? 0 : column)) - 1; };
    WindowRow row{};
    if (place.top() + y < 0 || place.top() + y >= height) return row;
    for (int i = 0; i < WindowRow::words; ++i) {
      const long long left = place.left() - tile_halo + 32LL * i;
      row.word[i] = before(width - left) & ~before(-left);
    }
    return row;
  }
};

HOST_DEVICE constexpr long long round_torus(long long place, long long length) {
  return (place % length + length) % length;
}

// Which of the 3×3 tiles round a tile are within `reach` of some cells of its row y, a bit each in reading order.
HOST_DEVICE constexpr unsigned tiles_reached(TileRow cells, int y, int reach) {
  const unsigned across =
      (cells << (tile_side - reach) != 0 ? 1 : 0) | (cells != 0 ? 2 : 0) | (cells >> (tile_side - reach) != 0 ? 4 : 0);
  return (y < reach ? across : 0) | across << 3 | (y >= tile_side - reach ? across << 6 : 0);
}

// It starts as zeros.
struct TileStatus {
  unsigned claimed;            // tiles, which may pass the capacity once it has stalled
  unsigned stall;              // 1 + the first pass that lacks a tile, and so must not run
  unsigned due[3];             // by pass: one is read, one is added to, and one is set to 0
  unsigned furthest[4];        // halves of keys: the greatest x and y, and the complements of the least
  unsigned long long stepped;  // tiles, over all passes
};

// It starts as zeros, and a tile is never taken out: the live ones are copied to a new table when this one is full.
struct Tiles {
  static constexpr unsigned no_slot = ~0U;
  static constexpr int wakers = 25;

  TileRow* cells;     // two buffers a tile. Tile 0 stays empty, and stands for all that are not stored
  TileKey* places;    // by tile
  TileKey* keys;      // by slot
  unsigned* numbers;  // by slot: its tile
  unsigned* stamps;   // by slot: 1 + the last pass that it was due for
  unsigned* lists;    // of slots that are due, for even and odd passes
  TileStatus* status;
  unsigned slots;  // a power of two
  unsigned capacity;
  Rim rim;

  // The cells that `pass` starts from.
  [[nodiscard]] HOST_DEVICE TileRow* rows(unsigned tile, unsigned pass) const {
    return cells + (2ULL * tile + pass % 2) * tile_side;
  }
  [[nodiscard]] HOST_DEVICE unsigned* list(unsigned pass) const { return lists + 1ULL * (pass % 2) * slots; }

  [[nodiscard]] HOST_DEVICE bool may_run(unsigned pass) const {
    const unsigned stall = atomically::load(&status->stall);
    return stall == 0 || pass + 1 < stall;
  }

  // One thread calls this as a pass begins.
  HOST_DEVICE void open(unsigned pass) const {
    status->due[(pass + 2) % 3] = 0;
    status->stepped += status->due[pass % 3];
  }

  [[nodiscard]] HOST_DEVICE unsigned first_slot(TileKey key) const {
    constexpr TileKey mixer = 0x9e3779b97f4a7c15;
    const TileKey mixed = key * mixer;
    return static_cast<unsigned>((mixed ^ mixed >> 32) * mixer >> 32) & (slots - 1);
  }

  // A tile that another thread is just claiming is empty, so either answer is right.
  [[nodiscard]] HOST_DEVICE unsigned find(TilePlace place) const {
    const TileKey key = place.key();
    for (unsigned slot = first_slot(key), tries = 0; tries < slots; slot = (slot + 1) & (slots - 1), ++tries) {
      const TileKey seen = atomically::load(keys + slot);
      if (seen == key) return atomically::load(numbers + slot);
      if (seen == 0) break;
    }
    return 0;
  }

  // The slot of a tile that `pass` needs. With no room for a new one, that pass stalls.
  HOST_DEVICE unsigned claim(TilePlace place, unsigned pass) const {  // NOLINT(modernize-use-nodiscard)
    const TileKey key = place.key();
    for (unsigned slot = first_slot(key), tries = 0; tries < slots; slot = (slot + 1) & (slots - 1), ++tries) {
      TileKey seen = atomically::load(keys + slot);
      if (seen == 0 && atomically::load(&status->claimed) > capacity) break;
      if (seen == 0) seen = atomically::fill(keys + slot, key);
      if (seen == key) return slot;
      if (seen != 0) continue;
      const unsigned tile = atomically::add(&status->claimed, 1) + 1;
      if (tile > capacity) break;
      places[tile] = key;
      atomically::exchange(numbers + slot, tile);
      for (int axis = 0; axis < 2; ++axis) {
        const auto half = static_cast<unsigned>(key >> 32 * axis);
        atomically::raise(status->furthest + axis, half);
        atomically::raise(status->furthest + 2 + axis, ~half);
      }
      return slot;
    }
    atomically::exchange(&status->stall, pass + 1);
    return no_slot;
  }

  // Makes the tiles of tiles_reached() due. Each of the `wakers` has one of the 5×5 round `place`: across a torus's
  // seam, the last tile may be too thin to keep a change from the one behind it.
  HOST_DEVICE void wake(TilePlace place, unsigned reached, int waker, unsigned pass) const {
    const int across = waker % 5 - 2;
    const int down = waker / 5 - 2;
    TilePlace other{place.x + across, place.y + down};
    if (rim.edge == Edge::torus && rim.cuts_window(place)) {
      other = {static_cast<int>(round_torus(other.x, (rim.width + tile_side - 1) / tile_side)),
               static_cast<int>(round_torus(other.y, (rim.height + tile_side - 1) / tile_side))};
    } else if (across * across > 1 || down * down > 1 || (reached >> (3 * down + across + 4) & 1) == 0 ||
               !rim.holds(other)) {
      return;
    }
    const unsigned slot = claim(other, pass);
    if (slot == no_slot || atomically::exchange(stamps + slot, pass + 1) == pass + 1) return;
    list(pass)[atomically::add(status->due + pass % 3, 1)] = slot;
  }

  // From three tiles side by side.
  [[nodiscard]] HOST_DEVICE WindowRow window_row(unsigned west, unsigned centre, unsigned east, int y,
                                                 unsigned pass) const {
    const TileRow own = rows(centre, pass)[y];
    return {{static_cast<unsigned>(rows(west, pass)[y] >> 48 | own << 16), static_cast<unsigned>(own >> 16),
             static_cast<unsigned>(own >> 48 | rows(east, pass)[y] << 16)}};
  }

  // For a window that a torus's seam cuts. `y` counts from the tile's top.
  [[nodiscard]] HOST_DEVICE WindowRow wrapped_row(TilePlace place, int y, unsigned pass) const {
    const long long row = round_torus(place.top() + y, rim.height);
    long long x = round_torus(place.left() - tile_halo, rim.width);
    const auto fewer = [](long long a, long long b) { return a < b ? a : b; };
    WindowRow result{};
    for (unsigned& word : result.word) {
      for (long long filled = 0, count = 0; filled < 32; filled += count) {
        count = fewer(32 - filled, fewer(tile_side - x % tile_side, rim.width - x));
        const TileRow piece = rows(find(TilePlace::under(x, row)), pass)[row % tile_side] >> x % tile_side;
        word |= static_cast<unsigned>((piece & ((1ULL << count) - 1)) << filled);
        x = x + count == rim.width ? 0 : x + count;
      }
    }
    return result;
  }

  // Stores row y of a tile's result, and returns tiles_reached() by its changes.
  [[nodiscard]] HOST_DEVICE unsigned settle(unsigned tile, int y, TileRow result, unsigned pass, int depth) const {
    rows(tile, pass + 1)[y] = result;
    return tiles_reached(result ^ rows(tile, pass)[y], y, depth);
  }
};

struct TilePass {
  Tiles tiles;
  unsigned number;
  int depth;
  int parity;  // of its first generation
};

constexpr int tile_threads = 128;  // of a block on the GPU

}  // namespace warpscope::life
