#pragma once

#include <gtest/gtest.h>

#include <glm/vec3.hpp>

namespace warpscope::test {

inline void expect_near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-6) {
  for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(actual[axis], expected[axis], tolerance) << "axis " << axis;
}

}  // namespace warpscope::test
