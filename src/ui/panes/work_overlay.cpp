#include "ui/panes/work_overlay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace warpscope::ui {
namespace {

using colours::faded;

constexpr Pixel halo_colour = colours::rgb(0xff8f5e);
constexpr Pixel read_colour = colours::good;
constexpr std::size_t most_pieces = 6000;

// Draws the parts of a decomposition. Its regions are in items, and `placement` says where the items lie in the world.
class Painter {
 public:
  Painter(const Decomposition& decomposition, const Placement& placement, const Screen& screen, Pixel colour)
      : decomposition_(decomposition),
        placement_(placement),
        screen_(screen),
        colour_(colour),
        visible_(screen.visible(placement)) {}

  // Draws the visible warps and blocks. Returns false if the blocks are too small or too many to draw.
  bool blocks() {
    constexpr double lowest_filled = 2;  // in pixels
    constexpr double lowest_outlined = 7;
    pieces(&Owner::warp_part, lowest_outlined, [&](const Owner& owner) {
      outline(intersect(owner.warp_part, decomposition_.items), faded(colours::text, 0.22F), 1);
    });
    return pieces(&Owner::block_part, lowest_filled, [&](const Owner& owner) {
      const Region part = intersect(owner.block_part, decomposition_.items);
      const bool outlined = shorter_side_of(owner.block_part) >= lowest_outlined;
      if ((owner.block.x + owner.block.y) % 2 == 0) fill(part, faded(colour_, outlined ? 0.2F : 0.4F));
      if (outlined) outline(part, faded(colour_, 0.75F), 1);
    });
  }

  void streams() {
    for (int index = 0; const Region& band : decomposition_.stream_bands) {
      const Rect rect = screen_.of(band, placement_);
      const std::string name = fmt::format("stream {}", ++index);
      outline(band, colours::text, 2);
      const ImVec2 corner{std::min(rect.max.x, screen_.area.max.x) - width_of(name) - em(0.4F),
                          std::max(rect.min.y, screen_.area.min.y) + em(0.15F)};
      if (corner.y + em(1) > rect.max.y) continue;
      draw_.AddRectFilled({corner.x - em(0.2F), corner.y}, {corner.x + width_of(name) + em(0.2F), corner.y + em(1)},
                          colours::panel, em(0.2F));
      draw_.AddText(corner, colours::text, name.c_str());
    }
  }

  // Draws the halo of one block. All the halos at once would cover the picture.
  void halo(const Owner& owner) {
    if (owner.tile.empty()) return;
    const Region& tile = owner.tile;
    const Region inside = intersect(intersect(owner.block_part, decomposition_.items), tile);
    for (const Region& side : {Region{tile.x, tile.y, tile.width, inside.y - tile.y},
                               Region{tile.x, inside.bottom(), tile.width, tile.bottom() - inside.bottom()},
                               Region{tile.x, inside.y, inside.x - tile.x, inside.height},
                               Region{inside.right(), inside.y, tile.right() - inside.right(), inside.height}}) {
      fill(side, faded(halo_colour, 0.4F));
    }
    outline(tile, halo_colour, 1.5F);
  }

  void highlight(const Owner& owner) {
    fill(intersect(owner.warp_part, decomposition_.items), faded(colours::text, 0.22F));
    outline(intersect(owner.block_part, decomposition_.items), colour_, 2.5F);
  }

  void reads(const Reads& reads) {
    for (const Region& region : reads.regions) {
      fill(region, faded(read_colour, 0.25F));
      outline(region, read_colour, 1.5F);
    }
  }

  [[nodiscard]] std::optional<Point> middle() const {
    if (visible_.empty()) return std::nullopt;
    return Point{visible_.x + visible_.width / 2, visible_.y + visible_.height / 2};
  }

  void fill(const Region& region, Pixel colour) {
    const Rect rect = screen_.of(region, placement_);
    if (!region.empty()) draw_.AddRectFilled(rect.min, rect.max, colour);
  }

  void outline(const Region& region, Pixel colour, float thickness) {
    const Rect rect = screen_.of(region, placement_);
    if (!region.empty()) draw_.AddRect(rect.min, {rect.max.x + 1, rect.max.y + 1}, colour, 0, 0, thickness);
  }

 private:
  [[nodiscard]] double height_of(const Region& region) const {
    return screen_.unit(placement_).y * static_cast<double>(region.height);
  }

  [[nodiscard]] double shorter_side_of(const Region& region) const {
    return std::min(height_of(region), screen_.unit(placement_).x * static_cast<double>(region.width));
  }

  // Calls `visit` with the owner of each visible piece, where `kind` selects the pieces of blocks or of warps. Returns
  // false, and visits none, if they are too many or under `lowest` pixels in size.
  template <class Visit>
  bool pieces(Region Owner::* kind, double lowest, const Visit& visit) {
    const std::optional<Point> centre = middle();
    if (!centre) return true;
    const Region typical = decomposition_.owner(*centre).*kind;
    const bool cut_by_edge = typical.x <= decomposition_.items.x || typical.right() >= decomposition_.items.right();
    if ((cut_by_edge ? height_of(typical) : shorter_side_of(typical)) < lowest) return false;

    std::vector<Owner> owners;
    if (decomposition_.scattered_blocks) {
      for (const Region& part : *decomposition_.scattered_blocks) add_owners(intersect(part, visible_), kind, owners);
    } else {
      add_owners(visible_, kind, owners);
    }
    if (owners.size() > most_pieces) return false;
    std::ranges::for_each(owners, visit);
    return true;
  }

  // Appends the owner of each piece that touches `region`. It stops once there are more than most_pieces.
  void add_owners(const Region& region, Region Owner::* kind, std::vector<Owner>& owners) const {
    for (std::int64_t y = region.y, next_y = 0; y < region.bottom(); y = std::max(next_y, y + 1)) {
      next_y = region.bottom();
      for (std::int64_t x = region.x; x < region.right();) {
        if (owners.size() > most_pieces) return;
        const Region piece = owners.emplace_back(decomposition_.owner({x, y})).*kind;
        x = std::max(piece.right(), x + 1);
        next_y = std::min(next_y, piece.bottom());
      }
    }
  }

  const Decomposition& decomposition_;
  const Placement& placement_;
  const Screen& screen_;
  Pixel colour_;
  Region visible_;
  ImDrawList& draw_ = *ImGui::GetWindowDrawList();
};

std::string describe_owner(const Owner& owner, Point item, const Decomposition& decomposition) {
  const auto index = [](Point point) { return fmt::format("({}, {})", point.x, point.y); };
  std::string text = fmt::format("{} {}", decomposition.block_name, index(owner.block));
  if (owner.thread) text += ", thread " + index(*owner.thread);
  const auto band =
      std::ranges::find_if(decomposition.stream_bands, [&](const Region& each) { return each.contains(item); });
  if (band != decomposition.stream_bands.end())
    text += fmt::format(", stream {}", band - decomposition.stream_bands.begin() + 1);
  return text;
}

}  // namespace

std::vector<ColouredText> draw_work_overlay(const Workspace& workspace, std::size_t pane, const Screen& screen) {
  const Decomposition& decomposition = workspace.snapshot().panes[pane].decomposition;
  const std::string& item_name = workspace.workload().about().item_name;
  const Placement placement = workspace.place_items_of(pane);
  const Pixel colour = workspace.colour(pane);
  ImGui::GetWindowDrawList()->AddRectFilled(screen.area.min, screen.area.max,
                                            faded(colours::backdrop, placement.in_picture ? 0.55F : 1));
  Painter painter(decomposition, placement, screen, colour);
  if (!placement.in_picture) painter.fill(decomposition.items, colours::field);

  const bool too_small = decomposition.owner && !painter.blocks();
  painter.streams();
  const std::optional<Point> item = workspace.hovered ? placement.element_at(*workspace.hovered) : std::nullopt;
  if (const std::optional<Point> shown = item ? item : painter.middle(); shown && decomposition.has_owner(*shown))
    painter.halo(decomposition.owner(*shown));
  if (!item) {
    std::vector<ColouredText> lines{{decomposition.summary, colour}};
    if (!decomposition.caveat.empty()) lines.push_back({decomposition.caveat, colours::warning});
    if (!placement.in_picture) {
      lines.push_back({fmt::format("The grid of {}×{}, an element for each {}", format_count(decomposition.items.width),
                                   format_count(decomposition.items.height), item_name),
                       colours::faint});
    }
    if (too_small) lines.push_back({"Zoom in to see them", colours::faint});
    return lines;
  }

  std::vector<ColouredText> lines;
  if (!placement.in_picture) lines.push_back({fmt::format("{} ({}, {})", item_name, item->x, item->y)});
  if (decomposition.owner && !decomposition.has_owner(*item))
    return {{"no " + decomposition.block_name + " is here", colours::faint}};
  if (decomposition.owner) painter.highlight(decomposition.owner(*item));
  lines.push_back(
      {decomposition.owner ? describe_owner(decomposition.owner(*item), *item, decomposition) : decomposition.summary,
       colour});
  const Point stored{item->x - decomposition.items.x, item->y - decomposition.items.y};
  if (std::string address = decomposition.storage.spell_out(stored); !address.empty())
    lines.push_back({std::move(address)});
  if (decomposition.reads) {
    const Reads reads = decomposition.reads(*item);
    painter.reads(reads);
    lines.push_back({"reads " + reads.text, read_colour});
  }
  painter.outline({item->x, item->y, 1, 1}, colours::text, 1.5F);
  return lines;
}

void draw_work_key() { draw_colour_key({{"warp", colours::faint}, {"halo", halo_colour}, {"read", read_colour}}); }

}  // namespace warpscope::ui
