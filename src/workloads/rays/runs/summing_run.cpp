#include "workloads/rays/runs/summing_run.hpp"

#include <algorithm>

namespace warpscope::rays {

SummingRun::SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where)
    : SweepRun(std::move(problem), knobs, context, where) {
  adopt_problem();
}

void SummingRun::adopt_problem() {
  setups_.clear();
  edges_.clear();
  int pieces = 0;
  if (problem().diffraction) {
    for (const Wedge& wedge : problem().geometry->mesh.wedges) {
      const int own = problem().pieces_of(wedge);
      edges_.push_back({to_vec(wedge.from), to_vec(wedge.to - wedge.from) * (1.0 / own), to_vec(wedge.a1),
                        to_vec(wedge.n1), -unit(to_vec(wedge.a1 + wedge.a2)), wedge.n, pieces});
      pieces += own;
    }
  }
  edge_list_ = {in_run_memory(edges_, edges_copy_), static_cast<int>(edges_.size()), pieces};
}

DirectionGroup SummingRun::direction_group(int count) {
  constexpr std::int64_t setups_a_copy = 256;
  if (step() < first_setup_ || step() + count > first_setup_ + std::ssize(setups_)) {
    std::vector<TraceSetup> setups(
        std::min(std::max<std::int64_t>(setups_a_copy, count), problem().directions() - step()));
    for (std::int64_t direction = step(); TraceSetup& each : setups)
      each = trace_setup(problem().ray_grid(direction++));
    // The copy may throw for lack of memory, so the setups are recorded as held only after it.
    run_setups_ = in_run_memory(setups, setups_copy_);
    setups_ = std::move(setups);
    first_setup_ = step();
  }
  const std::int64_t waves = std::ssize(problem().frequencies);
  const std::int64_t most = std::min<std::int64_t>(grain().directions, problem().directions());
  return {run_setups_ + (step() - first_setup_), sums_.reserve<Sums>(where(), 2 * most * waves), count,
          static_cast<int>(waves)};
}

void SummingRun::clear_sums(const DirectionGroup& group) const {
  context().fill_with_zeros(where(), group.sums, std::int64_t{2 * sizeof(Sums)} * group.count * group.wave_count);
}

void SummingRun::finish(const DirectionGroup& group, double* rows) const {
  add_edge_term(where(), group, edge_list_, context());
  write_amplitudes(where(), group, rows, context());
}

void SummingRun::begin_direction(const RayGrid& /*ray_grid*/) { clear_sums(direction_group(1)); }

void SummingRun::trace_rows(const RayGrid& ray_grid, int first_row, int end_row) {
  trace({trace_setup(ray_grid), first_row, end_row, direction_group(1).sums});
}

void SummingRun::end_direction(const RayGrid& /*ray_grid*/, double* amplitudes, double* /*counts*/) {
  finish(direction_group(1), amplitudes);
}

}  // namespace warpscope::rays
