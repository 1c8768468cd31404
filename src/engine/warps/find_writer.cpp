#include "engine/warps/find_writer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "simulator/model/host_pointers.hpp"

namespace warpscope {
namespace {

// Gives each element of an array a place in a grid. That is its item, or for a list of scattered items, (index, 0).
class Places {
 public:
  explicit Places(const KernelArray& array) : array_(array) {}

  [[nodiscard]] std::int64_t width() const {
    return array_.listed_items ? std::ssize(*array_.listed_items) : array_.items.width;
  }

  [[nodiscard]] Point nearest_to(Point item) const {
    if (!array_.listed_items) return item;
    const auto distance = [item](Point other) { return std::abs(other.x - item.x) + std::abs(other.y - item.y); };
    return {std::ranges::min_element(*array_.listed_items, {}, distance) - array_.listed_items->begin(), 0};
  }

  [[nodiscard]] Point item_at(Point place) const {
    return array_.listed_items ? array_.listed_items->at(place.x) : place;
  }

  [[nodiscard]] std::vector<ItemStore> among(const std::vector<simulator::LaneAccess>& stores) const {
    std::vector<ItemStore> places;
    for (const simulator::LaneAccess& store : stores) {
      const auto offset = static_cast<std::int64_t>(store.address - simulator::address_of(array_.start));
      const Region items = offset >= 0 && offset < array_.bytes ? array_.items_at(offset, store.bytes) : Region{};
      if (!items.empty() && array_.listed_items) {
        places.push_back({{offset / array_.storage.unit_bytes, 0}, store.thread});
      } else {
        for (std::int64_t x = items.x; x < items.right(); ++x) places.push_back({{x, items.y}, store.thread});
      }
    }
    return places;
  }

 private:
  const KernelArray& array_;
};

// The blocks at a place if the grid is of tiles, of tiles with x and y swapped, of stretches in reading order, or of
// tiles in reading order. Each may be a grid-stride loop.
std::vector<std::int64_t> likely_blocks(Point place, std::int64_t width, const simulator::Extent& grid,
                                        const std::vector<ItemStore>& of_first_block) {
  std::set<std::pair<std::int64_t, std::int64_t>> written;
  for (const ItemStore& store : of_first_block) written.emplace(store.item.x, store.item.y);
  const auto run_length = [&](const auto& nth_place) {
    std::int64_t length = 1;
    while (written.contains(nth_place(length))) ++length;
    return length;
  };
  const std::int64_t stretch = run_length([&](std::int64_t n) { return std::pair(n % width, n / width); });
  const std::int64_t tile_width = std::min(stretch, width);
  const std::int64_t tile_height = run_length([](std::int64_t n) { return std::pair(std::int64_t{0}, n); });
  const Point tile{place.x / tile_width, place.y / tile_height};
  return {tile.y % grid.y * grid.x + tile.x % grid.x, tile.x % grid.y * grid.x + tile.y % grid.x,
          (place.y * width + place.x) / stretch % grid.count(),
          (tile.y * divide_up(width, tile_width) + tile.x) % grid.count()};
}

}  // namespace

std::optional<Writer> find_writer(Point item, const simulator::Extent& grid, const std::vector<KernelArray>& arrays,
                                  const StoresOfBlock& stores_of) {
  const std::vector<simulator::LaneAccess> first_stores = stores_of(0);
  const auto array =
      std::ranges::find_if(arrays, [&](const KernelArray& each) { return !Places(each).among(first_stores).empty(); });
  if (array == arrays.end()) return std::nullopt;

  const Places places(*array);
  const Point wanted = places.nearest_to(item);
  std::vector<std::int64_t> blocks = likely_blocks(wanted, places.width(), grid, places.among(first_stores));
  if (grid.y == 1 && array->items.height > 1) std::ranges::reverse(blocks);
  std::set<std::int64_t> tried;
  for (const std::int64_t block : blocks) {
    if (!tried.insert(block).second) continue;
    std::vector<ItemStore> stores = places.among(block == 0 ? first_stores : stores_of(block));
    const auto found = std::ranges::find(stores, wanted, &ItemStore::item);
    if (found == stores.end()) continue;
    const int thread = found->thread;
    for (ItemStore& store : stores) store.item = places.item_at(store.item);
    return Writer{block, thread, std::move(stores)};
  }
  return std::nullopt;
}

}  // namespace warpscope
