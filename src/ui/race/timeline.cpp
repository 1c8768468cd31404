#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "engine/report/diagnosis.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

using SpanKind = gpu::Span::Kind;

constexpr Pixel to_device_colour = colours::good;
constexpr Pixel to_host_colour = colours::bad;

// One implementation's spans on one time axis, with its traces (upload, compute, download) laid end to end.
struct Track {
  const RaceResult* result;
  const Profile* profile;
  Pixel colour;
  std::vector<gpu::Span> spans;
  std::set<int> lanes;
  double seconds = 0;

  [[nodiscard]] double row_of(int lane) const {
    return static_cast<double>(std::distance(lanes.begin(), lanes.find(lane)));
  }

  void append(const gpu::Trace& trace) {
    double end = 0;
    for (gpu::Span span : trace.spans) {
      end = std::max(end, span.end);
      span.start += seconds;
      span.end += seconds;
      lanes.insert(span.lane);
      spans.push_back(span);
    }
    seconds += end;
  }
};

int lanes_of(const Profile& profile) {
  int lanes = 1;
  for (const gpu::Span& span : profile.compute.spans) lanes = std::max(lanes, span.lane + 1);
  return lanes;
}

std::string describe_span(const gpu::Span& span) {
  const std::string time = format_duration(std::max(span.end - span.start, 0.0));
  if (span.kind == SpanKind::kernel) return fmt::format("{}: {}", span.name, time);
  const char* way = span.kind == SpanKind::to_device ? "from the host" : "to the host";
  return fmt::format("{} of {} {}: {}", span.name, format_bytes(static_cast<double>(span.bytes)),
                     span.is_transfer() ? way : "on the device", time);
}

void draw_spans(const Track& track, double first_row, std::string& tooltip) {
  ImDrawList& draw = *ImPlot::GetPlotDrawList();
  for (const gpu::Span& span : track.spans) {
    const ImVec2 min = ImPlot::PlotToPixels(1e3 * span.start, first_row + track.row_of(span.lane) - 0.36);
    ImVec2 max = ImPlot::PlotToPixels(1e3 * span.end, first_row + track.row_of(span.lane) + 0.36);
    max.x = std::max(max.x - 1, min.x + 1);
    Pixel colour = span.kind == SpanKind::kernel ? track.colour : colours::faint;
    if (span.is_transfer()) colour = span.kind == SpanKind::to_device ? to_device_colour : to_host_colour;
    draw.AddRectFilled(min, max, colour);
    // A copy of a few bytes is too narrow to see, so each copy to or from the host gets a triangle above it.
    const float middle = (min.x + max.x) / 2;
    if (span.is_transfer())
      draw.AddTriangleFilled({middle - em(0.2F), min.y - em(0.3F)}, {middle + em(0.2F), min.y - em(0.3F)},
                             {middle, min.y}, colour);
    if (ImPlot::IsPlotHovered() && ImGui::IsMouseHoveringRect({min.x - 1, min.y}, {max.x + 1, max.y}))
      tooltip = describe_span(span);
  }
}

void draw_lanes(const std::vector<Track>& tracks, double seconds, bool refit) {
  std::vector<double> rows;
  std::vector<std::string> names;
  double row = 0;
  for (const Track& track : tracks) {
    for (const int lane : track.lanes) {
      rows.push_back(row++);
      names.push_back(lane == 0 ? track.result->implementation : fmt::format("stream {}", lane));
    }
    ++row;
  }
  std::vector<const char*> labels(names.size());
  std::ranges::transform(names, labels.begin(), &std::string::c_str);

  const float height =
      std::min(em(3 + 1.9F * static_cast<float>(row)), std::max(ImGui::GetContentRegionAvail().y - em(9), em(10)));
  if (!ImPlot::BeginPlot("##timeline", {-1, height}, ImPlotFlags_CanvasOnly)) return;
  ImPlot::SetupAxes(
      "ms; the wheel zooms, and a drag pans", nullptr, ImPlotAxisFlags_NoTickMarks,
      ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_Invert | ImPlotAxisFlags_Lock);
  ImPlot::SetupAxisLimits(ImAxis_X1, 0, 1.02e3 * seconds, refit ? ImPlotCond_Always : ImPlotCond_Once);
  ImPlot::SetupAxisLimitsConstraints(ImAxis_X1, 0, 1.02e3 * seconds);
  ImPlot::SetupAxisLimits(ImAxis_Y1, -0.8, row - 1.3, ImPlotCond_Always);
  ImPlot::SetupAxisTicks(ImAxis_Y1, rows.data(), static_cast<int>(rows.size()), labels.data());
  ImPlot::PushPlotClipRect();
  std::string tooltip;
  for (double first_row = 0; const Track& track : tracks) {
    draw_spans(track, first_row, tooltip);
    first_row += static_cast<double>(track.lanes.size() + 1);
  }
  ImPlot::PopPlotClipRect();
  ImPlot::EndPlot();
  mark("timeline");
  if (!tooltip.empty()) hint(tooltip);
}

std::string summarise(const Track& track, const Track& other, const Measurement& measurement) {
  const gpu::Trace& trace = track.profile->compute;
  std::string text = fmt::format("{} {}{} in {} operations", track.profile->steps, measurement.step_name,
                                 track.profile->steps == 1 ? "" : "s", format_count(trace.operations));
  if (trace.operations > std::ssize(trace.spans)) text += fmt::format(" (the first {} are drawn)", trace.spans.size());
  const auto crossings = std::ranges::count_if(trace.spans, &gpu::Span::is_transfer);
  if (crossings > 0) text += fmt::format(", with {} copies to or from the host among those drawn", crossings);
  if (track.lanes.size() <= 1) return text + ", all on one stream.";
  return text +
         fmt::format(
             ". Two streams or more have work under way for {:.0f}% of the time, and a {} takes {} the time of {}.",
             100 * overlap(trace), measurement.step_name,
             format_ratio(track.result->step_seconds() / other.result->step_seconds()), other.result->implementation);
}

}  // namespace

void Timeline::draw(const Workspace& workspace, const Measurement& measurement) {
  std::vector<Track> all;
  std::vector<std::string> names;
  for (const RaceResult& result : measurement.results) {
    if (!result.profile) continue;
    all.push_back({&result, &*result.profile, implementation_colour(workspace.workload(), result.implementation)});
    names.push_back(result.implementation);
  }
  if (all.empty()) {
    if (!workspace.racing()) paragraph("No GPU implementation was profiled in this race.");
    return;
  }
  // Until the user picks others, the tracks are the baseline and the implementation with the most streams.
  const auto widest = std::ranges::max_element(all.rbegin(), all.rend(), {},
                                               [](const Track& track) { return lanes_of(*track.profile); });
  const auto baseline = std::ranges::find(all, measurement.baseline(), &Track::result);
  const std::array<std::size_t, 2> usual{baseline == all.end() ? 0 : static_cast<std::size_t>(baseline - all.begin()),
                                         static_cast<std::size_t>(all.rend() - widest - 1)};
  std::vector<Track> tracks;
  for (std::size_t slot = 0; slot < names_.size(); ++slot) {
    const auto named = static_cast<std::size_t>(std::ranges::find(names, names_.at(slot)) - names.begin());
    const std::size_t index = named < names.size() ? named : usual.at(slot);
    ImGui::SetNextItemWidth(em(7));
    if (const auto picked = choose(fmt::format("track {}", slot), names, index, "An implementation to show"))
      names_.at(slot) = names[*picked];
    ImGui::SameLine();
    Track& track = tracks.emplace_back(all[index]);
    if (with_transfers_) track.append(track.profile->upload);
    track.append(track.profile->compute);
    if (with_transfers_) track.append(track.profile->download);
  }
  checkbox("Input and result", with_transfers_,
           "Add the copies that bring the input from the host, and the result back");

  const double seconds = std::max({tracks[0].seconds, tracks[1].seconds, 1e-6});
  draw_lanes(tracks, seconds, std::exchange(fitted_seconds_, seconds) != seconds);
  draw_colour_key({{"from the host", to_device_colour},
                   {"to the host", to_host_colour},
                   {"fill or copy on the device", colours::faint}});
  for (std::size_t slot = 0; slot < tracks.size(); ++slot) {
    label(tracks[slot].result->implementation, tracks[slot].colour, Font::bold);
    ImGui::SameLine();
    paragraph(summarise(tracks[slot], tracks[1 - slot], measurement), colours::text);
  }
  paragraph(
      "A bar runs from when its stream reached the operation until it was done, so a kernel may wait for room within "
      "it. The events add a few microseconds to each.");
}

}  // namespace warpscope::ui
