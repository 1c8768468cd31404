#include "workloads/rays/runs/summing_run.hpp"

#include <algorithm>

#include "workloads/rays/model/orient.hpp"

namespace warpscope::rays {

SummingRun::SummingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context, Where where)
    : SweepRun(std::move(problem), knobs, context, where) {
  if (!context.host_reaches(where)) side_.emplace();
  adopt_problem();
}

void SummingRun::adopt_problem() {
  setups_.clear();
  edges_.clear();
  int pieces = 0;
  const Mesh& mesh = problem().geometry->mesh;
  for (const Wedge& wedge : mesh.wedges) {
    if (!problem().diffracts(wedge)) continue;
    const int own = problem().pieces_of(wedge);
    edges_.push_back({to_vec(wedge.from), to_vec(wedge.to - wedge.from) * (1.0 / own), to_vec(wedge.a1),
                      to_vec(wedge.n1), -unit(to_vec(wedge.a1 + wedge.a2)), wedge.n, pieces,
                      static_cast<int>(mesh.group_of(wedge.face)), wedge.along_only});
    pieces += own;
  }
  if (problem().has_second_pass() && !context().host_reaches(where())) oriented_nodes();
  edge_list_ = {in_run_memory(edges_, edges_copy_), static_cast<int>(edges_.size()), pieces,
                pieces > 0 ? oriented_nodes() : nullptr};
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
  const auto waves = static_cast<std::int64_t>(problem().wave_count());
  const std::int64_t most = std::min<std::int64_t>(grain().directions, problem().directions());
  return {run_setups_ + (step() - first_setup_), sums_.reserve<Sums>(where(), 2 * most * waves), count,
          static_cast<int>(waves)};
}

void SummingRun::clear_sums(const DirectionGroup& group) const {
  context().fill_with_zeros(where(), group.sums, std::int64_t{2 * sizeof(Sums)} * group.count * group.wave_count);
  if (side_) side_->sums_cleared.record(context().stream());
}

const OrientedNode* SummingRun::oriented_nodes() {
  if (nodes_.empty()) {
    const std::vector<OrientedNode>& nodes = orient_tree(*problem().geometry);
    nodes_ = {in_run_memory(nodes, nodes_copy_), nodes.size()};
  }
  return nodes_.data();
}

std::vector<KernelArray> SummingRun::arrays() const {
  std::vector<KernelArray> all = SweepRun::arrays();
  if (!nodes_.empty())
    all.push_back({"the oriented tree", nodes_.data(), static_cast<std::int64_t>(nodes_.size_bytes())});
  return all;
}

double SummingRun::shared_bytes(const RaysProblem& problem, Where where, bool own_tree) {
  const bool has_tree = (own_tree || problem.has_second_pass() || problem.diffraction);
  const auto rays =
      static_cast<double>(problem.most_rays * std::min<std::int64_t>(problem.directions(), most_directions));
  return (has_tree ? static_cast<double>(most_oriented_nodes(*problem.geometry) * sizeof(OrientedNode)) : 0) +
         (problem.has_second_pass() ? SecondPass::memory_bytes(where, rays) : 0);
}

void SummingRun::add_edges_and_plan(const DirectionGroup& group) {
  add_edge_term(group, edge_list_, context(), side_ ? &*side_ : nullptr);
  if (problem().has_second_pass()) second_pass_.plan(group, problem().split_rule());
}

void SummingRun::split(const DirectionGroup& group, int first_row, int end_row) {
  if (second_pass_.is_known_idle(group)) return;
  const std::span own = std::span(setups_).subspan(step() - first_setup_, group.count);
  Size most;
  for (const TraceSetup& each : own)
    most = {std::max<std::int64_t>(most.width, each.ray_grid.columns),
            std::max<std::int64_t>(most.height, each.ray_grid.rows)};
  second_pass_.split(group, own.front(), most, first_row, end_row, oriented_nodes());
}

void SummingRun::finish(const DirectionGroup& group, double* rows) {
  add_edges_and_plan(group);
  if (problem().has_second_pass()) split(group, 0, INT_MAX);
  write_amplitudes(where(), group, rows, context());
}

void SummingRun::begin_direction(const RayGrid& /*ray_grid*/) { clear_sums(direction_group(1)); }

void SummingRun::trace_rows(const RayGrid& ray_grid, int first_row, int end_row) {
  trace({trace_setup(ray_grid), first_row, end_row, direction_group(1).sums});
}

void SummingRun::end_first_pass(const RayGrid& /*ray_grid*/) { add_edges_and_plan(direction_group(1)); }

void SummingRun::split_rows(const RayGrid& /*ray_grid*/, int first_row, int end_row) {
  split(direction_group(1), first_row, end_row);
}

void SummingRun::end_direction(double* amplitudes, double* /*counts*/) {
  write_amplitudes(where(), direction_group(1), amplitudes, context());
}

}  // namespace warpscope::rays
