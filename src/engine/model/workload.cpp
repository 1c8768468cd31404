#include "engine/model/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace warpscope {

const Implementation& Workload::implementation(std::string_view name) const {
  std::string names;
  for (const Implementation& implementation : description_.implementations) {
    if (implementation.name == name) return implementation;
    names += implementation.name + ", ";
  }
  throw BadInput(fmt::format("{} has no implementation {}: give one of {}auto", description_.name, quote(name), names));
}

bool Workload::lists(const Implementation& implementation) const {
  return std::ranges::any_of(description_.implementations,
                             [&](const Implementation& each) { return &each == &implementation; });
}

const Parameter* Workload::parameter(Parameter::Role role) const {
  const auto found = std::ranges::find(description_.parameters, role, &Parameter::role);
  return found == description_.parameters.end() ? nullptr : &*found;
}

std::shared_ptr<const Problem> Workload::adjust(const Problem& /*previous*/, const Values& values) const {
  return prepare(values, {});
}

bool Workload::recognises(const std::filesystem::path& path) const {
  std::error_code unreadable;
  const std::string name = std::filesystem::is_directory(path, unreadable) ? "/" : lower_case(path.string());
  return std::ranges::any_of(description_.extensions, [&](const std::string& each) { return name.ends_with(each); });
}

Values Workload::values_to_open(const std::string& path) const {
  return {{parameter(Parameter::Role::input)->name, path}};
}

}  // namespace warpscope
