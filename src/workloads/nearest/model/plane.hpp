#pragma once

#include "workloads/nearest/model/samples.hpp"

// Arithmetic on positions as vectors.
namespace warpscope::nearest {

inline Sample operator+(Sample a, Sample b) { return {a.x + b.x, a.y + b.y}; }
inline Sample operator-(Sample a, Sample b) { return {a.x - b.x, a.y - b.y}; }
inline Sample operator*(Sample a, double factor) { return {a.x * factor, a.y * factor}; }
inline double dot(Sample a, Sample b) { return a.x * b.x + a.y * b.y; }
inline double cross(Sample a, Sample b) { return a.x * b.y - a.y * b.x; }
inline double squared_norm(Sample a) { return dot(a, a); }
// Turned anticlockwise by a right angle.
inline Sample perpendicular(Sample a) { return {-a.y, a.x}; }

}  // namespace warpscope::nearest
