#include "engine/warps/touches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "simulator/model/host_pointers.hpp"
#include "simulator/model/wording.hpp"

namespace warpscope {
namespace {

using simulator::Lanes;
using simulator::Step;

constexpr int word_bytes = simulator::bank_bytes;

bool writes_shared(const Step& step) {
  return step.space == ptx::Space::shared && (step.kind == Step::Kind::store || step.kind == Step::Kind::atomic);
}

// How far a warp has come: the barriers that it has passed, and its stores since the last.
struct WarpProgress {
  int barriers = 0;
  int stores = 0;

  void pass(const Step& step) {
    if (step.kind == Step::Kind::barrier) *this = {barriers + 1, 0};
    if (writes_shared(step)) ++stores;
  }
  auto operator<=>(const WarpProgress&) const = default;
};

SharedTile empty_tile(const WarpReplay& replay) {
  constexpr int row_of_banks = shared_banks * word_bytes;
  int smallest = 16;
  simulator::Address end = 0;
  for (const auto* steps : {&replay.steps, &replay.others}) {
    for (const Step& step : *steps) {
      if (!writes_shared(step)) continue;
      smallest = std::min(smallest, step.bytes);
      end = std::max(end, std::ranges::max(step.addresses) + step.bytes);
    }
  }
  const auto row_bytes = static_cast<int>(replay.shared_row_bytes > 0 ? replay.shared_row_bytes : row_of_banks);
  return {smallest, std::max(row_bytes / smallest, 1), std::vector<SharedTile::Cell>(end / smallest)};
}

}  // namespace

std::vector<Sector> sectors_of(const Step& step) {
  std::map<simulator::Address, Sector> by_address;
  for (const int lane : Lanes{step.lanes}) {
    const simulator::Address offset = step.addresses.at(lane) % simulator::sector_bytes;
    const simulator::Address start = step.addresses.at(lane) - offset;
    Sector& sector = by_address.try_emplace(start, start).first->second;
    for (int byte = 0; byte < step.bytes; ++byte) sector.used.set(offset + byte);
  }
  std::vector<Sector> sectors;
  sectors.reserve(by_address.size());
  for (const auto& [start, sector] : by_address) sectors.push_back(sector);
  return sectors;
}

std::array<std::vector<simulator::Address>, shared_banks> words_in_banks(const Step& step) {
  std::array<std::vector<simulator::Address>, shared_banks> banks;
  for (const int lane : Lanes{step.lanes}) {
    const simulator::Address first = step.addresses.at(lane) / word_bytes;
    for (simulator::Address word = first; word < first + divide_up(step.bytes, word_bytes); ++word) {
      std::vector<simulator::Address>& bank = banks.at(word % shared_banks);
      if (const auto place = std::ranges::lower_bound(bank, word); place == bank.end() || *place != word)
        bank.insert(place, word);
    }
  }
  return banks;
}

int conflicts_of(const Step& step) {
  const auto offsets = simulator::row_of([&](int lane) { return static_cast<std::uint32_t>(step.addresses.at(lane)); });
  return simulator::shared_cost(offsets, step.lanes, step.bytes).conflicts;
}

std::vector<Region> items_touched(const WarpReplay& replay, const Step& step) {
  std::vector<Region> regions;
  if (step.kind == Step::Kind::barrier || step.space != ptx::Space::global) return regions;
  for (const int lane : Lanes{step.lanes}) {
    const KernelArray* const array = replay.array_at(step.addresses.at(lane));
    if (array == nullptr) continue;
    const auto offset = static_cast<std::int64_t>(step.addresses.at(lane) - simulator::address_of(array->start));
    if (const Region items = array->items_at(offset, step.bytes); !items.empty()) regions.push_back(items);
  }
  return regions;
}

std::string action_of(const WarpReplay& replay, const Step& step) {
  if (step.kind == Step::Kind::barrier) return "barrier";
  std::string place = "global memory";
  if (step.space == ptx::Space::shared) place = "shared memory";
  if (step.space == ptx::Space::local) place = "local memory";
  if (step.space == ptx::Space::constant) place = "constant memory";
  if (const KernelArray* array = replay.array_of(step)) place = array->name;
  if (step.kind == Step::Kind::atomic) return "atomic on " + place;
  return (step.kind == Step::Kind::load ? "load from " : "store to ") + place;
}

std::string cost_of(const Step& step) {
  if (step.kind == Step::Kind::barrier) return "it waits for the block";
  if (step.space == ptx::Space::shared) {
    const int conflicts = conflicts_of(step);
    return conflicts == 0 ? "no bank conflict" : simulator::counted(conflicts, "bank conflict");
  }
  if (step.space != ptx::Space::global) return simulator::counted(step.bytes, "byte") + " a lane";
  std::size_t used = 0;
  for (const Sector& sector : sectors_of(step)) used += sector.used.count();
  return fmt::format("{}, {} of {} bytes used", simulator::counted(step.cost, "sector"), used,
                     step.cost * simulator::sector_bytes);
}

SharedTile shared_tile_at(const WarpReplay& replay, std::size_t step) {
  SharedTile tile = empty_tile(replay);
  if (tile.cells.empty()) return tile;

  std::vector<std::pair<WarpProgress, const Step*>> stores;
  std::vector<WarpProgress> warps(replay.warps());
  const auto follow = [&](const Step& each) {
    warps.at(each.warp).pass(each);
    if (writes_shared(each)) stores.emplace_back(warps.at(each.warp), &each);
  };
  for (std::size_t index = 0; index <= step && index < replay.steps.size(); ++index) follow(replay.steps[index]);
  const WarpProgress now = warps.at(replay.warp);
  std::ranges::for_each(replay.others, follow);
  std::erase_if(stores, [&](const auto& store) { return store.first > now; });
  std::ranges::stable_sort(stores, {}, [](const auto& store) { return store.first; });

  for (const auto& [when, store] : stores) {
    for (const int lane : Lanes{store->lanes}) {
      const auto value = store->values.at(lane) == 0 ? SharedTile::Cell::zero : SharedTile::Cell::other;
      std::fill_n(&tile.cells.at(store->addresses.at(lane) / tile.cell_bytes), store->bytes / tile.cell_bytes, value);
    }
  }
  return tile;
}

}  // namespace warpscope
