#include "workloads/stack/stack.hpp"

#include <nlohmann/json.hpp>

#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/io/formats.hpp"
#include "workloads/stack/jobs.hpp"
#include "workloads/stack/model/embedded.hpp"
#include "workloads/stack/outputs.hpp"
#include "workloads/stack/paint/look.hpp"
#include "workloads/stack/paint/paint.hpp"
#include "workloads/stack/parameters.hpp"
#include "workloads/stack/prepare.hpp"
#include "workloads/stack/runs/readout.hpp"

namespace warpscope::stack {
namespace {

std::vector<std::string> extensions() {
  std::vector<std::string> all;
  for (const Format& format : formats()) all.insert(all.end(), format.extensions.begin(), format.extensions.end());
  all.emplace_back("/");
  return all;
}

double core_seconds(const Problem& any_problem) {
  const StackProblem& problem = as_stack(any_problem);
  return 1e-9 * problem.items_per_step * std::log2(problem.layout.depth + 1.0);
}

}  // namespace

StackWorkload::StackWorkload()
    : Workload({.name = "stack",
                .title = "Stack",
                .summary = "Sort an image stack along z, or combine it by a median or a robust mean",
                .step_name = "stack",
                .rate_unit = "values/s",
                .item_name = "pixel",
                .counted_item = "value",
                .arithmetic = gpu::Arithmetic::logic,
                .world_is_field = true,
                .extensions = extensions(),
                .parameters = parameters(),
                .look = look_parameters(),
                .implementations = implementations(),
                .jobs = job_lists(),
                .outputs = outputs(),
                .host_estimate = {core_seconds, 0.5},
                .files = embedded_files()}) {}

std::shared_ptr<const Problem> StackWorkload::prepare(const Values& values, std::stop_token stop) const {
  return make_problem(values, nullptr, stop);
}

std::shared_ptr<const Problem> StackWorkload::adjust(const Problem& previous, const Values& values) const {
  return make_problem(values, &as_stack(previous), {});
}

std::any StackWorkload::digest(const Run& run, Context& context) const {
  if (run.step() == 0) return {};
  return std::make_shared<const ChannelSamples>(sample_result(as_stack(run), context));
}

void StackWorkload::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  paint_stack(as_stack(run), view, canvas, context);
}

Region StackWorkload::world(const Run& run) const {
  const Size size = as_stack(run).problem().size;
  return {0, 0, size.width, size.height};
}

std::int64_t StackWorkload::shown_plane(const Problem& problem, const View& view) const {
  const StackProblem& stack = as_stack(problem);
  const Look look = make_look(view, stack);
  return look.rank * stack.planes * stack.channels + look.layer * (stack.in_colour() ? stack.channels : 1);
}

Json StackWorkload::report(const Problem& problem, const Run& run, Context& context) const {
  const StackProblem& stack = as_stack(problem);
  const Summary summary = summarise_result(as_stack(run), context);
  const auto if_any = [&](double value) { return summary.min <= summary.max ? Json(value) : Json(); };
  Json result = {{"op", stack.settings.text("op")},
                 {"axis", stack.axis},
                 {"depth", stack.layout.depth},
                 {"input_shape", stack.cube->shape},
                 {"input_type", name_of(stack.type())},
                 {"shape", stack.result_shape()},
                 {"type", name_of(stack.result_type())},
                 {"min", if_any(summary.min)},
                 {"max", if_any(summary.max)},
                 {"sum", summary.sum},
                 {"nan_count", summary.nans}};
  for (const Planes::Axis& axis : stack.cube->planes.axes()) result["plane_axes"].push_back(axis.name);
  return result;
}

}  // namespace warpscope::stack
