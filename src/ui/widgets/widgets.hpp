#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/widgets/theme.hpp"

// Text and controls in the window's style, as thin wrappers around Dear ImGui. Each call draws at ImGui's cursor, and a
// control returns what the user did with it in this frame. Widths are in window coordinates; em() gives them from font
// heights.
//
// Every control has a tooltip and a landmark, the name by which a test finds it (see gui.hpp). After a plain ImGui
// control, call explain() to give it both. For example, in WorkloadUi::draw_setup():
//
//   row_label("Dots");
//   if (const auto picked = segmented("dots", {{"On", "Draw the samples"}, {"Off", "Hide them"}}, dots_))
//     dots_ = *picked;
//   if (button("Fit", "Show everything")) workspace.fit();
namespace warpscope::ui {

inline glm::dvec2 to_glm(ImVec2 point) { return {point.x, point.y}; }
inline ImVec2 to_imgui(glm::dvec2 point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

// label() draws text on one line, paragraph() wraps it to the panel, and heading() starts a section in bold. None
// treats the text as a format string or an ImGui label, so a name from a user's file may safely contain % or ##.
void label(std::string_view text, Pixel colour = colours::text, Font face = Font::text);
void paragraph(std::string_view text, Pixel colour = colours::faint);
void heading(std::string_view text);
float width_of(std::string_view text, Font face = Font::text);

// Places the next item, which is `width` wide, at the right edge of the last item's line.
void align_right(float width);

// Gives the last ImGui item a tooltip, and records it as the landmark `name`.
void explain(const std::string& name, std::string_view tooltip);

// Whether the left button has come up on the last item, close to where it went down.
bool was_clicked();

// Starts a row of the Setup panel with a label. The next item fills the rest of the row.
void row_label(std::string_view text);

// One button of a segmented control.
struct Option {
  std::string name;
  std::string tooltip;
};

// A button that is highlighted if `lit` is true. Returns whether it was clicked. Call explain() after it.
bool lit_button(const std::string& name, bool lit, float width);

// A segmented control: buttons that share the rest of the line, with the one at index `current` highlighted. Returns
// the index of the one that was clicked. Each button's landmark is "id/name".
std::optional<std::size_t> segmented(const std::string& id, std::initializer_list<Option> options, std::size_t current);

// A drop-down list that shows texts[current], or "choose…" if `current` is out of range. Returns the index of the text
// that was clicked. The texts may come from a user's file. The list's landmark is `id`, and each row's is "id/text".
std::optional<std::size_t> choose(const std::string& id, const std::vector<std::string>& texts, std::size_t current,
                                  std::string_view tooltip);
// A selectable row of a list, with the landmark `id`. Returns whether it was clicked. All rows have the same ImGui id,
// so put ImGui::PushID() and PopID() around each.
bool text_row(const std::string& id, std::string_view text, bool selected, Pixel colour = colours::text);

// In these two, `name` is both the label and the landmark, and the result says whether the control was clicked. A
// `width` of 0 fits the button to its label.
bool button(const std::string& name, std::string_view tooltip, float width = 0);
bool checkbox(const std::string& name, bool& on, std::string_view tooltip);

// A progress bar with its activity on it, and a Cancel button, which has the tooltip. Returns whether that was clicked.
bool progress_row(double share, const std::string& activity, std::string_view tooltip);

struct ColouredText {
  std::string text;
  Pixel colour = colours::text;
};

// Draws the colour key of a chart: each text after a dot of its colour, wrapped to the panel's width.
void draw_colour_key(const std::vector<ColouredText>& entries);

// Shows a tooltip at the mouse in this frame, whatever is hovered. It is for things that are no ImGui item, such as a
// point in a plot.
void hint(std::string_view text);

enum class Icon { reset, play, pause, step, previous, next };
// A button that shows only an icon. `name` is its landmark.
bool icon_button(const std::string& name, Icon icon, std::string_view tooltip);

// A draggable bar between two panels, which is upright if it is taller than wide. Returns how far it was dragged to the
// right or down in this frame.
float splitter(const char* id, ImVec2 size);

// Begins a rounded, padded panel. Call ImGui::EndChild() to end it.
void begin_panel(const char* id, ImVec2 size, ImGuiWindowFlags flags = ImGuiWindowFlags_None);
// The same with any colour, and with padding only if `child_flags` asks for it.
void begin_filled_child(const char* id, ImVec2 size, Pixel colour, ImGuiChildFlags child_flags, ImGuiWindowFlags flags);
// Draws a line round the panel that has just ended.
void outline_panel(Pixel colour);

}  // namespace warpscope::ui
