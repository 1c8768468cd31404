#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "simulator/model/wording.hpp"
#include "ui/panes/picture.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/warps/warp_colours.hpp"
#include "ui/warps/warps.hpp"

namespace warpscope::ui {
namespace {

using program::ArrayLayout;
using program::ArrayValues;

std::optional<std::int64_t> element_under_mouse(const Screen& screen, const ArrayLayout& layout) {
  const glm::dvec2 world =
      screen.view.to_world((to_glm(ImGui::GetIO().MousePos) - to_glm(screen.area.min)) * screen.density);
  return layout.index_at(
      {static_cast<std::int64_t>(std::floor(world.x)), static_cast<std::int64_t>(std::floor(world.y))});
}

// For the last item, which is the picture.
void move_camera(ProgramWorkspace::Camera& camera, const ArrayLayout& layout, double density) {
  const ImGuiIO& io = ImGui::GetIO();
  Region all = layout.bounds();
  all.width = layout.pitch;
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.view.zoom(std::exp2(io.MouseWheel / 2), (to_glm(io.MousePos) - to_glm(ImGui::GetItemRectMin())) * density,
                     all);
    camera.is_moved = true;
  }
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated() || to_glm(io.MouseDelta) == glm::dvec2(0)) return;
  camera.view.pan(to_glm(io.MouseDelta) * density, all);
  camera.is_moved = true;
}

// The elements of the pane's array that a step touches.
std::vector<std::int64_t> touched_elements(const simulator::Step& step, const program::Array& array,
                                           const ArrayLayout& layout) {
  std::vector<std::int64_t> indices;
  if (step.kind == simulator::Step::Kind::barrier ||
      (step.space != ptx::Space::global && step.space != ptx::Space::constant))
    return indices;
  for (const int lane : simulator::Lanes{step.lanes}) {
    const simulator::Address offset = step.addresses.at(lane) - array.address;
    for (int byte = 0; byte < step.bytes && std::cmp_less(offset, array.bytes); byte += layout.type.bytes)
      indices.push_back((static_cast<std::int64_t>(offset) + byte) / layout.type.bytes);
  }
  return indices;
}

// Zooms in on the first elements of this array that the warp touches.
void bring_warp_into_view(ProgramWorkspace::Camera& camera, const WarpReplay& replay, const program::Array& array,
                          const ArrayLayout& layout) {
  constexpr std::int64_t side = 48;
  if (std::max(layout.width, layout.bounds().height) <= 2 * side) return;
  for (const simulator::Step& step : replay.steps) {
    const std::vector<std::int64_t> indices = touched_elements(step, array, layout);
    if (indices.empty()) continue;
    const auto [x, y] = layout.point_of(indices[indices.size() / 2]);
    const auto start = [](std::int64_t middle, std::int64_t length) {
      return std::max<std::int64_t>(std::min(middle - side / 2, length - side), 0);
    };
    camera.view.fit({start(x, layout.pitch), start(y, layout.bounds().height), side, side});
    camera.is_moved = true;
    return;
  }
}

void draw_warp_on_array(const ProgramWorkspace& workspace, std::size_t index, const Screen& screen,
                        const ArrayLayout& layout) {
  const LaunchPane& pane = *workspace.panes[index];
  const WarpReplay& replay = *pane.replay.value();
  const simulator::Step* const step = workspace.warps.step_of(replay);
  if (step == nullptr) return;
  ImGui::GetWindowDrawList()->AddRectFilled(screen.area.min, screen.area.max, colours::faded(colours::backdrop, 0.55F));
  std::vector<std::int64_t> indices = touched_elements(*step, *pane.array(), layout);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  for (const std::int64_t element : indices) {
    const auto [x, y] = layout.point_of(element);
    light_rect({screen.at(glm::dvec2(x, y)), screen.at(glm::dvec2(x + 1, y + 1))}, *step);
  }
  draw_shared_memory(replay, workspace.warps.position_in(replay), pane_colour(index), screen.area);
}

// Where the elements are large enough to hold them.
void write_values(const Screen& screen, const ArrayValues& values) {
  const auto cell = static_cast<float>(screen.view.scale / screen.density);
  if (cell < em(2.2F)) return;
  const Region shown = screen.view.visible();
  for (std::int64_t y = shown.y; y < shown.bottom(); ++y) {
    for (std::int64_t x = shown.x; x < shown.right(); ++x) {
      const std::optional<std::int64_t> element = values.layout.index_at({x, y});
      if (!element || !values.is_written(*element)) continue;
      std::string text = values.text_at(*element);
      if (0.75F * width_of(text) > cell - em(0.3F)) text = fmt::format("{:.3g}", values.at(*element));
      const ImVec2 centre = screen.at(glm::dvec2(x, y) + 0.5);
      const ImVec2 half{0.375F * width_of(text) + 2, em(0.4F)};
      if (2 * half.x > cell) continue;
      ImDrawList& draw = *ImGui::GetWindowDrawList();
      draw.AddRectFilled({centre.x - half.x, centre.y - half.y}, {centre.x + half.x, centre.y + half.y},
                         colours::faded(colours::backdrop, 0.7F), 2);
      draw.AddText(nullptr, em(0.75F), {centre.x - half.x + 2, centre.y - half.y}, colours::text, text.c_str());
    }
  }
}

Legend swatch(std::string title, Pixel colour) {
  const auto part = [colour](int shift) { return static_cast<float>(colour >> shift & 255) / 255; };
  return {std::move(title), "", "", [=](float) { return Colour{part(0), part(8), part(16)}; }};
}

std::vector<Legend> legends_of(const LaunchPane& pane, program::Colouring colouring) {
  namespace ink = program::array_colours;
  const ArrayValues& values = *pane.values.value();
  const program::AccessMap* const map = pane.accesses.value().get();
  const program::ArrayDifference* const difference = pane.difference.value().get();
  switch (colouring) {
    case program::Colouring::value: {
      std::vector<Legend> legends{
          {"", fmt::format("{:.4g}", values.least), fmt::format("{:.4g}", values.most), aurora}};
      if (values.unwritten_count == values.layout.used_count()) legends.clear();
      if (values.unwritten_count > 0) legends.push_back(swatch("never written", ink::nothing));
      return legends;
    }
    case program::Colouring::writer: return {swatch("by no block", ink::nothing)};
    case program::Colouring::reads:
      if (map == nullptr || map->most_reads == 0) return {swatch("not read", ink::nothing)};
      return {{"Reads", "1", format_count(map->most_reads), aurora}, swatch("not read", ink::nothing)};
    case program::Colouring::unwritten:
      return {swatch(format_count(values.unwritten_count) + " never written", ink::fault)};
    case program::Colouring::difference:
      if (difference == nullptr || !difference->is_comparable) return {};
      return {swatch(format_count(difference->different_count) + " different", ink::fault),
              swatch(format_count(difference->close_count) + " close", ink::close)};
  }
  return {};
}

std::string describe_element(const ProgramWorkspace& workspace, const LaunchPane& pane, std::int64_t element) {
  const ArrayValues& values = *pane.values.value();
  const std::string text =
      fmt::format("{}{}\n{}", one_line(workspace.name_of(*pane.array())), values.layout.place_of(element),
                  values.is_written(element) ? "= " + values.text_at(element) : "never written");
  if (!pane.accesses.value())
    return text + (pane.accesses.is_running() ? "" : "\nChoose Block or Reads to learn which thread wrote it");
  const program::AccessMap::Entry& entry = pane.accesses.value()->entries.at(element);
  const std::string thread =
      simulator::thread_name(pane.launch()->grid, pane.launch()->block, entry.block, entry.thread);
  if (!entry.is_touched()) return text + "\nThis launch does not touch it";
  if (!entry.is_written)
    return text + fmt::format("\nRead {}, first by {}", simulator::counted(entry.reads, "time"), thread);
  return text + "\nWritten by " + thread +
         (entry.reads > 0 ? ", and read " + simulator::counted(entry.reads, "time") : "");
}

// What is still being worked out, or why it cannot be.
std::string note_on(const LaunchPane& pane, program::Colouring colouring) {
  if (!pane.values.value()) return pane.values.error().empty() ? "Reading…" : pane.values.error();
  if (pane.accesses.is_running() && !program::is_quick_to_map(*pane.launch()))
    return fmt::format("Replaying the whole launch: {:.0f}%", 100 * pane.accesses.progress().share.value_or(0));
  if (colouring != program::Colouring::writer && colouring != program::Colouring::reads) return {};
  const bool is_cut = pane.accesses.value() && !pane.accesses.value()->is_whole;
  return is_cut ? "The replay ended early, at a fault or after a minute." : pane.accesses.error();
}

}  // namespace

void draw_array_view(ProgramWorkspace& workspace, std::size_t index, ImVec2 size) {
  LaunchPane& pane = *workspace.panes[index];
  const bool shows_warps = workspace.side == ProgramWorkspace::Side::warps;
  const double density = ImGui::GetIO().DisplayFramebufferScale.x;
  ImGui::InvisibleButton("picture", size, ImGuiButtonFlags_MouseButtonMask_);
  mark(fmt::format("picture {}", index));
  const Rect area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  const ArrayValues* const values = pane.values.value().get();
  const ArrayLayout& layout = values != nullptr ? values->layout : pane.array()->layout;

  ProgramWorkspace::Camera& camera = workspace.camera_for(layout);
  camera.view.size = to_glm(size) * density;
  if (layout.count > 0 && !camera.is_moved) camera.view.fit(layout.bounds());
  if (layout.count > 0) move_camera(camera, layout, density);
  if (index == workspace.chosen_pane && shows_warps && pane.replay.value() &&
      std::exchange(workspace.wants_warp_in_view, false))
    bring_warp_into_view(camera, *pane.replay.value(), *pane.array(), layout);

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(area.min, area.max, true);
  const program::Colouring colouring = workspace.pictures.colouring;
  if (const unsigned texture = pane.texture(colouring, camera.view); texture != 0)
    draw.AddImage(static_cast<ImTextureID>(texture), area.min, area.max);
  const Screen screen{area, camera.view, density};
  if (values != nullptr && shows_warps && pane.replay.value()) draw_warp_on_array(workspace, index, screen, layout);
  if (values != nullptr) write_values(screen, *values);
  if (values != nullptr && !shows_warps) draw_legends(legends_of(pane, colouring), screen);
  if (const std::string note = note_on(pane, colouring); !note.empty())
    draw_card({{note, colours::faint}}, true, screen);
  draw.PopClipRect();

  const std::optional<std::int64_t> element =
      values != nullptr && ImGui::IsItemHovered() ? element_under_mouse(screen, layout) : std::nullopt;
  if (!element) return;
  if (!ImGui::IsItemActive()) hint(describe_element(workspace, pane, *element));
  const auto [x, y] = layout.point_of(*element);
  if (shows_warps && was_clicked() && x < layout.width) workspace.choose_element(y * layout.width + x);
}

}  // namespace warpscope::ui
