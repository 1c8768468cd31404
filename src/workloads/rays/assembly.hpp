#pragma once

#include <stop_token>
#include <vector>

#include "workloads/rays/model/target_geometry.hpp"

// A part is a set of faces that shared edges join. A CAD export has many, which overlap, butt or nearly touch.
namespace warpscope::rays {

// The part of each triangle, as the number of that part's first triangle.
std::vector<int> find_parts(const Mesh& mesh);

// The wedges of the solid that the parts make together. An edge that another part covers or carries on is left out,
// and one that several parts have is kept once. A gap of under a hundredth of a wavelength counts as closed.
std::vector<Wedge> wedges_of_assembly(const TargetGeometry& geometry, const std::vector<int>& parts, double wavelength,
                                      const std::stop_token& stop = {});

}  // namespace warpscope::rays
