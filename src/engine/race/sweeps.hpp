#pragma once

#include "engine/race/race.hpp"

// A sweep is a series of short races, over sizes or over knob values. It uses the method of race(), with fewer and
// shorter samples. Each sweep function fills in its last argument as it goes, so that partial results can be shown.
namespace warpscope {

// Races the candidates on each of the workload's sizes that resemble `like`, from the smallest up. A candidate drops
// out once a size has taken it too long.
void sweep_sizes(const Workload& workload, const Problem& like, std::vector<Candidate> candidates,
                 const RaceRules& rules, Context& context, SizeSweep& sweep);

// The values that a sweep tries for a knob: all its choices, or about six whole numbers from its range.
KnobAxis axis_of(const Parameter& knob);

// Races one candidate with each value of `across`, and of `down` unless that is null.
void sweep_knobs(const Workload& workload, const std::shared_ptr<const Problem>& problem, const Candidate& candidate,
                 const Parameter& across, const Parameter* down, const RaceRules& rules, Context& context,
                 KnobSweep& sweep);

// The size, in items a step, from which the fastest device candidate always beats the fastest host candidate. Empty if
// there is no such size in the sweep.
std::optional<double> overtaking_size(const SizeSweep& sweep);

}  // namespace warpscope
