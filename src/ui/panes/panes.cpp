#include "ui/panes/panes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/model/bounds_policy.hpp"
#include "ui/panes/pane_views.hpp"
#include "ui/warps/warps.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

std::vector<const Implementation*> implementations_on_offer(const Workspace& workspace) {
  std::vector<const Implementation*> implementations;
  for (const Implementation& implementation : workspace.workload().about().implementations)
    implementations.push_back(&implementation);
  implementations.insert(implementations.end(), workspace.added_implementations.begin(),
                         workspace.added_implementations.end());
  return implementations;
}

void draw_picker(Workspace& workspace, std::size_t index, float width) {
  const Implementation& current = *workspace.snapshot().panes[index].candidate.implementation;
  const std::string name = fmt::format("picker {}", index);
  ImGui::SetNextItemWidth(width);
  ImGui::PushFont(font(Font::bold), 0);
  ImGui::PushStyleColor(ImGuiCol_Text, workspace.colour(index));
  const bool open =
      ImGui::BeginCombo("##picker", current.name.c_str(),
                        ImGuiComboFlags_HeightLarge | (width < em(6.6F) ? ImGuiComboFlags_NoArrowButton : 0));
  ImGui::PopStyleColor();
  ImGui::PopFont();
  if (!open) {
    explain(name, current.technique + ". Choosing another implementation keeps the state");
    return;
  }
  if (!workspace.shows_pair()) workspace.chosen_pane = index;
  for (const Implementation* offered : implementations_on_offer(workspace)) {
    const Implementation& implementation = *offered;
    const std::string reason = refusal(implementation, *workspace.snapshot().problem, workspace.probe());
    ImGui::BeginDisabled(!reason.empty());
    if (ImGui::Selectable(implementation.name.c_str(), &implementation == &current) && &implementation != &current) {
      workspace.notice.reset();
      workspace.engine().post(
          [index, &implementation](Session& session) { session.set_pane(index, {&implementation}); });
    }
    explain(name + "/" + implementation.name, reason.empty() ? implementation.technique : "It " + reason);
    ImGui::SameLine(em(6));
    const char* const place = implementation.where == Where::device ? "GPU" : "CPU";
    label(fmt::format("{}   {}", is_simulated(implementation, workspace.probe()) ? "simulated" : place,
                      implementation.technique),
          colours::faint);
    ImGui::EndDisabled();
  }
  ImGui::EndCombo();
}

struct Badge {
  std::string text;
  Pixel colour;
  std::string tooltip;
};

Badge badge_of(const Snapshot& snapshot, std::size_t index) {
  const PaneStatus& pane = snapshot.panes[index];
  if (!pane.failure.empty()) return {"not running", colours::bad, pane.failure};
  if (pane.waiting) return {"compiling…", colours::faint, "A kernel is being compiled for these settings"};
  if (index == 0) return {"baseline", colours::faint, "The other panes are compared with this one"};
  if (snapshot.pace.mode == Pace::Mode::equal_time) {
    const std::int64_t lead = pane.step - snapshot.panes.front().step;
    return {fmt::format("{} {}", format_count(std::abs(lead)), lead < 0 ? "behind" : "ahead"), colours::text,
            "Steps ahead of the first pane, or behind it. Panes are compared only in lockstep"};
  }
  if (!pane.difference) return {"not compared", colours::faint, "Panes are compared when they have the same step"};
  if (const std::int64_t strays = pane.difference->strays; pane.difference->count == 0 && strays > 0) {
    return {fmt::format("✓ but for {}", format_count(strays)), colours::warning,
            "So many elements differ, which is few enough for this workload to call them strays"};
  }
  if (pane.difference->count == 0) return {"✓ same", colours::good, "Every element agrees with the first pane's"};
  return {format_count(pane.difference->count) + (pane.difference->count == 1 ? " differs" : " differ"), colours::bad,
          describe(*pane.difference)};
}

void draw_header(Workspace& workspace, std::size_t index) {
  const Badge badge = badge_of(workspace.snapshot(), index);
  const float room =
      ImGui::GetContentRegionAvail().x - width_of(badge.text, Font::bold) - ImGui::GetStyle().ItemSpacing.x;
  ImGui::BeginDisabled(workspace.racing());
  draw_picker(workspace, index, std::clamp(room, em(3), em(6.6F)));
  ImGui::EndDisabled();
  align_right(width_of(badge.text, Font::bold));
  label(badge.text, badge.colour, Font::bold);
  explain(fmt::format("standing {}", index), badge.tooltip);
}

void draw_time(const Workspace& workspace, std::size_t index) {
  const PaneStatus& pane = workspace.snapshot().panes[index];
  const Workload::Description& about = workspace.workload().about();
  if (pane.simulated) {
    label("simulated", colours::warning);
    explain(fmt::format("simulated {}", index),
            fmt::format("Its kernels run in the simulator, because {}. That counts what they do, and gives no time",
                        workspace.probe().problem));
    return;
  }
  if (!pane.seconds_per_step) {
    label("not timed yet", colours::faint);
    return;
  }
  const std::string time = format_duration(*pane.seconds_per_step);
  const std::string rate = format_prefixed(
      bounds_policy(*workspace.snapshot().problem).rated_items(*workspace.snapshot().problem) / *pane.seconds_per_step);
  // The longest wording that fits.
  const auto fits = [](const std::string& text) {
    return width_of(text) + em(0.8F) <= ImGui::GetContentRegionAvail().x;
  };
  std::string left = fmt::format("{} a {}", time, about.step_name);
  std::string right =
      fmt::format("{} {}", rate, bounds_policy(*workspace.snapshot().problem).rate_unit(workspace.workload()));
  if (!fits(left + right)) left = time;
  if (!fits(left + right)) right = rate + "/s";

  const bool on_gpu = pane.candidate.implementation->where == Where::device;
  const std::string method =
      fmt::format("The median of the latest measurements, by {}. Drawing and comparing are left out",
                  on_gpu ? "CUDA events" : "the clock");
  label(left);
  explain(fmt::format("time {}", index), fmt::format("The time of one {}. {}", about.step_name, method));
  align_right(width_of(right));
  label(right);
  explain(
      fmt::format("rate {}", index),
      fmt::format("In {}. {}", bounds_policy(*workspace.snapshot().problem).rate_unit(workspace.workload()), method));
}

bool runs_general_form(const PaneStatus& pane) { return !pane.general_form.empty(); }

// What stands under the pictures. Every pane has room for all of it, since the pictures share one size.
struct Footer {
  bool lanes;
  bool counts;
  bool form;

  Footer(const Workspace& workspace, bool has_room_for_counts)
      : lanes(workspace.warps.open),
        counts((lanes || workspace.any_simulated()) && has_room_for_counts),
        form(std::ranges::any_of(workspace.snapshot().panes, runs_general_form)) {}

  [[nodiscard]] float height() const {
    return (lanes ? lane_strip_height() : 0) + (counts ? counts_table_height() : 0) +
           (form ? 2.0F : 1.0F) * ImGui::GetTextLineHeightWithSpacing();
  }
};

void draw_footer(const Workspace& workspace, std::size_t index, const Footer& footer) {
  if (footer.lanes) draw_lane_strip(workspace, index);
  if (footer.counts) draw_counts_table(workspace, index);
  draw_time(workspace, index);
  const PaneStatus& pane = workspace.snapshot().panes[index];
  if (!runs_general_form(pane)) return;
  label("general form", colours::warning);
  explain(fmt::format("form {}", index),
          fmt::format("The teaching kernel does not take {}, so the pane runs a general form of it. Source has both",
                      pane.general_form));
}

void begin_pane(ImVec2 size) {
  const float pad = std::round(em(0.3F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {pad, pad});
  begin_panel("pane", size, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
}

ImVec2 room_above(const Footer& footer) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  return {std::max(std::floor(room.x), 1.0F), std::max(std::floor(room.y - footer.height()), 1.0F)};
}

void draw_pane(Workspace& workspace, std::size_t index, ImVec2 size, const Footer& footer) {
  ImGui::PushID(static_cast<int>(index));
  begin_pane(size);
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) workspace.chosen_pane = index;
  draw_header(workspace, index);
  draw_single(workspace, index, room_above(footer));
  draw_footer(workspace, index, footer);
  ImGui::EndChild();

  if (index == workspace.chosen_pane && workspace.snapshot().panes.size() > 1) outline_panel(workspace.colour(index));
  ImGui::PopID();
}

void draw_two_in_one(Workspace& workspace) {
  const std::array<std::size_t, 2> pair{0, workspace.other_pane()};
  const Footer footer(workspace, workspace.warps.open);
  const auto in_halves = [&](const char* id, const auto& draw) {
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(1), 0});
    if (ImGui::BeginTable(id, 2)) {
      for (const std::size_t index : pair) {
        ImGui::TableNextColumn();
        ImGui::PushID(static_cast<int>(index));
        draw(workspace, index);
        ImGui::PopID();
      }
      ImGui::EndTable();
    }
    ImGui::PopStyleVar();
  };
  begin_pane(ImGui::GetContentRegionAvail());
  in_halves("headers", draw_header);
  draw_pair(workspace, room_above(footer));
  in_halves("footers", [&](const Workspace& shown, std::size_t index) { draw_footer(shown, index, footer); });
  ImGui::EndChild();
}

// Panes stand side by side, or four in a square, while they are wide enough. Narrower ones stand one above another if
// that leaves their pictures more room.
std::size_t columns_for(std::size_t count, ImVec2 room, const Footer& footer) {
  const auto panes = static_cast<float>(count);
  // With the lanes or the counts under them, panes are tall, and so stay side by side for longer.
  const bool narrow = room.x / panes < em(footer.counts ? 7 : 11);
  if (count == 4) return narrow || !footer.counts ? 2 : 4;
  const float stacked_height = room.y / panes - ImGui::GetFrameHeightWithSpacing() - footer.height();
  return narrow && stacked_height > room.x / panes ? 1 : count;
}

}  // namespace

void draw_panes(Workspace& workspace) {
  workspace.hovered = std::exchange(workspace.cursor, std::nullopt);
  const std::size_t count = workspace.snapshot().panes.size();
  if (count == 0) return;
  if (workspace.shows_pair()) {
    draw_two_in_one(workspace);
    return;
  }
  // One pixel all round is for the chosen pane's outline.
  const ImVec2 room{ImGui::GetContentRegionAvail().x - 2, ImGui::GetContentRegionAvail().y - 2};
  Footer footer(workspace, workspace.warps.open || room.x / static_cast<float>(count) >= em(9));
  const std::size_t columns = columns_for(count, room, footer);
  const std::size_t rows = count / columns;
  const float gap = std::round(em(0.35F));
  const auto share = [gap](float length, std::size_t parts) {
    return std::max(std::floor((length + gap) / static_cast<float>(parts) - gap), 1.0F);
  };
  const ImVec2 size{share(room.x, columns), share(room.y, rows)};
  if (size.y - footer.height() < em(7)) footer.counts = false;  // they would leave no room for the picture
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t row = index / columns;
    ImGui::SetCursorPos(
        {1 + static_cast<float>(index % columns) * (size.x + gap), 1 + static_cast<float>(row) * (size.y + gap)});
    draw_pane(workspace, index, size, footer);
  }
}

}  // namespace warpscope::ui
