#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/race.hpp"
#include "gpu/ceilings.hpp"

namespace warpscope::cli {

// One job's race.
struct Heat {
  const Workload* workload = nullptr;
  std::string job;
  Values settings;
  std::vector<RaceResult> results;
};

struct BenchReport {
  gpu::Probe probe;
  std::optional<gpu::Ceilings> ceilings;
  std::vector<Heat> heats;
};

std::string as_table(const BenchReport& report);
std::string as_json(const BenchReport& report);

}  // namespace warpscope::cli
