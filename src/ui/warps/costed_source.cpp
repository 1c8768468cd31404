#include "ui/warps/costed_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "core/text.hpp"
#include "engine/report/evidence.hpp"
#include "simulator/model/wording.hpp"
#include "ui/warps/warp_colours.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

using simulator::Counters;
using simulator::LineCounters;

// The mean cost of one of the line's requests, or else its active lanes if the block's warps diverge. Those say little
// in other blocks, since a branch that no lane takes counts as having none.
ColouredText margin_of(const Counters& line, bool diverges) {
  const auto mean = [](std::int64_t count, std::int64_t requests) {
    return static_cast<double>(count) / static_cast<double>(requests);
  };
  if (line.bank_conflicts > 0)
    return {fmt::format("{:.1f} conflicts", mean(line.bank_conflicts, line.shared_requests)), colours::bad};
  if (line.global_requests() > 0) {
    const double sectors = mean(line.global_sectors(), line.global_requests());
    const bool scatters = sectors > 4 && measures::unused_bytes(line) > line.global_bytes;
    return {fmt::format("{:.1f} sectors", sectors), scatters ? colours::bad : colours::text};
  }
  if (line.shared_requests > 0) return {"no conflict", colours::text};
  if (line.atomic_requests > 0) return {"atomic", colours::text};
  return {diverges && line.active_lanes() >= 1 && line.active_lanes() < 24
              ? simulator::counted(std::llround(line.active_lanes()), "lane")
              : "",
          colours::faint};
}

std::string details_of(const Counters& line, std::int64_t all_instructions) {
  std::string text = fmt::format(
      "In this block: {} instructions, {} of all, with {:.1f} lanes active", format_count(line.warp_instructions),
      percent(static_cast<double>(line.warp_instructions) / static_cast<double>(all_instructions)),
      line.active_lanes());
  if (line.global_requests() > 0)
    text += fmt::format("\n{} global requests, for {} sectors", format_count(line.global_requests()),
                        format_count(line.global_sectors()));
  if (line.shared_requests > 0)
    text += fmt::format("\n{} shared requests, with {} bank conflicts", format_count(line.shared_requests),
                        format_count(line.bank_conflicts));
  return text;
}

void go_to_next_step_on(int line, const WarpReplay& replay, WarpView& view) {
  for (std::size_t ahead = 1; ahead <= replay.steps.size(); ++ahead) {
    const std::size_t position = (view.position_in(replay) + ahead) % replay.steps.size();
    if (replay.steps[position].line != line) continue;
    view.position = position;
    view.playing = false;
    return;
  }
}

// The line of the present step or, if that is in a library, the busiest of our own.
const LineCounters* line_to_show(const WarpView& view, const WarpReplay& replay, const CostedSource::Texts& text_of) {
  const auto is_ours = [&](const LineCounters& line) { return text_of(line.file).has_value(); };
  const simulator::Step* const step = view.step_of(replay);
  if (step != nullptr && is_ours(replay.lines.at(step->line))) return &replay.lines.at(step->line);
  const auto busiest = std::ranges::max_element(
      replay.lines, {}, [&](const LineCounters& line) { return is_ours(line) ? line.counters.warp_instructions : 0; });
  return busiest != replay.lines.end() && is_ours(*busiest) ? &*busiest : nullptr;
}

struct FileCosts {
  FileCosts(const WarpReplay& replay, const std::string& file) {
    for (const LineCounters& line : replay.lines) {
      of_block += line.counters;
      if (line.file != file) continue;
      lines[line.line] = &line;
      most_instructions = std::max(most_instructions, line.counters.warp_instructions);
    }
  }

  std::map<int, const LineCounters*> lines;
  std::int64_t most_instructions = 1;  // of one of those lines
  Counters of_block;                   // in every file
};

float margin_width() { return em(5.4F); }

// The cost of a line, over a bar for its share of the instructions.
void draw_margin(const Counters& line, const FileCosts& costs, ImVec2 corner) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float share = static_cast<float>(line.warp_instructions) / static_cast<float>(costs.most_instructions);
  draw.AddRectFilled({corner.x + margin_width() * (1 - share), corner.y + 1},
                     {corner.x + margin_width(), corner.y + ImGui::GetTextLineHeight() - 1}, colours::hovered);
  const auto [text, colour] = margin_of(line, costs.of_block.active_lanes() < 26);
  draw.AddText(font(Font::text), 0, {corner.x + margin_width() - width_of(text) - em(0.2F), corner.y}, colour,
               text.c_str());
}

// Draws a line's rows to the right of its number, which is the last item.
void draw_rows(const std::vector<WrappedRow>& rows) {
  ImGui::SameLine();
  const float left = ImGui::GetCursorPosX();
  for (const WrappedRow& row : rows) {
    ImGui::SetCursorPosX(left);
    label(std::string(row.indent, ' '), colours::text, Font::code);
    draw_tokens(row.tokens);
  }
}

}  // namespace

void CostedSource::draw(WarpView& view, const WarpReplay& replay, const Texts& text_of, float below) {
  const LineCounters* const shown = line_to_show(view, replay, text_of);
  if (shown == nullptr) {
    ImGui::BeginChild("source", {0, -below});
    paragraph("All of this kernel's code is Thrust's own.");
    ImGui::EndChild();
    return;
  }
  const simulator::Step* const step = view.step_of(replay);
  const bool is_present = step != nullptr && shown == &replay.lines.at(step->line);
  const bool has_moved = file_ != shown->file || followed_line_ != shown->line;
  file_ = shown->file;
  followed_line_ = shown->line;
  if (const std::string_view text = text_of(file_).value_or(""); text != text_) {
    text_ = text;
    lines_ = tokenise(text_);
  }

  const FileCosts costs(replay, file_);
  const std::filesystem::path path = file_;
  label((path.parent_path().filename() / path.filename()).string() +
            (is_present || step == nullptr ? "" : "; this access is in Thrust's own code"),
        colours::faint);

  begin_filled_child("source", {0, -below}, colours::backdrop, ImGuiChildFlags_None,
                     ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.8F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  const LineCounters* hovered = nullptr;
  const float width = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize;
  // One character is kept spare, since each token's width is rounded up.
  const float room = width - margin_width() - width_of("999  ", Font::code);
  const auto columns = static_cast<std::size_t>(std::max(room / width_of(" ", Font::code), 1.0F));
  for (int number = 1; number <= std::ssize(lines_); ++number) {
    const std::vector<WrappedRow> rows = wrap(lines_[number - 1], columns);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end{ImGui::GetWindowPos().x + width,
                     corner.y + static_cast<float>(rows.size()) * ImGui::GetTextLineHeight()};
    if (is_present && number == shown->line)
      ImGui::GetWindowDrawList()->AddRectFilled(corner, end, colours::faded(colours::of_step(*step), 0.25F));
    if (const auto cost = costs.lines.find(number); cost != costs.lines.end()) {
      draw_margin(cost->second->counters, costs, corner);
      if (ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, end)) hovered = cost->second;
    }
    ImGui::SetCursorScreenPos({corner.x + margin_width(), corner.y});
    label(fmt::format("{:3} ", number), colours::faint, Font::code);
    if (number == shown->line) {
      mark(fmt::format("present line {}", number));
      const float top = corner.y - ImGui::GetWindowPos().y;
      if (has_moved && (top < em(2) || top > ImGui::GetWindowHeight() - em(3))) ImGui::SetScrollHereY();
    }
    draw_rows(rows);
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndChild();

  if (hovered == nullptr) return;
  hint(details_of(hovered->counters, costs.of_block.warp_instructions));
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
    go_to_next_step_on(static_cast<int>(hovered - replay.lines.data()), replay, view);
}

}  // namespace warpscope::ui
