#include "workloads/rays/runs/summing_run.hpp"

#include <algorithm>

namespace warpscope::rays {

SummingRun::SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where)
    : SweepRun(std::move(problem), knobs, context, where) {
  adopt_problem();
}

void SummingRun::adopt_problem() {
  shots_.clear();
  edges_.clear();
  int pieces = 0;
  if (problem().diffraction) {
    for (const Wedge& wedge : problem().scene->mesh.wedges) {
      const int own = problem().pieces_of(wedge);
      edges_.push_back({to_vec(wedge.from), to_vec(wedge.to - wedge.from) * (1.0 / own), to_vec(wedge.a1),
                        to_vec(wedge.n1), -unit(to_vec(wedge.a1 + wedge.a2)), wedge.n, pieces});
      pieces += own;
    }
  }
  edge_list_ = {within_reach(edges_, edges_copy_), static_cast<int>(edges_.size()), pieces};
}

Volley SummingRun::volley(int count) {
  constexpr std::int64_t shots_a_copy = 256;
  if (step() < first_shot_ || step() + count > first_shot_ + std::ssize(shots_)) {
    std::vector<Shot> shots(std::min(std::max<std::int64_t>(shots_a_copy, count), problem().directions() - step()));
    for (std::int64_t direction = step(); Shot& each : shots) each = shot(problem().launch(direction++));
    // They count as held only once they are on the run's side, which may have no room for them.
    own_shots_ = within_reach(shots, shots_copy_);
    shots_ = std::move(shots);
    first_shot_ = step();
  }
  const std::int64_t waves = std::ssize(problem().frequencies);
  const std::int64_t most = std::min<std::int64_t>(grain().directions, problem().directions());
  return {own_shots_ + (step() - first_shot_), sums_.reserve<Sums>(where(), 2 * most * waves), count,
          static_cast<int>(waves)};
}

void SummingRun::clear_sums(const Volley& volley) const {
  context().fill_with_zeros(where(), volley.sums, std::int64_t{2 * sizeof(Sums)} * volley.count * volley.wave_count);
}

void SummingRun::finish(const Volley& volley, double* rows) const {
  add_edge_term(where(), volley, edge_list_, context());
  write_amplitudes(where(), volley, rows, context());
}

void SummingRun::begin_direction(const Launch& /*launch*/) { clear_sums(volley(1)); }

void SummingRun::trace_rows(const Launch& launch, int first_row, int end_row) {
  trace({shot(launch), first_row, end_row, volley(1).sums});
}

void SummingRun::end_direction(const Launch& /*launch*/, double* amplitudes, double* /*counts*/) {
  finish(volley(1), amplitudes);
}

}  // namespace warpscope::rays
