#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "engine/run/verify.hpp"
#include "workloads/life/life.hpp"
#include "workloads/life/model/pattern.hpp"

namespace warpscope::life {

inline std::ostream& operator<<(std::ostream& out, const Point& cell) { return out << cell.x << ' ' << cell.y; }

}  // namespace warpscope::life

namespace warpscope::test {

using Cells = std::vector<Point>;

const life::LifeWorkload& life_workload();

// Returns a runner that has completed the number of steps in `values`.
Runner run_life(const std::string& implementation, const Values& values, Context& context);

// Returns the live cells in reading order, relative to the board's top-left corner.
Cells live_cells(const Runner& runner, Context& context);

}  // namespace warpscope::test
