#include "engine/model/decomposition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace warpscope {
namespace {

// The part of the item's row that lies in the stretch of `length` items, in reading order, that holds it.
Region stretch_round(Point item, std::int64_t row_length, std::int64_t length) {
  const std::int64_t start = item.x - (item.y * row_length + item.x) % length;
  return intersect({start, item.y, length, 1}, {0, item.y, row_length, 1});
}

}  // namespace

std::string Storage::spell_out(Point item) const {
  if (unit_bytes == 0) return remark;
  return fmt::format("byte {} = {}{} × pitch {} + {} × {}{}", format_count(offset(item)),
                     first_byte == 0 ? "" : format_count(first_byte) + " + ", format_count(item.y), format_count(pitch),
                     format_count(item.x / items_a_unit), format_count(unit_bytes),
                     remark.empty() ? "" : "; " + remark);
}

Region KernelArray::items_at(std::int64_t offset, std::int64_t count) const {
  if (items.empty()) return {};
  if (listed_items) {
    const std::int64_t element = offset / storage.unit_bytes;
    if (element >= std::ssize(*listed_items)) return {};
    return {(*listed_items)[element].x, (*listed_items)[element].y, 1, 1};
  }
  const std::int64_t in_plane = (plane_bytes > 0 ? offset % plane_bytes : offset) - storage.first_byte;
  if (in_plane < 0) return {};
  const std::int64_t units_a_row = divide_up(items.width, storage.items_a_unit);
  const std::int64_t unit = in_plane % storage.pitch / storage.unit_bytes % units_a_row;
  return intersect({items.x + unit * storage.items_a_unit, items.y + in_plane / storage.pitch,
                    divide_up(count, storage.unit_bytes) * storage.items_a_unit, 1},
                   items);
}

bool Decomposition::has_owner(Point item) const {
  if (!owner) return false;
  return !scattered_blocks ||
         std::ranges::any_of(*scattered_blocks, [item](const Region& part) { return part.contains(item); });
}

Decomposition in_blocks(Size items, Size threads, Size items_a_thread) {
  const Size block{threads.width * items_a_thread.width, threads.height * items_a_thread.height};
  const auto owner = [=](Point item) {
    const Region part = cell_round(item, block);
    const Point thread{(item.x - part.x) / items_a_thread.width, (item.y - part.y) / items_a_thread.height};
    const bool whole_rows = warp_threads % threads.width == 0;
    const Region warp = whole_rows ? cell_round(thread, {threads.width, warp_threads / threads.width})
                                   : stretch_round(thread, threads.width, warp_threads);
    const Region warp_part{part.x + warp.x * items_a_thread.width, part.y + warp.y * items_a_thread.height,
                           warp.width * items_a_thread.width, warp.height * items_a_thread.height};
    return Owner{{item.x / block.width, item.y / block.height}, thread, part, intersect(warp_part, part)};
  };
  return {.items = {0, 0, items.width, items.height},
          .summary = fmt::format("{}×{} blocks of {}×{} threads", format_count(divide_up(items.width, block.width)),
                                 format_count(divide_up(items.height, block.height)), threads.width, threads.height),
          .owner = owner,
          .blocks = divide_up(items.width, block.width) * divide_up(items.height, block.height)};
}

Decomposition in_line(Size items, std::int64_t threads, std::int64_t rounds, std::int64_t items_a_thread) {
  const std::int64_t block = threads * rounds * items_a_thread;
  const auto owner = [=](Point item) {
    const std::int64_t index = item.y * items.width + item.x;
    return Owner{{index / block, 0},
                 Point{index / items_a_thread % threads, 0},
                 stretch_round(item, items.width, block),
                 stretch_round(item, items.width, warp_threads * items_a_thread)};
  };
  const std::int64_t each = rounds * items_a_thread;
  return {
      .items = {0, 0, items.width, items.height},
      .summary = fmt::format("{} blocks of {} threads{}", format_count(divide_up(items.width * items.height, block)),
                             threads, each == 1 ? "" : fmt::format(", {} items each", each)),
      .owner = owner,
      .blocks = divide_up(items.width * items.height, block)};
}

Decomposition in_strides(Size items, std::int64_t blocks, std::int64_t threads) {
  Decomposition result = in_line(items, threads);
  result.summary = fmt::format("{} blocks of {} threads, in a grid-stride loop", format_count(blocks), threads);
  result.blocks = blocks;
  result.owner = [blocks, unwrapped = std::move(result.owner)](Point item) {
    Owner found = unwrapped(item);
    found.block.x %= blocks;
    return found;
  };
  return result;
}

Decomposition as_launched(Size items, const gpu::LaunchShape& shape, std::int64_t count) {
  if (shape.blocks() == 0 || count <= 0) return undivided(items, "Thrust chooses its blocks at the first step");
  Decomposition result = in_line(items, shape.threads(), divide_up(count, shape.blocks() * shape.threads()));
  result.blocks = shape.blocks();
  result.launched_items = count;
  result.kernel = shape.kernel;
  return result;
}

Decomposition on_streams(Decomposition one_band, const std::vector<Region>& bands) {
  const auto owner = [bands, in_band = std::move(one_band.owner)](Point item) {
    const Region& band =
        *std::ranges::partition_point(bands, [&](const Region& each) { return each.bottom() <= item.y; });
    Owner found = in_band({item.x, item.y - band.y});
    for (Region* part : {&found.block_part, &found.warp_part, &found.tile}) part->y += band.y;
    found.block_part = intersect(found.block_part, band);
    found.warp_part = intersect(found.warp_part, band);
    return found;
  };
  return {.items = {0, 0, one_band.items.width, bands.back().bottom()},
          .summary = fmt::format("{} stream{} of {}", bands.size(), bands.size() == 1 ? "" : "s", one_band.summary),
          .stream_bands = bands,
          .owner = owner};
}

Decomposition in_tasks(Size items, std::int64_t rows_a_task) {
  const auto owner = [=](Point item) {
    return Owner{.block = {0, item.y / rows_a_task}, .block_part = cell_round(item, {items.width, rows_a_task})};
  };
  return {.items = {0, 0, items.width, items.height},
          .summary = fmt::format("tasks of {} row{}, for whichever thread is free", format_count(rows_a_task),
                                 rows_a_task == 1 ? "" : "s"),
          .block_name = "task",
          .owner = owner};
}

Decomposition undivided(Size items, std::string summary) {
  return {.items = {0, 0, items.width, items.height}, .summary = std::move(summary)};
}

}  // namespace warpscope
