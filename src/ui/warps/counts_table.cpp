#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "ui/warps/warps.hpp"

namespace warpscope::ui {
namespace {

constexpr float table_text_size = 0.86F;
constexpr int table_rows = 6;

}  // namespace

std::string format_figure(double value) {
  if (value >= 999.5) return format_count(std::llround(value));
  return value > 0 && value < 0.001 ? "under 0.001" : fmt::format("{:.3g}", value);
}

CountsOfItems counts_for(std::string items, const simulator::Counters& total, double scale) {
  const auto each = [&](std::int64_t sum) { return static_cast<double>(sum) * scale; };
  return {std::move(items),
          each(total.global_requests()),
          each(total.global_sectors()),
          each(total.shared_requests),
          each(total.bank_conflicts),
          each(total.warp_instructions),
          total.active_lanes()};
}

std::optional<CountsOfItems> counts_of_items(const Workspace& workspace, std::size_t pane) {
  const PaneStatus& status = workspace.snapshot().panes[pane];
  if (!status.warps.counts) return std::nullopt;
  const Problem& problem = *workspace.snapshot().problem;
  const Workload::Description& about = workspace.workload().about();
  double items = status.warps.counts->items;
  // Where the fields have no edges, an item is only a share of a step.
  const Region& stored = status.decomposition.items;
  if (problem.unbounded) items *= static_cast<double>(stored.width * stored.height) / problem.items_per_step;
  if (items <= 0) return std::nullopt;
  return counts_for(
      fmt::format("{} {}s", simulator::warp_size, about.counted_item.empty() ? about.item_name : about.counted_item),
      status.warps.counts->total(), simulator::warp_size / items);
}

float counts_table_height() { return std::ceil(em(table_text_size)) * table_rows + ImGui::GetStyle().ItemSpacing.y; }

void draw_counts_table(const Workspace& workspace, std::size_t pane) {
  if (const std::optional<CountsOfItems> counts = counts_of_items(workspace, pane)) {
    draw_counts(*counts, workspace.snapshot().panes[pane].warps.counts->sampled,
                fmt::format("For each {} in one {}", counts->items, workspace.workload().about().step_name), pane);
  } else {
    ImGui::Dummy({0, counts_table_height() - ImGui::GetStyle().ItemSpacing.y});
  }
}

void draw_counts(const CountsOfItems& counts, bool sampled, const std::string& scope, std::size_t pane) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::min(ImGui::GetContentRegionAvail().x, em(18));
  ImGui::Dummy({width, counts_table_height() - ImGui::GetStyle().ItemSpacing.y});
  explain(fmt::format("counts {}", pane),
          fmt::format("{}, as the simulator counted {}. A request is one load or store by one warp. "
                      "A sector is 32 bytes of global memory. A bank conflict is a further pass over shared memory. "
                      "The same work takes {} PTX instructions, each counted once for its warp",
                      scope, sampled ? "in a sample of the blocks" : "in all the blocks",
                      format_figure(counts.instructions)));

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float size = em(table_text_size);
  float y = corner.y;
  const auto row = [&](const std::string& name, const std::string& value, Pixel colour) {
    draw.AddText(nullptr, size, {corner.x, y}, colours::faint, name.c_str());
    const float value_width = ImGui::GetFont()->CalcTextSizeA(size, FLT_MAX, 0, value.c_str()).x;
    draw.AddText(nullptr, size, {corner.x + width - value_width, y}, colour, value.c_str());
    y += std::ceil(size);
  };
  const auto figure = [&](const char* name, double value) {
    row(name, format_figure(value), value > 0 ? colours::text : colours::faint);
  };
  draw.AddText(font(Font::bold), size, corner, colours::text,
               ("Per " + counts.items + (sampled ? ", sampled" : "")).c_str());
  y += std::ceil(size);
  figure("global requests", counts.global_requests);
  figure("sectors", counts.sectors);
  figure("shared requests", counts.shared_requests);
  figure("bank conflicts", counts.conflicts);
  row("active lanes", fmt::format("{:.1f}", counts.active_lanes), colours::text);
}

}  // namespace warpscope::ui
