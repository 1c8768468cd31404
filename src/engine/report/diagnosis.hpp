#pragma once

#include <optional>
#include <string>

#include "engine/report/report.hpp"

// Conclusions from a race's figures: where a result lies on the roofline, and what limits its kernels.
namespace warpscope {

// A result's point on the roofline plot. The bytes and operations come from its Cost, and the shares are of the
// GPU's measured ceilings.
struct RooflinePoint {
  double operations_a_byte = 0;
  double operations_per_second = 0;
  double share_of_bandwidth = 0;
  double share_of_arithmetic = 0;
  gpu::Arithmetic arithmetic{};  // of the operations: the kind that is nearest to its ceiling
};

// Empty if the result has no time or no cost, or the machine has no ceilings.
std::optional<RooflinePoint> roofline_point(const RaceResult& result, const Measurement& measurement,
                                            const Machine& machine);

// What limits one of the result's kernels, in plain sentences with the evidence and the line.
std::string what_limits(const gpu::KernelFacts& kernel, const RaceResult& result, const Measurement& measurement,
                        const Machine& machine);

// The result against what it builds on: "0.70× global, for a tile in shared memory". Empty if it builds on nothing.
std::string worth_of_idea(const RaceResult& result, const Measurement& measurement);

// The share of a trace's busy time during which two or more streams were busy at once.
double overlap(const gpu::Trace& trace);

const char* name_of(gpu::Arithmetic arithmetic);

}  // namespace warpscope
