#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "workloads/rays/paint/look.hpp"

// Single rays of the drawn sample, traced on the host at the first frequency.
namespace warpscope::rays {

// The record of one ray of the sample: its state at the start, and then after each bounce.
std::vector<Ray<Complex>> record_of(const RaysProblem& problem, const Look& look, int index);

// The same for any ray of a direction's grid.
std::vector<Ray<Complex>> record_of(const RaysProblem& problem, std::int64_t direction, int column, int row);

// The drawn ray that passes nearest to a pixel, or -1 if none comes within a few pixels of it.
int ray_at(const RaysProblem& problem, const Look& look, glm::dvec2 pixel);

}  // namespace warpscope::rays
