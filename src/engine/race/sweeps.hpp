#pragma once

#include "engine/race/race.hpp"

// Many short races, by the same method with fewer and shorter samples. Each fills its last argument as it goes.
namespace warpscope {

// Races the candidates on the workload's sizes. One drops out when a size has taken it long.
void sweep_sizes(const Workload& workload, const Problem& like, std::vector<Candidate> candidates,
                 const RaceRules& rules, Context& context, SizeSweep& sweep);

// The values of a knob that a sweep tries: its choices, or about six of its whole numbers.
KnobAxis axis_of(const Parameter& knob);

// Races one candidate with each value of `across`, and of `down` unless that is null.
void sweep_knobs(const Workload& workload, const std::shared_ptr<const Problem>& problem, const Candidate& candidate,
                 const Parameter& across, const Parameter* down, const RaceRules& rules, Context& context,
                 KnobSweep& sweep);

// Where a sweep's fastest device candidate first beats its fastest host candidate for good, in items a step.
std::optional<double> overtaking_size(const SizeSweep& sweep);

}  // namespace warpscope
