#include "workloads/rays/rays.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "workloads/rays/analysis.hpp"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/io/import.hpp"
#include "workloads/rays/jobs.hpp"
#include "workloads/rays/materials.hpp"
#include "workloads/rays/model/embedded.hpp"
#include "workloads/rays/outputs.hpp"
#include "workloads/rays/paint/paint.hpp"
#include "workloads/rays/parameters.hpp"
#include "workloads/rays/prepare.hpp"
#include "workloads/rays/runs/results.hpp"
#include "workloads/rays/runs/sweep_run.hpp"
#include "workloads/rays/spread_sweep.hpp"

namespace warpscope::rays {
namespace {

double four_places(double value) { return std::round(value * 1e4) / 1e4; }

Json groups_report(const RaysProblem& problem, const Results& results) {
  const std::vector<FaceGroup>& groups = problem.given_mesh->groups;
  const std::vector<std::string> materials = material_texts(problem.settings, groups);
  Json list = Json::array();
  for (std::size_t group = 0; group < groups.size(); ++group)
    list.push_back({{"name", groups[group].label()}, {"material", materials[group]}, {"area_m2", groups[group].area}});
  for (std::size_t nth = 0; const double share : group_shares(problem, results, 0, results.directions()))
    list[problem.groups_apart[nth++]]["share"] = four_places(share);
  return list;
}

// It allows for a few bounces a ray, and for the second pass.
double core_seconds(const Problem& any_problem) {
  const RaysProblem& problem = as_rays(any_problem);
  if (problem.image) return HUGE_VAL;
  const auto rays = static_cast<double>(problem.most_rays + std::ssize(problem.geometry->faces));
  return static_cast<double>(problem.directions()) * rays * (2e-6 + 1e-7 * static_cast<double>(problem.wave_count()));
}

}  // namespace

RaysWorkload::RaysWorkload()
    : Spreadable({.name = "rays",
                  .title = "Rays",
                  .summary = "Compute a radar cross-section by shooting and bouncing rays",
                  .step_name = "direction",
                  .rate_unit = "rays/s",
                  .item_name = "ray",
                  .arithmetic = gpu::Arithmetic::fp32,
                  .joins_steps = true,
                  .panes_look_alike = true,
                  .extensions = {mesh_extensions.begin(), mesh_extensions.end()},
                  .parameters = parameters(),
                  .look = look_parameters(),
                  .implementations = implementations(),
                  .jobs = job_lists(),
                  .outputs = outputs(),
                  .host_estimate = {core_seconds},
                  .files = embedded_files()}) {}

std::shared_ptr<const Problem> RaysWorkload::prepare(const Values& values, std::stop_token stop) const {
  return make_problem(values, nullptr, stop);
}

std::shared_ptr<const Problem> RaysWorkload::adjust(const Problem& previous, const Values& values) const {
  return make_problem(values, &as_rays(previous), {});
}

// The frequency is fitted to the target's size. A file's units are not known yet, and at a fixed frequency the wrong
// units could need so many rays that the file would be refused.
Values RaysWorkload::values_to_open(const std::string& path) const {
  return {{"target", path}, {"freq", "auto"}, {"phi", "0:360:1"}};
}

std::any RaysWorkload::digest(const Run& run, Context& /*context*/) const {
  return std::make_shared<const Results>(results_of(run));
}

void RaysWorkload::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  const auto& sweep = static_cast<const SweepRun&>(run);
  const Look look = make_look(view, sweep.problem(), run.step());
  const TraceSetup setup = sweep.trace_setup(sweep.problem().ray_grid(look.direction));
  paint_target(setup, look, canvas, context);
  if (const std::optional<ImagePlane>& plane = sweep.problem().image)
    paint_image(*plane, sweep.image(), setup.tree.diagonal, look, canvas, context);
  paint_rays(setup, look, canvas, context);
}

int RaysWorkload::line_count(const View& view) const { return rays::line_count(view); }
Region RaysWorkload::world(const Run& run) const { return world_of(static_cast<const SweepRun&>(run).problem()); }
Region RaysWorkload::opening_view(const Problem& problem, const Run& /*run*/) const {
  return close_up(as_rays(problem));
}

Json RaysWorkload::report(const Problem& problem, const Run& run, Context& /*context*/) const {
  const RaysProblem& rays = as_rays(problem);
  const Mesh& mesh = *rays.given_mesh;
  const Results results = results_of(run);
  double rays_that_hit = 0;
  double hits = 0;
  double cut_off = 0;
  for (std::int64_t direction = 0; direction < results.directions(); ++direction) {
    rays_that_hit += results.rays_that_hit(direction);
    hits += results.hits(direction);
    cut_off += results.cut_off(direction);
  }
  const double launched = rays.items_per_step * static_cast<double>(rays.directions());
  Json report{{"triangles", mesh.triangles.size()},
              {"dropped", mesh.dropped},
              {"open_edges", mesh.open_edges},
              {"area_m2", mesh.area},
              {"min_m", {mesh.min.x, mesh.min.y, mesh.min.z}},
              {"max_m", {mesh.max.x, mesh.max.y, mesh.max.z}},
              {"directions", rays.directions()},
              {"frequencies", rays.frequencies.size()},
              {"rays", std::llround(launched)},
              {"hit_share", four_places(rays_that_hit / launched)},
              {"hits_per_hitting_ray", four_places(hits / std::max(rays_that_hit, 1.0))},
              {"rays_cut_off", std::llround(cut_off)}};
  if (rays.is_bistatic()) report["receivers"] = rays.receivers();
  if (rays.image) report["image_pixel_m"] = rays.image->pixel;
  if (mesh.groups.size() > 1) report["groups"] = groups_report(rays, results);
  for (int channel = 0; channel < channels; ++channel) {
    double peak = to_dbsm(0);
    for (std::int64_t direction = 0; direction < results.directions(); ++direction) {
      for (std::size_t wave = 0; wave < rays.wave_of_group(0); ++wave)
        peak = std::max(peak, results.dbsm(direction, wave, channel));
    }
    report[std::string("peak_") + channel_names.at(channel) + "_dbsm"] = four_places(peak);
  }
  for (const int channel : {vv, hh}) {
    const auto error =
        rays.reference_curve ? mean_error_db(results, expectations(rays, channel), channel) : std::nullopt;
    if (error) report[std::string(channel_names.at(channel)) + "_error_db"] = four_places(*error);
  }
  return report;
}

std::unique_ptr<SpreadJob> RaysWorkload::spread(std::shared_ptr<const Problem> problem, const Candidate& candidate,
                                                Context& context, Team& /*team*/) const {
  return spread_sweep(*this, std::move(problem), candidate, context);
}

}  // namespace warpscope::rays
