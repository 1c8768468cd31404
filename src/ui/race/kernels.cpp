#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/report/diagnosis.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

using Cells = std::array<std::string, 5>;

// Draws the right-aligned cells that follow the first item of a row, in a table that is `width` wide.
void draw_cells(const Cells& cells, float width, Pixel colour) {
  constexpr std::array right_edges{15.2F, 11.5F, 8.6F, 4.0F, 0.0F};  // in font heights from the table's right edge
  const float right = ImGui::GetCursorPosX() + width;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ImGui::SameLine(right - em(right_edges.at(i)) - width_of(cells.at(i)));
    label(cells.at(i), colour);
  }
}

std::string bytes_cell(std::int64_t bytes) {
  return bytes < 1024 ? fmt::format("{} B", bytes) : fmt::format("{:.3g} KiB", static_cast<double>(bytes) / 1024);
}

void draw_kernel(const gpu::KernelFacts& kernel, std::int64_t steps, float width) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushClipRect(corner, {corner.x + width - em(17.2F), corner.y + em(1.2F)}, true);
  label(kernel.name);
  explain("kernel " + kernel.name,
          fmt::format("{}\nUp to {} blocks of {} threads; {} fit a multiprocessor\n{} a launch", kernel.name,
                      format_count(kernel.blocks), kernel.threads, kernel.resident_blocks,
                      kernel.seconds_a_launch > 0 ? format_duration(kernel.seconds_a_launch) : "Not timed"));
  ImGui::PopClipRect();
  draw_cells({std::to_string(kernel.registers), bytes_cell(kernel.shared_bytes), bytes_cell(kernel.local_bytes),
              fmt::format("{:.0f}%", 100 * kernel.occupancy),
              fmt::format("{:.4g}", std::round(1000 * kernel.launches / static_cast<double>(steps)) / 1000)},
             width, colours::text);
}

}  // namespace

void draw_kernels(const Workspace& workspace, const Measurement& measurement, const Machine& machine) {
  if (std::ranges::none_of(measurement.results, [](const RaceResult& result) { return result.profile.has_value(); })) {
    if (!workspace.racing()) paragraph("No GPU implementation was profiled in this race.");
    return;
  }
  // The header stays while the rows scroll, so both leave room for the scrollbar.
  const float width = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize;
  ImGui::BeginChild("header", {0, ImGui::GetTextLineHeight()});
  label("kernel", colours::faint);
  draw_cells({"registers", "shared", "local", "occupancy", "launches"}, width, colours::faint);
  ImGui::EndChild();
  explain("kernels",
          fmt::format(
              "From the CUDA runtime: registers and local memory a thread, shared memory a block, the most warps that "
              "can be resident as a share of the limit, and launches a {}",
              measurement.step_name));
  ImGui::BeginChild("kernels");
  for (const RaceResult& result : measurement.results) {
    if (!result.profile) continue;
    const Profile& profile = *result.profile;
    ImGui::Separator();
    label(result.implementation, implementation_colour(workspace.workload(), result.implementation), Font::bold);
    for (const gpu::KernelFacts& kernel : profile.compute.kernels) {
      ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
      draw_kernel(kernel, profile.steps, width);
      ImGui::PopStyleVar();
      paragraph(what_limits(kernel, result, measurement, machine));
    }
  }
  ImGui::EndChild();
}

}  // namespace warpscope::ui
