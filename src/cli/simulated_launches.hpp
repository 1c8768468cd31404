#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "gpu/counts.hpp"
#include "gpu/launch_watch.hpp"
#include "inspect/report.hpp"

namespace warpscope::cli {

// The launches that a workload's command makes in the simulator, in the form in which `inspect` reports a program's.
class SimulatedLaunches {
 public:
  // A LaunchWatch's `after`.
  void add(const gpu::Operation& operation);

  // Prints `others` as one JSON object, with `launch_count` and `launches` added.
  void write_json(std::ostream& out, Json others) const;
  // A table of each kernel's counts.
  [[nodiscard]] std::string table() const;

 private:
  std::vector<inspect::Launch> launches_;  // only the first, if there are very many
  std::int64_t count_ = 0;
  gpu::Counts counts_;
  std::vector<const void*> streams_;
};

}  // namespace warpscope::cli
