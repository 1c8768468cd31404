#include "ui/race/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpscope::ui {
namespace {

std::string power_of_ten(int exponent) {
  constexpr std::array prefixes{"", " k", " M", " G", " T", " P"};
  if (exponent < 0 || exponent >= 3 * std::ssize(prefixes)) return fmt::format("{:g}", std::pow(10.0, exponent));
  return fmt::format("{:g}{}", std::pow(10.0, exponent % 3), prefixes.at(exponent / 3));
}

void set_up_axis(ImAxis axis, const std::string& title, Extent extent, int most_ticks) {
  constexpr double margin = 1.8;
  const double least = std::max(extent.least, 1e-12) / margin;
  const double most = std::max(extent.most * margin, 12 * least);
  ImPlot::SetupAxis(axis, title.c_str(), ImPlotAxisFlags_NoTickMarks);
  ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
  ImPlot::SetupAxisLimits(axis, least, most, ImPlotCond_Always);

  const auto first = static_cast<int>(std::ceil(std::log10(least)));
  const auto last = static_cast<int>(std::floor(std::log10(most)));
  std::vector<double> ticks;
  std::vector<std::string> texts;
  for (int exponent = first; exponent <= last; ++exponent) {
    ticks.push_back(std::pow(10.0, exponent));
    texts.push_back((exponent - first) % ((last - first) / most_ticks + 1) == 0 ? power_of_ten(exponent) : "");
  }
  std::vector<const char*> labels(texts.size());
  std::ranges::transform(texts, labels.begin(), &std::string::c_str);
  ImPlot::SetupAxisTicks(axis, ticks.data(), static_cast<int>(ticks.size()), labels.data());
}

}  // namespace

void Extent::add(double value) {
  if (value <= 0) return;
  least = least == 0 ? value : std::min(least, value);
  most = std::max(most, value);
}

bool begin_log_plot(const char* id, const std::string& across, Extent x, const std::string& up, Extent y, float below) {
  const float height =
      std::clamp(ImGui::GetContentRegionAvail().y - below, em(12), ImGui::GetContentRegionAvail().x + em(12));
  if (!ImPlot::BeginPlot(id, {-1, height}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return false;
  set_up_axis(ImAxis_X1, across, x, 8);
  set_up_axis(ImAxis_Y1, up, y, 10);
  return true;
}

bool draw_point(double x, double y, Pixel colour, float radius) {
  const ImVec2 centre = ImPlot::PlotToPixels(x, y);
  ImPlot::GetPlotDrawList()->AddCircleFilled(centre, radius, colour);
  const float reach = std::max(radius, em(0.3F));
  return ImGui::IsWindowHovered() &&
         ImGui::IsMouseHoveringRect({centre.x - reach, centre.y - reach}, {centre.x + reach, centre.y + reach});
}

}  // namespace warpscope::ui
