#include "workloads/nearest/nearest.hpp"

#include <nlohmann/json.hpp>

#include "core/digest.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/io/map_files.hpp"
#include "workloads/nearest/io/sample_reader.hpp"
#include "workloads/nearest/jobs.hpp"
#include "workloads/nearest/model/embedded.hpp"
#include "workloads/nearest/outputs.hpp"
#include "workloads/nearest/paint/look.hpp"
#include "workloads/nearest/paint/paint.hpp"
#include "workloads/nearest/parameters.hpp"
#include "workloads/nearest/prepare.hpp"

namespace warpscope::nearest {
namespace {

// A move names its sample by number, so it holds only for the file that it was made on.
std::string digest_of_moved_file(const Problem& problem) {
  if (problem.input_files.empty() || !problem.settings.has("move")) return {};
  Digest digest;
  for (const Sample& sample : as_nearest(problem).source->samples) digest.add(sample.x, sample.y);
  return std::move(digest).finish();
}

double core_seconds(const Problem& any_problem) {
  const NearestProblem& problem = as_nearest(any_problem);
  return static_cast<double>(problem.maps()) *
         (2e-8 * problem.items_per_step + 4e-7 * static_cast<double>(problem.count()));
}

}  // namespace

NearestWorkload::NearestWorkload()
    : Workload({.name = "nearest",
                .title = "Nearest",
                .summary = "Map the distance to a sampling pattern, find its gaps, and weigh its samples",
                .step_name = "map",
                .rate_unit = "pixels/s",
                .item_name = "pixel",
                .arithmetic = gpu::Arithmetic::fp32,
                .world_is_field = true,
                .readings = {{"largest gap", "units"}},
                .extensions = {".npy", ".csv", ".tsv", ".txt"},
                .parameters = parameters(),
                .look = look_parameters(),
                .implementations = implementations(),
                .jobs = job_lists(),
                .outputs = outputs(),
                .scene_input = {.digest = digest_of_moved_file},
                .host_estimate = {core_seconds, 0.5},
                .edited_setting = "move",
                .files = embedded_files()}) {}

std::shared_ptr<const Problem> NearestWorkload::prepare(const Values& values, std::stop_token stop) const {
  return make_problem(values, stop);
}

std::shared_ptr<const Problem> NearestWorkload::adjust(const Problem& previous, const Values& values) const {
  return change_problem(as_nearest(previous), values);
}

bool NearestWorkload::recognises(const std::filesystem::path& path) const {
  return Workload::recognises(path) && holds_samples(path);
}

std::vector<double> NearestWorkload::take_readings(const Run& run, Context& /*context*/) const {
  return {as_map_run(run).largest_gap().distance};
}

std::any NearestWorkload::digest(const Run& run, Context& /*context*/) const {
  return as_map_run(run).complete() ? as_map_run(run).largest_gap() : std::any();
}

void NearestWorkload::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  paint_map(as_map_run(run), view, canvas, context);
}

Json NearestWorkload::report(const Problem& problem, const Run& run, Context& context) const {
  const NearestProblem& nearest = as_nearest(problem);
  const GridGeometry& geometry = nearest.geometry;
  const Summary summary = summarise_map(as_map_run(run), context);
  const Gap gap = as_map_run(run).largest_gap();
  const Sample place = geometry.grid_point(gap.pixel);
  Json report{
      {"samples", as_map_run(run).map().count},
      {"width", geometry.width},
      {"height", geometry.height},
      {"extent", {geometry.extent.low.x, geometry.extent.high.x, geometry.extent.low.y, geometry.extent.high.y}},
      {"largest_gap", gap.distance},
      {"gap_x", place.x},
      {"gap_y", place.y},
      {"gap_column", gap.pixel % geometry.width},
      {"gap_row", gap.pixel / geometry.width},
      {"max_dist2", summary.largest},
      {"mean_dist2", summary.mean}};
  if (std::isfinite(nearest.radius)) report["radius"] = nearest.radius;
  return report;
}

}  // namespace warpscope::nearest
