#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/widgets/theme.hpp"

namespace warpscope::ui {

inline glm::dvec2 to_glm(ImVec2 point) { return {point.x, point.y}; }
inline ImVec2 to_imgui(glm::dvec2 point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

// Text is never a format string or an ImGui label here, so a name from a user's file stays text.
void label(std::string_view text, Pixel colour = colours::text, Font face = Font::text);
void paragraph(std::string_view text, Pixel colour = colours::faint);
void heading(std::string_view text);
float width_of(std::string_view text, Font face = Font::text);

// Moves to where `width` ends at the right edge, on the same line.
void align_right(float width);

// Gives the last item its tooltip, and a landmark. Every control has one.
void explain(const std::string& name, std::string_view tooltip);

// Starts a row of the Setup panel. The next item fills the rest of it.
void row_label(std::string_view text);

struct Option {
  std::string name;
  std::string tooltip;
};

bool lit_button(const std::string& name, bool lit, float width);

// Buttons side by side, of which one is lit. Returns the one that was clicked.
std::optional<std::size_t> segmented(const std::string& id, std::initializer_list<Option> options, std::size_t current);

// A drop-down list of texts, which may be a user's. Returns the one that was clicked.
std::optional<std::size_t> choose(const std::string& id, const std::vector<std::string>& texts, std::size_t current,
                                  std::string_view tooltip);
// A row of a list. It is true when clicked.
bool text_row(const std::string& id, std::string_view text, bool selected, Pixel colour = colours::text);

// These two have their label as their landmark.
bool button(const std::string& name, std::string_view tooltip, float width = 0);
bool checkbox(const std::string& name, bool& on, std::string_view tooltip);

struct ColouredText {
  std::string text;
  Pixel colour = colours::text;
};

// Names behind dots of their colours, wrapped to the panel.
void draw_key(const std::vector<ColouredText>& entries);

// A tooltip, here and now.
void hint(std::string_view text);

enum class Icon { reset, play, pause, step };
bool icon_button(const std::string& name, Icon icon, std::string_view tooltip);

// A bar between two panels. Returns how far it was dragged in this frame.
float splitter(const char* id, ImVec2 size);

// A rounded, padded panel. Call ImGui::EndChild() after it.
void begin_panel(const char* id, ImVec2 size, ImGuiWindowFlags flags = ImGuiWindowFlags_None);

}  // namespace warpscope::ui
