#include "ui/widgets/slider.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "ui/widgets/theme.hpp"

namespace warpscope::ui {
namespace {

template <class T>
constexpr ImGuiDataType data_type() {
  if (std::is_integral_v<T>) return sizeof(T) == 4 ? ImGuiDataType_S32 : ImGuiDataType_S64;
  return sizeof(T) == 4 ? ImGuiDataType_Float : ImGuiDataType_Double;
}

// How far along its range a value is, from 0 to 1. A logarithmic range from 0 starts at the least that the slider
// tells from 0.
double share_of_range(double value, double least, double most, double smallest, bool logarithmic) {
  const auto place = [&](double each) { return logarithmic ? std::log(std::max(each, smallest)) : each; };
  return most > least ? std::clamp((place(value) - place(least)) / (place(most) - place(least)), 0.0, 1.0) : 0;
}

void draw_handle(double share) {
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max = ImGui::GetItemRectMax();
  const float left = min.x + em(0.35F);
  const float x = left + static_cast<float>(share) * (max.x - em(0.35F) - left);
  const ImU32 colour = ImGui::GetColorU32(colours::accent);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({left, max.y - em(0.14F)}, {x, max.y - em(0.03F)}, ImGui::GetColorU32(colours::accent, 0.5F));
  draw.AddTriangleFilled({x, max.y - em(0.3F)}, {x + em(0.28F), max.y}, {x - em(0.28F), max.y}, colour);
}

}  // namespace

template <class T>
bool slider(const char* id, T& value, std::type_identity_t<T> least, std::type_identity_t<T> most, const char* format,
            ImGuiSliderFlags flags) {
  // Only one control takes text at a time.
  static ImGuiID typed_in = 0;
  static T typed{};
  const ImGuiID own = ImGui::GetID(id);
  if (typed_in == own && ImGui::GetCurrentContext()->ActiveIdPreviousFrame != own) typed_in = 0;

  T shown = typed_in == own ? typed : value;
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0U);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0U);
  ImGui::SliderScalar(id, data_type<T>(), &shown, &least, &most, format, flags);
  ImGui::PopStyleColor(2);
  if (ImGui::TempInputIsActive(own)) {
    typed_in = own;
    typed = shown;
    return false;
  }
  if (typed_in == own) typed_in = 0;
  constexpr double above_zero = std::is_integral_v<T> ? 0.1 : 0.001;
  const double smallest = least > 0 ? static_cast<double>(least) : above_zero;
  draw_handle(share_of_range(static_cast<double>(shown), static_cast<double>(least), static_cast<double>(most),
                             smallest, (flags & ImGuiSliderFlags_Logarithmic) != 0));
  return std::exchange(value, shown) != shown;
}

template bool slider<int>(const char*, int&, int, int, const char*, ImGuiSliderFlags);
template bool slider<std::int64_t>(const char*, std::int64_t&, std::int64_t, std::int64_t, const char*,
                                   ImGuiSliderFlags);
template bool slider<float>(const char*, float&, float, float, const char*, ImGuiSliderFlags);
template bool slider<double>(const char*, double&, double, double, const char*, ImGuiSliderFlags);

}  // namespace warpscope::ui
