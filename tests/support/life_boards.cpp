#include "support/life_boards.hpp"

#include "workloads/life/runs/cells.hpp"

namespace warpscope::test {

const life::LifeWorkload& life_workload() {
  static const life::LifeWorkload workload;
  return workload;
}

Runner run_life(const std::string& implementation, const Values& values, Context& context) {
  const Workload& life = life_workload();
  return solve(life, {&life.implementation(implementation)}, life.prepare(values, {}), context);
}

Cells live_cells(const Runner& runner, Context& context) {
  Cells cells;
  life::for_each_word(runner.run(), runner.run().bounds(0), context,
                      [&](std::int64_t x, std::int64_t y, std::uint64_t word) {
                        for (; word != 0; word &= word - 1) cells.push_back({x + lowest_bit(word), y});
                      });
  return cells;
}

}  // namespace warpscope::test
