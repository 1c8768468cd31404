#include "ui/workspace/implementation_colour.hpp"

#include <algorithm>

#include "ui/widgets/theme.hpp"

namespace warpscope::ui {

Pixel implementation_colour(const Workload& workload, std::string_view name) {
  std::vector<std::string_view> names{"global", "shared", "thrust", "tuned", "reference", "thrust-cpu", "cpu", "own"};
  for (const Implementation& implementation : workload.about().implementations) {
    if (std::ranges::count(names, implementation.name) == 0) names.emplace_back(implementation.name);
  }
  const std::size_t index = std::ranges::find(names, name) - names.begin();
  return colours::implementations.at(index % colours::implementations.size());
}

}  // namespace warpscope::ui
