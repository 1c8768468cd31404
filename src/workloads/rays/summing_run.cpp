#include "workloads/rays/summing_run.hpp"

namespace warpscope::rays {

SummingRun::SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where)
    : SweepRun(std::move(problem), knobs, context, where) {
  adopt_problem();
}

void SummingRun::adopt_problem() {
  sums_ = sums_memory_.reserve<Sums>(where(), 2 * std::ssize(problem().frequencies));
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
  edge_list_ = {on_own_side(edges_, edges_copy_), static_cast<int>(edges_.size()), pieces};
}

void SummingRun::begin_direction(const Launch& /*launch*/) {
  context().fill_with_zeros(where(), sums_, 2 * std::ssize(problem().frequencies) * std::int64_t{sizeof(Sums)});
}

void SummingRun::trace_rows(const Launch& launch, int first_row, int end_row) {
  trace({shot(launch), first_row, end_row, sums_});
}

void SummingRun::end_direction(const Launch& launch, double* amplitudes, double* counts) {
  Sums* const edge_sums = sums_ + problem().frequencies.size();
  add_edge_term(where(), shot(launch), edge_list_, edge_sums, context());
  write_amplitudes(where(), shot(launch), sums_, edge_sums, amplitudes, counts, context());
}

}  // namespace warpscope::rays
