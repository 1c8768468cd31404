#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "engine/model/lineage.hpp"
#include "engine/report/diagnosis.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

constexpr Pixel upload_colour = colours::rgb(0x77819b);
constexpr Pixel download_colour = colours::rgb(0xb9c1d4);

// Times on a logarithmic axis of whole decades. It has no zero for a bar to start from, so a time is a dot. The
// shortest are on the right, since in Compare too the faster reaches further.
struct Axis {
  float left;
  float width;
  int first_decade;
  int last_decade;

  [[nodiscard]] float at(double seconds) const {
    const double share = (std::log10(std::max(seconds, 1e-18)) - first_decade) / (last_decade - first_decade);
    return left + width * static_cast<float>(1 - std::clamp(share, 0.0, 1.0));
  }
};

Axis axis_for(const Measurement& measurement) {
  Extent extent;
  float names = em(5.8F);
  for (const RaceResult& result : measurement.results) {
    names = std::max(names, std::min(width_of(result.implementation, Font::bold) + em(0.6F), em(14)));
    for (const double seconds : {result.median_seconds, result.upload_seconds, result.download_seconds})
      extent.add(seconds);
  }
  if (extent.least == 0) extent = {1e-3, 1e-3};
  const auto first = static_cast<int>(std::floor(std::log10(extent.least / 1.5)));
  return {ImGui::GetCursorScreenPos().x + names, std::max(ImGui::GetContentRegionAvail().x - names - em(9), em(2)),
          first, std::max(static_cast<int>(std::ceil(std::log10(extent.most))), first + 1)};
}

void draw_scale(const Axis& axis, float height) {
  constexpr std::array units{"ns", "µs", "ms", "s"};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float top = ImGui::GetCursorScreenPos().y;
  const int every = static_cast<int>(em(3) * static_cast<float>(axis.last_decade - axis.first_decade) / axis.width) + 1;
  for (int decade = axis.first_decade; decade <= axis.last_decade; ++decade) {
    const float x = std::round(axis.at(std::pow(10.0, decade)));
    draw.AddLine({x, top + em(1.1F)}, {x, top + em(1.3F) + height}, colours::field);
    if ((decade - axis.first_decade) % every != 0) continue;
    const int unit = std::clamp((decade + 9) / 3, 0, 3);
    const std::string text = fmt::format("{:g} {}", std::pow(10.0, decade + 9 - 3 * unit), units.at(unit));
    draw.AddText({x - width_of(text) / 2, top}, colours::faint, text.c_str());
  }
  ImGui::Dummy({0, em(1)});
}

std::string details(const RaceResult& result, const Measurement& measurement) {
  std::string text = fmt::format("{} {}\nThe median of {} samples, with a spread of {:.1f}%\nCheck: {}",
                                 format_prefixed(result.items_per_second), measurement.rate_unit, result.samples,
                                 100 * result.spread, result.note);
  if (result.upload_seconds + result.download_seconds > 0) {
    text += fmt::format("\nFrom the host: {}\nTo the host: {}", format_duration(result.upload_seconds),
                        format_duration(result.download_seconds));
  }
  return result.knobs.entries().empty() ? text : text + "\nKnobs: " + to_text(result.knobs);
}

// A report may name an implementation that this program lacks.
const Implementation* listed_implementation(const Workspace& workspace, const RaceResult& result) {
  const std::vector<Implementation>& all = workspace.workload().about().implementations;
  const auto found = std::ranges::find(all, result.implementation, &Implementation::name);
  return found == all.end() ? nullptr : &*found;
}

void say_who_has_a_head_start(const Workspace& workspace, const Measurement& measurement) {
  std::vector<Speed> speeds;
  for (const RaceResult& result : measurement.results) {
    if (const Implementation* listed = listed_implementation(workspace, result))
      speeds.push_back({listed, result.items_per_second});
  }
  for (const std::string& remark : head_starts(speeds)) paragraph(remark, colours::text);
}

void draw_row(const RaceResult& result, Pixel colour, const Measurement& measurement, const Axis& axis, float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float right = corner.x + ImGui::GetContentRegionAvail().x;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto write = [&](float x, const std::string& text, Pixel ink, Font face) {
    draw.AddText(font(face), 0, {x, corner.y}, ink, text.c_str());
  };
  ImGui::Dummy({right - corner.x, height - ImGui::GetStyle().ItemSpacing.y});
  write(corner.x, result.implementation, colour, Font::bold);
  if (!result.timed()) {
    const bool wrong = result.outcome == RaceResult::Outcome::wrong;
    write(axis.left + em(0.2F), (wrong ? "wrong: " : "skipped: ") + one_line(result.note),
          wrong ? colours::bad : colours::faint, Font::text);
    explain("time of " + result.implementation, result.note);
    return;
  }
  explain("time of " + result.implementation, details(result, measurement));

  const float y = corner.y + em(0.55F);
  for (const auto& [seconds, ink] :
       {std::pair(result.upload_seconds, upload_colour), std::pair(result.download_seconds, download_colour)}) {
    if (seconds > 0) draw.AddCircle({axis.at(seconds), y}, em(0.18F), ink, 0, 1.5F);
  }
  draw.AddLine({axis.at(result.median_seconds * (1 + result.spread / 2)), y},
               {axis.at(result.median_seconds * (1 - result.spread / 2)), y}, colours::text, 2);
  draw.AddCircleFilled({axis.at(result.median_seconds), y}, em(0.3F), colour);
  draw.AddText(nullptr, em(0.78F), {corner.x, corner.y + em(1)}, colours::faint,
               one_line(worth_of_idea(result, measurement)).c_str());

  const bool verified = result.outcome == RaceResult::Outcome::verified;
  const std::string time = format_duration(result.median_seconds);
  const std::string ratio = &result == measurement.baseline()
                                ? "baseline"
                                : format_ratio(result.items_per_second / measurement.baseline()->items_per_second);
  write(right - em(4.2F) - width_of(time), time, verified ? colours::text : colours::warning, Font::text);
  write(right - width_of(ratio, Font::bold), ratio, &result == measurement.baseline() ? colours::faint : colours::text,
        Font::bold);
  const std::string spread = fmt::format("{}±{:.1f}%", verified ? "" : "unverified, ", 50 * result.spread);
  draw.AddText(nullptr, em(0.78F), {right - 0.78F * width_of(spread), corner.y + em(1)}, colours::faint,
               spread.c_str());
}

void say_what_copying_costs(const Measurement& measurement) {
  const auto fastest = std::ranges::max_element(measurement.results, {}, &RaceResult::items_per_second);
  const double copying = fastest->upload_seconds + fastest->download_seconds;
  if (copying <= 0) return;
  paragraph(
      fmt::format("For {}, copying to the GPU and back takes {}, which is {} its computing.", fastest->implementation,
                  format_duration(copying), format_ratio(copying / fastest->median_seconds)),
      colours::text);
}

}  // namespace

void draw_time_rows(const Measurement& measurement, const Palette& palette) {
  if (measurement.results.empty()) return;
  const std::int64_t steps = measurement.baseline() != nullptr ? measurement.baseline()->steps : 1;
  label(steps == 1 ? "The time of one " + measurement.step_name
                   : fmt::format("The time of {} {}s", format_count(steps), measurement.step_name),
        colours::text, Font::bold);
  ImGui::SameLine();
  label("further right is faster", colours::faint);

  const float height = em(2.05F);
  const Axis axis = axis_for(measurement);
  draw_scale(axis, height * static_cast<float>(measurement.results.size()));
  for (const RaceResult& result : measurement.results)
    draw_row(result, palette(result.implementation), measurement, axis, height);
  if (std::ranges::any_of(measurement.results, [](const RaceResult& result) { return result.download_seconds > 0; })) {
    draw_colour_key({{"copy from the host", upload_colour}, {"copy to the host", download_colour}});
    say_what_copying_costs(measurement);
  }
}

void draw_times(const Workspace& workspace, const Measurement& measurement) {
  draw_time_rows(measurement, palette_of(workspace));
  say_who_has_a_head_start(workspace, measurement);
}

}  // namespace warpscope::ui
