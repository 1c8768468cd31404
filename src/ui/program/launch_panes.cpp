#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/text.hpp"
#include "inspect/names.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/warps/warps.hpp"
#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

void draw_picture_choices(ProgramWorkspace& workspace) {
  program::PictureChoices& pictures = workspace.pictures;
  const float room = ImGui::GetContentRegionAvail().x;
  const auto group = [&](const char* id, float ems, const auto& draw) {
    ImGui::BeginChild(id, {std::min(em(ems), room * ems / 36), ImGui::GetFrameHeight()}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoBackground);
    draw();
    ImGui::EndChild();
  };
  group("moment", 8, [&] {
    const auto moment = segmented(
        "moment",
        {{"Before", "Each array as its launch found it (B)"}, {"After", "Each array as its launch left it (B)"}},
        pictures.shows_after ? 1 : 0);
    if (moment) pictures.shows_after = *moment == 1;
  });
  ImGui::SameLine(0, em(0.8F));
  group("colouring", 19, [&] {
    const auto colouring = segmented("colouring",
                                     {{"Value", "Colour each element by its value"},
                                      {"Block", "By the block of the launch that wrote it"},
                                      {"Reads", "By how often the launch reads it"},
                                      {"Unwritten", "Red where nothing has ever been written"},
                                      {"Diff", "Red where it differs from the first pane (D)"}},
                                     static_cast<std::size_t>(pictures.colouring));
    if (colouring) pictures.colouring = static_cast<program::Colouring>(*colouring);
  });
  align_right(std::min(em(7), room * 7 / 36));
  group("count", 7, [&] {
    const auto count =
        segmented("panes", {{"1", "One pane"}, {"2", "Two panes"}, {"3", "Three panes"}, {"4", "Four panes"}},
                  workspace.panes.size() - 1);
    if (count) workspace.set_pane_count(*count + 1);
  });
}

// The list has the first launches of each run. A click among the calls gives any other.
void draw_launch_list(ProgramWorkspace& workspace, std::size_t index) {
  constexpr std::int64_t most_listed_launches = 32;
  LaunchPane& pane = *workspace.panes[index];
  std::vector<std::string> texts{pane.title()};
  std::vector<program::PaneChoice> choices{pane.choice};
  const auto list = [&](std::size_t program, const OpenProgram::Recorded& recording, bool is_last_run) {
    for (std::int64_t launch = 0;
         recording && launch < std::min(std::ssize(recording->report.launches), most_listed_launches); ++launch) {
      if (recording == pane.recording() && launch == pane.launch_number()) continue;
      const inspect::Launch& each = recording->report.launches[launch];
      choices.push_back({program, is_last_run, program::name_of_launch(recording->report, launch)});
      texts.push_back(fmt::format("{}, {}:{}{}", inspect::short_kernel_name(each.kernel),
                                  workspace.programs[program]->title(), each.place.line,
                                  is_last_run ? ", last run" : ""));
    }
  };
  for (std::size_t program = 0; program < workspace.programs.size(); ++program) {
    list(program, workspace.programs[program]->shown(), false);
    list(program, workspace.programs[program]->last(), true);
  }
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  ImGui::PushStyleColor(ImGuiCol_Text, pane_colour(index));
  const auto chosen = choose(fmt::format("launch {}", index), texts, 0,
                             "A launch of " + workspace.programs[pane.choice.program]->title() +
                                 ". The list has those of the other programs, and of the run before");
  ImGui::PopStyleColor();
  if (chosen) pane.choice = choices[*chosen];
}

void draw_layout_editor(ProgramWorkspace& workspace, const program::Array& array) {
  if (!ImGui::BeginPopup("layout")) return;
  program::ArrayChoice& choice = workspace.pictures.arrays[array.name];
  const program::ArrayLayout layout = choice.layout_for(array);
  const auto field = [](const char* name) {
    row_label(name);
    ImGui::SetNextItemWidth(em(9));
  };
  field("Name");
  ImGui::InputTextWithHint("##name", array.name.c_str(), &choice.name);
  explain("array name", "What to call it here. The program does not change");

  std::vector<std::string> types;
  types.reserve(program::element_types.size());
  for (const program::NamedType& each : program::element_types) types.emplace_back(each.name);
  field("Type");
  if (const auto type =
          choose("array type", types, std::ranges::find(types, program::name_of(layout.type)) - types.begin(),
                 "How to read its bytes"))
    choice.type = program::element_types.at(*type).type;

  std::string width = std::to_string(layout.width);
  field("Width");
  if (ImGui::InputText(
          "##width", &width,
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CharsDecimal | ImGuiInputTextFlags_AutoSelectAll))
    choice.width = std::max<std::int64_t>(parse_integer(width).value_or(0), 0);
  explain("array width", "The elements in a row. It acts on Enter");
  if (button("As inferred", "Go back to what the source, the pitch and the accesses tell")) choice = {};
  ImGui::EndPopup();
}

void draw_array_list(ProgramWorkspace& workspace, std::size_t index) {
  LaunchPane& pane = *workspace.panes[index];
  const program::Recording& recording = *pane.recording();
  const std::vector<simulator::ArrayState>& states = recording.capture_of(pane.launch_number())->after;
  std::vector<std::string> texts;
  texts.reserve(states.size());
  for (const simulator::ArrayState& state : states)
    texts.push_back(one_line(workspace.name_of(recording.arrays[state.array])));
  const std::size_t current =
      std::ranges::find(states, pane.array()->number, &simulator::ArrayState::array) - states.begin();

  const std::string shape =
      pane.values.value() ? pane.values.value()->layout.summary() : pane.array()->layout.summary();
  const float room = ImGui::GetContentRegionAvail().x - em(0.15F);
  const bool has_room = width_of(shape) + width_of(texts[current]) + em(3.6F) < room;
  const std::string shown = has_room ? shape : shape.substr(shape.rfind(' ') + 1);  // the type alone
  const float button_width = width_of(shown) + 2 * ImGui::GetStyle().FramePadding.x;
  ImGui::SetNextItemWidth(room - button_width);
  if (const auto chosen = choose(fmt::format("array {}", index), texts, current,
                                 "The array to show. At first it is the launch's result"))
    pane.choice.array = recording.arrays[states[*chosen].array].name;
  ImGui::SameLine(0, em(0.15F));
  if (ImGui::Button((shown + "###shape").c_str())) ImGui::OpenPopup("layout");
  explain(fmt::format("shape {}", index), shape + ". Click to change its name, type or width");
  draw_layout_editor(workspace, *pane.array());
}

ColouredText agreement_of(const LaunchPane& pane, std::size_t index, std::size_t panes) {
  const std::shared_ptr<const program::ArrayDifference>& difference = pane.difference.value();
  if (index == 0) return {panes > 1 ? "baseline" : "", colours::faint};
  if (!difference) return {};
  if (!difference->is_comparable) return {"another size", colours::faint};
  if (difference->different_count > 0)
    return {format_count(difference->different_count) + (difference->different_count == 1 ? " differs" : " differ"),
            colours::bad};
  return {difference->close_count > 0 ? "✓ close" : "✓ same", colours::good};
}

// A thread may do any share of the work, so only the counts of whole launches can be compared.
CountsOfItems counts_of_launch(const inspect::Launch& launch) {
  const auto simulated = static_cast<double>(std::max<std::int64_t>(launch.simulated_blocks, 1));
  return counts_for("launch", launch.counters, static_cast<double>(launch.grid.count()) / simulated);
}

void draw_pane_footer(const ProgramWorkspace& workspace, std::size_t index) {
  const LaunchPane& pane = *workspace.panes[index];
  const inspect::Launch& launch = *pane.launch();
  if (workspace.side == ProgramWorkspace::Side::warps) {
    draw_lanes(workspace.warps, pane.replay.value().get(),
               pane.replay.error().empty() ? "Replaying…" : pane.replay.error(), index);
  }
  draw_counts(counts_of_launch(launch), launch.simulated_blocks < launch.grid.count(), "For the whole launch", index);
  label(launch.milliseconds ? format_duration(*launch.milliseconds / 1e3) : "simulated",
        launch.milliseconds ? colours::text : colours::warning);
  explain(
      fmt::format("time {}", index),
      fmt::format("A grid of {} blocks, each of {} threads. {}", extent_text(launch.grid), extent_text(launch.block),
                  launch.milliseconds ? "The time is one sample. Race for a careful one"
                                      : "The simulator counts, and never gives a time"));
  const auto [text, colour] = agreement_of(pane, index, workspace.panes.size());
  align_right(width_of(text));
  label(text, colour);
  explain(
      fmt::format("agreement {}", index),
      "This array against the first pane's, element by element. Real numbers are close if rounding explains the gap");
}

void draw_missing_arrays(OpenProgram& program, const LaunchPane& pane) {
  if (pane.recording()->capture_of(pane.launch_number()) != nullptr) {
    paragraph("It has no arrays.");
    return;
  }
  paragraph("This launch's arrays were not kept. A run keeps up to 1,000 launches, and 1 GiB of arrays.");
  if (pane.choice.is_last_run || !button("Keep them from here", "Run again, and keep the launches from this one on"))
    return;
  program.options.first_captured_launch = pane.launch_number();
  program.run();
}

void draw_launch_pane(ProgramWorkspace& workspace, std::size_t index) {
  const LaunchPane& pane = *workspace.panes[index];
  draw_launch_list(workspace, index);
  if (pane.launch() == nullptr) {
    paragraph(pane.recording() ? "This run has no such launch." : "It shows here once its program has run.");
    return;
  }
  const float lanes = workspace.side == ProgramWorkspace::Side::warps ? lane_strip_height() : 0;
  const float footer = lanes + counts_table_height() + ImGui::GetTextLineHeightWithSpacing();
  if (pane.array() != nullptr) draw_array_list(workspace, index);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size{std::max(room.x, 1.0F), std::max(std::floor(room.y - footer), em(2))};
  if (pane.array() != nullptr) {
    draw_array_view(workspace, index, size);
  } else {
    ImGui::BeginChild("missing", size);
    draw_missing_arrays(*workspace.programs[pane.choice.program], pane);
    ImGui::EndChild();
  }
  draw_pane_footer(workspace, index);
}

std::string why_no_panes(const OpenProgram& program) {
  if (program.is_running()) return "The launches show here once the program has run.";
  if (!program.shown()) return "Nothing has run yet.";
  return program.shown()->report.launch_count == 0 ? "No kernel ran. The calls below show what the program did."
                                                   : "No launch's arrays were kept: they are over 1 GiB, or the run "
                                                     "ended first. Click a launch among the calls for its counts.";
}

}  // namespace

std::string extent_text(const simulator::Extent& extent) {
  if (extent.z != 1) return fmt::format("{}×{}×{}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{}×{}", extent.x, extent.y) : std::to_string(extent.x);
}

void draw_launch_panes(ProgramWorkspace& workspace) {
  if (workspace.panes.empty()) {
    begin_panel("no panes", {0, 0});
    paragraph(why_no_panes(workspace.program()));
    ImGui::EndChild();
    return;
  }
  draw_picture_choices(workspace);
  const float gap = std::round(em(0.35F));
  const auto count = static_cast<float>(workspace.panes.size());
  const ImVec2 room = ImGui::GetContentRegionAvail();
  for (std::size_t index = 0; index < workspace.panes.size(); ++index) {
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(index));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {gap, gap});
    begin_panel("pane", {std::max(std::floor((room.x - gap * (count - 1)) / count), 1.0F), std::max(room.y, 1.0F)},
                ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) workspace.chosen_pane = index;
    draw_launch_pane(workspace, index);
    ImGui::EndChild();
    if (index == workspace.chosen_pane && workspace.panes.size() > 1) outline_panel(pane_colour(index));
    ImGui::PopID();
  }
}

}  // namespace warpscope::ui
