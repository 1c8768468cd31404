#pragma once

#include <vector>

#include "engine/data/context.hpp"
#include "workloads/life/model/tiles.hpp"

namespace warpscope::life {

struct Coverage;

// The memory of a table of tiles, on either side, and all work on it but the passes. Bands are of bits, in whole words.
class TileStore {
 public:
  static constexpr std::int64_t bytes_a_tile = 1128;  // at most: two buffers, a key, and up to four slots
  static constexpr std::int64_t most_tiles = 1 << 28;

  TileStore(Where where, const Rim& rim, std::int64_t capacity, Context& context);

  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  [[nodiscard]] std::int64_t bytes() const { return memory_.bytes(); }
  [[nodiscard]] unsigned next_pass() const { return pass_; }
  [[nodiscard]] bool stalled() const { return status_.stall != 0; }
  // Empty tiles count in these three.
  [[nodiscard]] std::int64_t stored() const { return std::min(status_.claimed, tiles_.capacity); }
  [[nodiscard]] std::int64_t due() const { return status_.due[pass_ % 3]; }
  [[nodiscard]] Region box() const;
  // Over all its passes.
  [[nodiscard]] double stepped() const { return static_cast<double>(status_.stepped); }

  void clear();
  // Takes in the tiles of `other` that are not empty. They must fit.
  void adopt(const TileStore& other);

  // For a pass that does not repeat the last: every tile within `depth` of a live cell becomes due.
  void wake_all(int depth) const;
  // Waits for the passes that were launched, and returns how many of them ran.
  std::int64_t finish_passes(std::int64_t launched);

  void read(const MutableBand& band) const;
  // False if it has stalled for lack of room. The cells are then as they were.
  [[nodiscard]] bool write(const Band& band);

  // In no order: all of them, and those that are not empty.
  [[nodiscard]] std::vector<Region> stored_tiles() const;
  [[nodiscard]] std::vector<Region> live_tiles() const;
  [[nodiscard]] std::int64_t population() const;
  // As add_coverage() does, for pixels of at least a cell.
  void cover(const Coverage& coverage) const;

 private:
  void fetch_status();
  // From a key or a 0 for each stored tile.
  [[nodiscard]] std::vector<Region> fetch_regions(const TileKey* keys) const;

  Where where_;
  Context* context_;
  Memory memory_;
  Tiles tiles_{};
  TileStatus status_{};  // as it was when the last call returned
  unsigned pass_ = 0;
};

}  // namespace warpscope::life
