#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "workloads/nearest/model/samples.hpp"

// The workload's parameters, and parsers for those that are text. Each parser throws BadInput.
namespace warpscope::nearest {

const std::vector<Parameter>& parameters();

// "X0:X1,Y0:Y1", one range for both axes, or "auto" for a square round the samples.
Extent parse_extent(std::string_view text, const Samples& samples);

// A number, "auto" for the distance from the origin to the furthest sample, or "none" or "outline" for infinity.
double parse_radius(std::string_view text, const Samples& samples);

// New positions by sample number: "12=0.5:-0.25,40=0:0".
using Moves = std::map<std::int64_t, Sample>;
Moves parse_moves(std::string_view text);
std::string format_moves(const Moves& moves);

}  // namespace warpscope::nearest
