#include "workloads/stack/model/operation_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace warpscope::stack {
namespace {

struct Form {
  std::string_view name;
  std::string_view takes;  // describes the operation's number, for messages; empty if it takes none
  bool (*allows)(double) = nullptr;
};

// In the order of Operation::Kind.
constexpr std::array<Form, 12> forms{{
    {"sort"},
    {"rank", "a whole number from 0, as in rank:2",
     [](double place) { return place >= 0 && place == std::floor(place); }},
    {"median"},
    {"mean"},
    {"percentile", "a number from 0 to 100, as in percentile:90", [](double part) { return part >= 0 && part <= 100; }},
    {"trimmed", "a fraction from 0 to below 0.5, as in trimmed:0.2", [](double cut) { return cut >= 0 && cut < 0.5; }},
    {"clipped", "a number of sigmas above 0, as in clipped:2.5", [](double sigmas) { return sigmas > 0; }},
    {"robust", "a number of sigmas above 0, as in robust:3", [](double sigmas) { return sigmas > 0; }},
    {"min"},
    {"max"},
    {"sum"},
    {"std"},
}};

}  // namespace

Operation parse_operation(std::string_view text) {
  const auto refusal = [&](std::string_view advice) {
    return BadInput(fmt::format("op cannot be {}: {}", quote(text), advice));
  };
  const std::size_t colon = text.find(':');
  const auto* const form = std::ranges::find(forms, lower_case(trim(text.substr(0, colon))), &Form::name);
  if (form == forms.end()) {
    throw refusal(fmt::format("give {}", operation_list));
  }
  const auto kind = static_cast<Operation::Kind>(form - forms.begin());
  if (form->takes.empty()) {
    if (colon != std::string_view::npos) throw refusal(fmt::format("{} takes no number", form->name));
    return {kind};
  }
  const auto amount = colon == std::string_view::npos ? std::nullopt : parse_real(text.substr(colon + 1));
  if (!amount || !form->allows(*amount)) throw refusal(fmt::format("{} takes {}", form->name, form->takes));
  return {kind, std::abs(*amount)};
}

std::string to_text(Operation operation) {
  const Form& form = forms.at(static_cast<std::size_t>(operation.kind));
  return form.takes.empty() ? std::string(form.name) : fmt::format("{}:{}", form.name, operation.amount);
}

}  // namespace warpscope::stack
