#pragma once

#include <imgui.h>

#include <array>

#include "core/colour.hpp"
#include "core/files/embedded.hpp"

namespace warpscope::ui {

namespace colours {

constexpr Pixel rgb(std::uint32_t hex) { return to_pixel(hex_colour(hex)); }

constexpr Pixel faded(Pixel colour, float opacity) {
  return (colour & 0xffffff) | static_cast<Pixel>(255 * opacity) << 24;
}

constexpr Pixel backdrop = rgb(0x0d1019);
constexpr Pixel panel = rgb(0x161a26);
constexpr Pixel field = rgb(0x232939);
constexpr Pixel hovered = rgb(0x313a51);
constexpr Pixel pressed = rgb(0x3d4865);
constexpr Pixel text = rgb(0xe3e7f0);
constexpr Pixel faint = rgb(0x939cb2);
constexpr Pixel accent = rgb(0x3ec9b8);
constexpr Pixel selected = rgb(0x1f5f62);
constexpr Pixel good = rgb(0x7fdc8e);
constexpr Pixel warning = rgb(0xf2c069);
constexpr Pixel bad = rgb(0xff7a85);
constexpr Pixel error_ground = rgb(0x53222b);
constexpr Pixel comment = rgb(0x7fae9c);
constexpr Pixel keyword = rgb(0xc792f5);
constexpr Pixel literal = rgb(0xf2b98a);
constexpr Pixel cuda = rgb(0x62c4ff);

// One for each pane, in its header, its bar and its curve.
constexpr std::array panes{rgb(0x62a8ff), rgb(0xf2b053), rgb(0xc792f5), rgb(0x3ec9b8)};
// For the implementations that no pane shows.
constexpr std::array others{rgb(0x9aa3b8), rgb(0xe58fb0), rgb(0xb5d36b), rgb(0xe8e08a),
                            rgb(0xe9805f), rgb(0x8585f0), rgb(0xa9e4f2), rgb(0x4fa86a)};

}  // namespace colours

enum class Font { text, bold, code };

void load_fonts();
ImFont* font(Font which);

// `scale` is the display's, 1 at 96 dpi.
void apply_theme(float scale);

// Lengths are in font heights, so that the layout follows the display's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

// The files that load_fonts() reads.
EmbeddedFiles embedded_fonts();

}  // namespace warpscope::ui
