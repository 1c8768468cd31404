#pragma once

#include <array>
#include <string_view>

#include "core/parameter.hpp"
#include "workloads/nearest/model/samples.hpp"

// The built-in trajectories. Each spans -0.5 to 0.5.
namespace warpscope::nearest {

constexpr std::array<std::string_view, 5> pattern_names{"radial", "golden-angle", "spiral", "cartesian", "random"};
constexpr std::array<const char*, 6> pattern_parameters{"shots", "readout", "turns", "focus", "jitter", "seed"};

// `values` has all the pattern parameters that apply. Throws BadInput if they make too many samples.
Samples generate_pattern(std::string_view name, const Values& values);

}  // namespace warpscope::nearest
