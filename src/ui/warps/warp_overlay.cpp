#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/text.hpp"
#include "engine/warps/touches.hpp"
#include "ui/warps/warp_colours.hpp"
#include "ui/warps/warps.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

constexpr float note_size = 0.8F;

// Where a pane shows its items: on the picture itself, or else as a grid in its place. That grid is a window round the
// chosen item, and a single long row is folded into a square.
class ItemMap {
 public:
  ItemMap(const Workspace& workspace, std::size_t pane, const Screen& screen)
      : screen_(screen),
        placement_(workspace.place_items_of(pane)),
        items_(workspace.snapshot().panes[pane].decomposition.items) {
    constexpr std::int64_t most_side = 64;
    if (on_picture() || items_.empty()) return;
    if (items_.height == 1) {
      fold_ = round_up(static_cast<std::int64_t>(std::sqrt(static_cast<double>(items_.width))), simulator::warp_size);
      window_ = {0, 0, fold_, divide_up(items_.width, fold_)};
    } else {
      const Point item = workspace.warps.item.value_or(Point{});
      const Size size{std::min(items_.width, most_side), std::min(items_.height, 2 * most_side)};
      constexpr std::int64_t before_warp = (most_side - simulator::warp_size) / 2;
      window_ = {
          std::clamp<std::int64_t>(item.x - item.x % simulator::warp_size - before_warp, 0, items_.width - size.width),
          std::clamp<std::int64_t>(item.y - size.height / 2, 0, items_.height - size.height), size.width, size.height};
    }
    corner_ = to_glm(screen.area.min) + glm::dvec2(em(0.3F), em(2.4F));
    const glm::dvec2 room =
        to_glm(screen.area.max) - corner_ - glm::dvec2(em(0.3F), 0.3 * (screen.area.max.y - screen.area.min.y));
    unit_ = {room.x / static_cast<double>(window_.width),
             std::clamp<double>(room.y / static_cast<double>(window_.height), 0.1, em(2))};
  }

  [[nodiscard]] bool on_picture() const { return placement_.in_picture; }
  [[nodiscard]] const Region& window() const { return window_; }
  [[nodiscard]] bool is_folded() const { return fold_ > 0; }

  // Calls `visit` with each rectangle of the window that some items cover.
  template <class Visit>
  void for_each_rect(const Region& wanted, const Visit& visit) const {
    const Region part = intersect(wanted, items_);
    if (part.empty()) return;
    if (on_picture()) {
      visit(screen_.of(part, placement_));
    } else if (!is_folded()) {
      if (!intersect(part, window_).empty()) visit(rect_of(intersect(part, window_)));
    } else {
      for (std::int64_t x = part.x; x < part.right(); x = round_up(x + 1, fold_))
        visit(rect_of({x % fold_, x / fold_, std::min(part.right(), round_up(x + 1, fold_)) - x, 1}));
    }
  }

  [[nodiscard]] std::optional<Point> item_at(ImVec2 point) const {
    const glm::dvec2 cell = glm::floor((to_glm(point) - corner_) / unit_);
    const Point place{window_.x + static_cast<std::int64_t>(cell.x), window_.y + static_cast<std::int64_t>(cell.y)};
    const Point item = is_folded() ? Point{place.y * fold_ + place.x, 0} : place;
    return window_.contains(place) && items_.contains(item) ? std::optional(item) : std::nullopt;
  }

 private:
  [[nodiscard]] Rect rect_of(const Region& cells) const {
    const glm::dvec2 first(cells.x - window_.x, cells.y - window_.y);
    return {to_imgui(corner_ + first * unit_),
            to_imgui(corner_ + (first + glm::dvec2(cells.width, cells.height)) * unit_)};
  }

  const Screen& screen_;
  Placement placement_;
  Region items_;
  Region window_;
  std::int64_t fold_ = 0;
  glm::dvec2 corner_{0};
  glm::dvec2 unit_{1};
};

void draw_item_grid(const Workspace& workspace, std::size_t pane, const ItemMap& map, const Screen& screen) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  fill_quickly(draw, screen.area.min, screen.area.max, colours::backdrop);
  const Decomposition& decomposition = workspace.snapshot().panes[pane].decomposition;
  const auto fill = [&](const Rect& rect) {
    draw.AddRectFilled(rect.min, {rect.max.x, std::max(rect.max.y - 1, rect.min.y + 1)}, colours::field);
  };
  const Region& window = map.window();
  if (map.is_folded()) map.for_each_rect(decomposition.items, fill);
  for (std::int64_t y = window.y; !map.is_folded() && y < window.bottom(); ++y)
    map.for_each_rect({window.x, y, window.width, 1}, fill);
  for (std::int64_t x = window.x; !map.is_folded() && x < window.right(); ++x) {
    map.for_each_rect({x, window.y, 1, window.height}, [&](const Rect& column) {
      draw.AddRectFilled(column.min, {column.min.x + 1, column.max.y}, colours::backdrop);
    });
  }

  const std::string& item_name = workspace.workload().about().item_name;
  const std::string text =
      map.is_folded()
          ? fmt::format("All {} {}s, in rows of {}", format_count(decomposition.items.width), item_name, window.width)
          : fmt::format("Columns {} to {}; {}", format_count(window.x), format_count(window.right() - 1),
                        decomposition.storage.remark);
  draw.AddText(nullptr, em(note_size), {screen.area.min.x + em(0.3F), screen.area.min.y + em(0.3F)}, colours::faint,
               text.c_str(), nullptr, screen.area.max.x - screen.area.min.x - em(0.6F));
}

void draw_block_and_warp(const WarpReplay& replay, const Owner& owner, const ItemMap& map, Pixel colour) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto outline = [&](const Region& region, Pixel ink, float thickness) {
    map.for_each_rect(region, [&](const Rect& rect) {
      draw.AddRect({rect.min.x - 2, rect.min.y - 2}, {rect.max.x + 2, rect.max.y + 2}, ink, 0, 0, thickness);
    });
  };
  if (owner.tile != owner.block_part) outline(owner.tile, colours::faded(colour, 0.6F), 1);
  outline(owner.block_part, colour, 1.5F);
  for (const std::optional<Point>& item : replay.lane_items) {
    if (!item) continue;
    map.for_each_rect({item->x, item->y, 1, 1}, [&](const Rect& rect) {
      draw.AddRectFilled(rect.min, rect.max, colours::faded(colours::text, 0.22F));
    });
  }
}

void light_touched_items(const WarpReplay& replay, const simulator::Step& step, const ItemMap& map) {
  std::vector<Region> regions = items_touched(replay, step);
  regions.erase(std::ranges::unique(regions).begin(), regions.end());
  for (const Region& items : regions) map.for_each_rect(items, [&](const Rect& rect) { light_rect(rect, step); });
}

}  // namespace

void light_rect(const Rect& rect, const simulator::Step& step) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImVec2 max{std::max(rect.max.x, rect.min.x + 2), std::max(rect.max.y, rect.min.y + 2)};
  draw.AddRectFilled(rect.min, max, colours::faded(colours::of_step(step), max.x - rect.min.x >= 5 ? 0.6F : 0.9F));
  if (max.x - rect.min.x >= 5) draw.AddRect(rect.min, max, colours::of_step(step));
}

// The card is at the foot of the picture, and has a cell for each element.
void draw_shared_memory(const WarpReplay& replay, std::size_t position, Pixel colour, const Rect& area) {
  const SharedTile tile = shared_tile_at(replay, position);
  if (tile.cells.empty()) return;
  const simulator::Step& step = replay.steps.at(position);
  const auto columns = static_cast<std::size_t>(tile.columns);
  const std::size_t rows = (tile.cells.size() + columns - 1) / columns;
  const float pad = em(0.25F);
  const float cell_width = std::min((area.max.x - area.min.x - 2 * pad) / static_cast<float>(columns), em(0.7F));
  const float cell_height =
      std::min(std::max(cell_width, em(0.35F)), 0.22F * (area.max.y - area.min.y) / static_cast<float>(rows));
  const ImVec2 corner{area.min.x + pad, area.max.y - pad - cell_height * static_cast<float>(rows)};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({area.min.x, corner.y - em(1.1F)}, area.max, colours::faded(colours::panel, 0.94F));
  const char* const title = area.max.x - area.min.x > em(10.5F) ? "The block's shared memory" : "Shared memory";
  draw.AddText(nullptr, em(note_size), {corner.x, corner.y - em(1)}, colours::faint, title);

  const auto fill = [&](std::size_t first, std::size_t count, Pixel ink) {
    const std::size_t row = first / columns;
    const ImVec2 min{corner.x + static_cast<float>(first % columns) * cell_width,
                     corner.y + static_cast<float>(row) * cell_height};
    draw.AddRectFilled(min, {min.x + static_cast<float>(count) * cell_width, min.y + std::max(cell_height - 1, 1.0F)},
                       ink);
  };
  const std::array inks{colours::backdrop, colours::pressed, colours::faded(colour, 0.8F)};
  for (std::size_t first = 0, end = 0; first < tile.cells.size(); first = end) {
    for (end = first + 1; end % columns != 0 && end < tile.cells.size() && tile.cells[end] == tile.cells[first];) ++end;
    fill(first, end - first, inks.at(static_cast<std::size_t>(tile.cells[first])));
  }
  if (step.kind == simulator::Step::Kind::barrier || step.space != ptx::Space::shared) return;
  for (const int lane : simulator::Lanes{step.lanes})
    fill(step.addresses.at(lane) / tile.cell_bytes, std::max(step.bytes / tile.cell_bytes, 1), colours::of_step(step));
}

bool hides_picture(const Workspace& workspace, std::size_t pane) {
  return !workspace.place_items_of(pane).in_picture && !workspace.ui().draws_warps();
}

std::optional<Point> item_under(const Workspace& workspace, std::size_t pane, const Screen& screen, ImVec2 point) {
  const ItemMap map(workspace, pane, screen);
  if (hides_picture(workspace, pane)) return map.item_at(point);
  return workspace.item_at(screen.view.to_world((to_glm(point) - to_glm(screen.area.min)) * screen.density));
}

void draw_warp_overlay(const Workspace& workspace, std::size_t pane, const Screen& screen) {
  const ItemMap map(workspace, pane, screen);
  const std::shared_ptr<const WarpReplay>& replay = workspace.snapshot().panes[pane].warps.replay;
  const bool shows_items = map.on_picture() || !workspace.ui().draws_warps();
  if (hides_picture(workspace, pane)) draw_item_grid(workspace, pane, map, screen);
  if (!replay) return;
  if (shows_items && replay->owner) draw_block_and_warp(*replay, *replay->owner, map, workspace.colour(pane));
  const simulator::Step* const step = workspace.warps.step_of(*replay);
  if (step == nullptr) return;

  const std::size_t position = workspace.warps.position_in(*replay);
  if (shows_items) light_touched_items(*replay, *step, map);
  workspace.ui().draw_warp(workspace, screen, *replay, position);
  draw_shared_memory(*replay, position, workspace.colour(pane), screen.area);
}

}  // namespace warpscope::ui
