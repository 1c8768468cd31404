#include "workloads/rays/ui/radar_control.hpp"

#include <fmt/format.h>

#include "workloads/rays/model/problem.hpp"

namespace warpscope::rays {
namespace {

std::string range_from(double start, const std::vector<double>& old) {
  start = std::round(start * 10) / 10;
  if (old.size() == 1) return fmt::format("{:g}", start);
  return fmt::format("{:g}:{:.10g}:{:.10g}", start, start + old.back() - old.front(), old[1] - old[0]);
}

}  // namespace

void RadarControl::aim(ui::Workspace& workspace, double theta, double phi) {
  const RaysProblem& problem = as_rays(*workspace.snapshot().problem);
  change(workspace,
         {{"theta", range_from(theta, problem.thetas)}, {"phi", range_from(std::remainder(phi, 360), problem.phis)}});
}

void RadarControl::tune(ui::Workspace& workspace, double gigahertz) {
  change(workspace, {{"freq", fmt::format("{:.3g}GHz", gigahertz)}});
}

void RadarControl::change(ui::Workspace& workspace, Values changes) {
  const Problem& problem = *workspace.snapshot().problem;
  if (!full_density_ && problem.settings.has("density")) {
    const double rays_for_a_frame = workspace.probe().device ? 1e6 : 1e4;
    const double density = problem.settings.real("density");
    full_density_ = density;
    rough_density_ = std::max(density * std::min(std::sqrt(rays_for_a_frame / problem.items_per_step), 0.5), 1.0);
  }
  if (full_density_) changes.set("density", rough_density_);
  still_ = {};
  workspace.engine().post_latest("radar", [changes](Session& session) { session.change(changes); });
}

void RadarControl::update(ui::Workspace& workspace) {
  constexpr double still_seconds = 0.4;
  if (!full_density_ || still_.seconds() < still_seconds) return;
  workspace.engine().post([density = *full_density_](Session& session) { session.change({{"density", density}}); });
  full_density_.reset();
}

}  // namespace warpscope::rays
