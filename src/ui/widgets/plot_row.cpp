#include "ui/widgets/plot_row.hpp"

#include <algorithm>
#include <cmath>

#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_part(const PlotPart& part, float width) {
  ImGui::BeginChild(part.name.c_str(), {width, 0}, ImGuiChildFlags_None, ImGuiWindowFlags_NoBackground);
  part.draw();
  ImGui::EndChild();
}

const PlotPart& choose_part(const std::vector<PlotPart>& parts) {
  // Each set of parts keeps its own choice.
  std::string names;
  float widest = 0;
  for (const PlotPart& part : parts) {
    names += part.name;
    widest = std::max(widest, width_of(part.name));
  }
  const auto first = static_cast<int>(std::ranges::max_element(parts, {}, &PlotPart::share) - parts.begin());
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID key = ImGui::GetID(names.c_str());

  ImGui::BeginGroup();
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  for (int index = 0; const PlotPart& part : parts) {
    const bool chosen = index == storage.GetInt(key, first);
    if (lit_button(part.name, chosen, widest + em(0.6F))) storage.SetInt(key, index);
    explain("plot/" + part.name, "These do not fit side by side. A wider panel shows them all");
    ++index;
  }
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  ImGui::SameLine();
  return parts.at(storage.GetInt(key, first));
}

}  // namespace

void draw_plot_row(const std::vector<PlotPart>& parts) {
  const float gap = em(0.7F);
  float spare = ImGui::GetContentRegionAvail().x + gap;
  float shares = 0;
  for (const PlotPart& part : parts) {
    spare -= em(part.least_ems) + gap;
    shares += part.share;
  }
  if (spare < 0 && parts.size() > 1) {
    draw_part(choose_part(parts), 0);
    return;
  }
  for (const PlotPart& part : parts) {
    draw_part(part, std::floor(em(part.least_ems) + spare * part.share / shares));
    ImGui::SameLine(0, gap);
  }
}

void plot_title(std::string_view name, std::string_view detail, float reserved) {
  label(name, colours::text, Font::bold);
  ImGui::SameLine(0, width_of(" "));
  const float room = ImGui::GetContentRegionAvail().x - reserved;
  if (width_of(detail) <= room) {
    label(detail, colours::faint);
    return;
  }
  std::string_view words = detail;
  while (!words.empty() && width_of(words) + width_of("…") > room) {
    const std::size_t space = words.rfind(' ');
    words = words.substr(0, space == std::string_view::npos ? 0 : space);
  }
  label(std::string(words) + "…", colours::faint);
  explain(std::string(name) + " detail", detail);
}

}  // namespace warpscope::ui
