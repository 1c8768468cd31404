#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/report/report.hpp"
#include "program/monitor.hpp"
#include "program/recording.hpp"

// Times the launches of programs on the card. A program runs again in its own process, where the runtime takes many
// samples of a launch, each from the memory that the launch found. A launch that has a finding, or whose program does
// not return 0, gets no time.
namespace warpscope::program {

struct RacedLaunch {
  std::string name;  // in the charts
  std::shared_ptr<const Recording> recording;
  std::int64_t launch = 0;
};

// The report has one measurement, whose baseline is the first launch, and the card's ceilings. The recordings must have
// been made on the card.
Report race_launches(const std::vector<RacedLaunch>& launches, const gpu::Probe& probe, const Monitor& monitor = {});

// Times one launch with each pair of values of one or two constants. Each pair is a build of its own.
KnobSweep sweep_constants(const RacedLaunch& launch, const KnobAxis& across, const KnobAxis& down,
                          const Monitor& monitor = {});

}  // namespace warpscope::program
