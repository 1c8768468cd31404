#pragma once

#include <vector>

#include "engine/data/context.hpp"
#include "workloads/life/model/tiles.hpp"

namespace warpscope::life {

struct Coverage;

// Owns the memory of a table of tiles, on the host or the device, and does all the work on it except the passes. Bands
// must be of bits, and hold whole words.
class TileStore {
 public:
  static constexpr std::int64_t bytes_a_tile = 1128;  // at most: two buffers, a key, and up to four slots
  static constexpr std::int64_t most_tiles = 1 << 28;

  TileStore(Where where, const Boundary& boundary, std::int64_t capacity, Context& context);

  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  [[nodiscard]] std::int64_t bytes() const { return memory_.bytes(); }
  [[nodiscard]] unsigned next_pass() const { return pass_; }
  [[nodiscard]] bool stalled() const { return status_.stall != 0; }
  // These three include the tiles that are stored but empty.
  [[nodiscard]] std::int64_t stored() const { return std::min(status_.claimed, tiles_.capacity); }
  [[nodiscard]] std::int64_t due() const { return status_.due[pass_ % 3]; }
  [[nodiscard]] Region box() const;
  // The number of tiles computed, summed over all passes.

  void clear();
  // Copies in the tiles of `other` that are not empty. The table must have room for them.
  void adopt(const TileStore& other);

  // Makes every tile within `depth` of a live cell due. Call it before a pass that cannot rely on the previous one, as
  // after an edit or a change of depth.
  void wake_all(int depth) const;
  // Waits for the passes that were launched, and returns how many of them ran.
  std::int64_t finish_passes(std::int64_t launched);

  void read(const MutableBand& band) const;
  // Returns false, and leaves the cells unchanged, if the table has stalled for lack of room.
  [[nodiscard]] bool write(const Band& band);

  // These two return all the stored tiles, and those that are not empty, in no particular order.
  [[nodiscard]] std::vector<Region> stored_tiles() const;
  [[nodiscard]] std::vector<Region> live_tiles() const;
  [[nodiscard]] std::int64_t population() const;
  // Does what add_coverage() does, for all tiles. A pixel must be at least one cell wide.
  void cover(const Coverage& coverage) const;

 private:
  void fetch_status();
  // `keys` has a key or a 0 for each stored tile. Copies them to the host, and returns the regions of those that are
  // not 0.
  [[nodiscard]] std::vector<Region> fetch_regions(const TileKey* keys) const;

  Where where_;
  Context* context_;
  Memory memory_;
  Tiles tiles_{};
  TileStatus status_{};  // the host's copy, from the latest fetch_status()
  unsigned pass_ = 0;
};

}  // namespace warpscope::life
