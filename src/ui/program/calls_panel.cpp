#include <fmt/format.h>

#include "core/text.hpp"
#include "inspect/names.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

using CallKind = program::Call::Kind;

constexpr int most_stream_lanes = 9;

std::string describe_call(const ProgramWorkspace& workspace, const program::Recording& recording,
                          const program::Call& call) {
  const auto array = [&](int number) {
    return number == simulator::no_array ? "host" : workspace.name_of(recording.arrays[number]);
  };
  const std::string bytes = format_bytes(static_cast<double>(call.bytes));
  if (call.launched_nothing) return call.name + " launched nothing";
  if (call.launch >= 0) {
    const inspect::Launch& launch = recording.report.launches[call.launch];
    return fmt::format("{} <<<{}, {}>>>{}", inspect::short_kernel_name(launch.kernel), extent_text(launch.grid),
                       extent_text(launch.block),
                       launch.milliseconds ? ", " + format_duration(*launch.milliseconds / 1e3) : "");
  }
  if (call.kind == CallKind::launch)
    return inspect::short_kernel_name(call.name) + " did not run" + (call.error.empty() ? "" : ": " + call.error);
  if (!call.error.empty()) return fmt::format("{} fails: {}", call.name, call.error);
  switch (call.kind) {
    case CallKind::allocation: return fmt::format("allocate {}, {}", array(call.to), bytes);
    case CallKind::release: return "free " + array(call.to);
    case CallKind::copy: return fmt::format("copy {} → {}, {}", array(call.from), array(call.to), bytes);
    case CallKind::fill: return fmt::format("fill {}, {}", array(call.to), bytes);
    default: return call.name;
  }
}

Pixel call_colour(const ProgramWorkspace& workspace, const program::Call& call) {
  if (!call.error.empty() || (call.kind == CallKind::launch && call.launch < 0)) return colours::bad;
  if (call.launched_nothing) return colours::warning;
  for (std::size_t pane = 0; call.launch >= 0 && pane < workspace.panes.size(); ++pane) {
    if (workspace.panes[pane]->recording() == workspace.program().shown() &&
        workspace.panes[pane]->launch_number() == call.launch)
      return pane_colour(pane);
  }
  return call.queues_work() ? colours::text : colours::faint;
}

std::string details_of_call(const program::Call& call) {
  if (call.launched_nothing)
    return "This line queued no work. Its range is empty or on the host, or the program did not reach it";
  std::string text = call.kind == CallKind::launch ? "Click to show this launch in the chosen pane" : call.name;
  if (call.stream >= 0)
    text += call.stream == 0 ? "\nIn the default stream" : fmt::format("\nIn stream {}", call.stream);
  return text + (call.place.source.empty() ? "" : '\n' + one_line(call.place.source));
}

// An upright line for each stream, and a mark on the call's own: a dot for work, and a bar for waiting.
void draw_stream_lanes(const program::Call& call, ImVec2 corner, int lanes, Pixel colour) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto x_of = [&](int lane) { return std::round(corner.x + em(0.35F + 0.7F * static_cast<float>(lane))); };
  const float middle = corner.y + ImGui::GetTextLineHeight() / 2;
  for (int lane = 0; lane < lanes; ++lane)
    draw.AddLine({x_of(lane), corner.y}, {x_of(lane), corner.y + ImGui::GetTextLineHeightWithSpacing()},
                 colours::hovered);
  const int own = std::min(call.stream, lanes - 1);
  if (call.kind == CallKind::ordering) {
    draw.AddLine({x_of(std::max(own, 0)) - em(0.25F), middle}, {x_of(own < 0 ? lanes - 1 : own) + em(0.25F), middle},
                 colour, 2);
  } else if (own >= 0) {
    draw.AddCircleFilled({x_of(own) + 0.5F, middle}, em(call.kind == CallKind::launch ? 0.27F : 0.17F), colour);
  }
}

}  // namespace

void draw_calls_panel(ProgramWorkspace& workspace) {
  const OpenProgram::Recorded recording = workspace.program().shown();
  label("Calls", colours::text, Font::bold);
  if (!recording) return;
  const std::vector<program::Call>& calls = recording->calls;
  const int streams = calls.empty() ? 1 : std::max(std::ranges::max(calls, {}, &program::Call::stream).stream + 1, 1);
  const int lanes = std::min(streams, most_stream_lanes);
  ImGui::SameLine();
  label(fmt::format(
            "{}in order{}",
            calls.size() >= simulator::most_captured_calls ? "the first " + format_count(std::ssize(calls)) + ", " : "",
            streams > 1 ? ", with a line for each stream" : ""),
        colours::faint);

  ImGui::BeginChild("list");
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.08F));
  const program::Call* clicked = nullptr;
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(calls.size())); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const program::Call& call = calls[row];
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      const Pixel colour = call_colour(workspace, call);
      ImGui::PushID(row);
      if (ImGui::Selectable("##call")) clicked = &call;
      ImGui::PopID();
      explain(fmt::format("call {}", row), details_of_call(call));
      const std::string line = call.place.known() ? std::to_string(call.place.line) : "";
      ImDrawList& draw = *ImGui::GetWindowDrawList();
      draw.AddText({corner.x + em(1.6F) - width_of(line), corner.y}, colours::faint, line.c_str());
      draw_stream_lanes(call, {corner.x + em(1.9F), corner.y}, lanes, colour);
      draw.AddText({corner.x + em(2.2F + 0.7F * static_cast<float>(lanes)), corner.y}, colour,
                   one_line(describe_call(workspace, *recording, call)).c_str());
    }
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  if (clicked == nullptr) return;
  if (clicked->launch >= 0) workspace.show_launch(clicked->launch);
  if (clicked->launch < 0 || workspace.side == ProgramWorkspace::Side::code) workspace.go_to(clicked->place);
}

}  // namespace warpscope::ui
