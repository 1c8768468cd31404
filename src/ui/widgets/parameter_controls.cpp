#include "ui/widgets/parameter_controls.hpp"

#include <imgui_stdlib.h>

#include "ui/widgets/gui.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

// A whole number with a wider range gets a text field, or a logarithmic slider if it is live.
constexpr std::int64_t widest_slider = 1000;

std::string with_unit(const std::string& text, const Parameter& parameter) {
  return parameter.unit.empty() ? text : text + " " + parameter.unit;
}

// The units of whole numbers are plain plurals, such as "generations".
std::string whole_number_format(const Parameter& parameter, std::int64_t value) {
  std::string format = with_unit("%lld", parameter);
  if (value == 1 && format.ends_with('s')) format.pop_back();
  return format;
}

// Draws the rows of an open drop-down list, and ends the list. Each row is "value" or "value\tname". Returns the value
// that was clicked.
std::optional<std::string> pick(const Parameter& parameter, const std::vector<std::string>& rows,
                                const Value& current) {
  std::optional<std::string> picked;
  for (const std::string& row : rows) {
    const auto tab = row.find('\t');
    const std::string value = row.substr(0, tab);
    if (ImGui::Selectable(with_unit(value, parameter).c_str(), value == to_text(current))) picked = value;
    mark(parameter.name + "/" + value);
    if (tab == std::string::npos) continue;
    ImGui::SameLine(em(7.5F));
    label(row.substr(tab + 1), colours::faint);
  }
  ImGui::EndCombo();
  return picked;
}

std::optional<std::string> drop_down(const Parameter& parameter, const Value& value) {
  if (ImGui::BeginCombo("##value", with_unit(to_text(value), parameter).c_str(), ImGuiComboFlags_HeightLarge)) {
    return pick(parameter, parameter.choices, value);
  }
  explain(parameter.name, parameter.help);
  return std::nullopt;
}

}  // namespace

std::optional<std::string> ParameterControls::draw(const Parameter& parameter, const Value& value, bool eager) {
  const bool slides = std::holds_alternative<double>(value) ||
                      (std::holds_alternative<std::int64_t>(value) &&
                       (parameter.max <= parameter.min + widest_slider || parameter.role == Parameter::Role::live));
  ImGui::PushID(parameter.name.c_str());
  row_label(parameter.label);
  std::optional<std::string> result;
  if (!parameter.choices.empty()) {
    result = drop_down(parameter, value);
  } else {
    result = slides ? slider(parameter, value, eager) : text_field(parameter, value);
  }
  ImGui::PopID();
  return result;
}

std::optional<std::string> ParameterControls::slider(const Parameter& parameter, const Value& value, bool eager) {
  const ImGuiID id = ImGui::GetID("##value");
  Value& draft = drafts_.try_emplace(id, value).first->second;
  bool moved = false;
  if (auto* real = std::get_if<double>(&draft)) {
    const auto min = static_cast<double>(parameter.min);
    const auto max = static_cast<double>(parameter.max);
    moved = ui::slider("##value", *real, min, max, with_unit("%.3g", parameter).c_str(),
                       min >= 0 && max > 100 ? ImGuiSliderFlags_Logarithmic : ImGuiSliderFlags_None);
  } else {
    moved = ui::slider("##value", std::get<std::int64_t>(draft), parameter.min, parameter.max,
                       whole_number_format(parameter, std::get<std::int64_t>(draft)).c_str(),
                       ImGuiSliderFlags_AlwaysClamp |
                           (parameter.max > parameter.min + widest_slider ? ImGuiSliderFlags_Logarithmic : 0));
  }
  std::optional<std::string> result;
  if (eager ? moved : ImGui::IsItemDeactivatedAfterEdit()) result = to_text(draft);
  if (!ImGui::IsItemActive()) drafts_.erase(id);
  explain(parameter.name, parameter.help + ". Ctrl+click to type a value");
  return result;
}

std::optional<std::string> ParameterControls::text_field(const Parameter& parameter, const Value& value) {
  const bool suggests = !parameter.suggestions.empty();
  const float gap = em(0.12F);
  if (suggests) ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - gap);

  const ImGuiID id = ImGui::GetID("##value");
  auto& draft = std::get<std::string>(drafts_.try_emplace(id, to_text(value)).first->second);
  ImGui::InputText("##value", &draft, ImGuiInputTextFlags_AutoSelectAll);
  std::optional<std::string> result;
  if (ImGui::IsItemDeactivatedAfterEdit() && draft != to_text(value)) result = draft;
  if (!ImGui::IsItemActive()) drafts_.erase(id);
  explain(parameter.name,
          parameter.help + (parameter.unit.empty() ? "" : ", in " + parameter.unit) + ". Enter applies it");
  if (!suggests) return result;

  ImGui::SameLine(0, gap);
  if (ImGui::BeginCombo("##suggestions", nullptr, ImGuiComboFlags_NoPreview | ImGuiComboFlags_HeightLarge)) {
    return pick(parameter, parameter.suggestions, value);
  }
  explain(parameter.name + " suggestions", "Some values to try");
  return result;
}

}  // namespace warpscope::ui
