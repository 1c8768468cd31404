#pragma once

#include <optional>
#include <string>

#include "engine/report/report.hpp"

// What follows from a race's figures.
namespace warpscope {

// Where a result stands under the card's ceilings, by its model of the bytes and operations.
struct RooflinePoint {
  double operations_a_byte = 0;
  double operations_per_second = 0;
  double share_of_bandwidth = 0;
  double share_of_arithmetic = 0;
};

// Empty without a time, a model or ceilings.
std::optional<RooflinePoint> roofline_point(const RaceResult& result, const Measurement& measurement,
                                            const Machine& machine);

// One plain sentence on what limits one of the result's kernels.
std::string what_limits(const gpu::KernelFacts& kernel, const RaceResult& result, const Measurement& measurement,
                        const Machine& machine);

// The share of the time with any operation under way in which those of two streams or more were.
double overlap(const gpu::Trace& trace);

const char* name_of(gpu::Arithmetic arithmetic);

}  // namespace warpscope
