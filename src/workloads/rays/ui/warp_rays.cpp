// Rays' part of the Warps view: a click on the target chooses a ray's warp, and that warp's rays are drawn in the
// scene.

#include <cmath>

#include "ui/warps/warp_colours.hpp"
#include "ui/widgets/screen.hpp"
#include "ui/workspace/workspace.hpp"
#include "workloads/rays/paint/record.hpp"
#include "workloads/rays/ui/lane_rays.hpp"
#include "workloads/rays/ui/rays_ui.hpp"

namespace warpscope::rays {
namespace {

// The scene as one view shows it.
struct ShownScene {
  explicit ShownScene(const ui::Workspace& workspace)
      : problem(as_rays(*workspace.snapshot().problem)), view(workspace.view), look(make_look(view, problem, 0)) {}

  // The point of the world that is so many of the target's diagonals ahead of a ray.
  [[nodiscard]] glm::dvec2 ahead(const Ray<Complex>& ray, double diagonals) const {
    const Vec3f pixel = look.camera.to_picture(
        (ray.point + ray.direction * (diagonals * problem.geometry->mesh.diagonal())).as<float>());
    return view.to_world({pixel.x, pixel.y});
  }

  [[nodiscard]] std::vector<Ray<Complex>> path_of(Point item, const WarpReplay& replay) const {
    return record_of(problem, replay.step, static_cast<int>(item.x), static_cast<int>(item.y));
  }

  const RaysProblem& problem;
  const View& view;
  Look look;
};

}  // namespace

std::optional<std::int64_t> RaysUi::shown_step(const ui::Workspace& workspace) const {
  return ShownScene(workspace).look.direction;
}

// A click beside the target stands for the point behind it that is level with the target's centre.
std::optional<Point> RaysUi::item_at(const ui::Workspace& workspace, glm::dvec2 point) const {
  const ShownScene scene(workspace);
  const Camera& camera = scene.look.camera;
  const glm::vec2 metres = glm::vec2(workspace.view.to_pixel(point)) * camera.metres_a_pixel;
  const TreeView tree = scene.problem.geometry->view();
  const Vec3f eye =
      camera.right * (camera.left + metres.x) + camera.down * (camera.top + metres.y) - camera.forward * tree.diagonal;
  const Hit hit = nearest_hit(tree, query_along(eye, camera.forward));
  const Vec3d place = (eye + camera.forward * (hit.face < 0 ? tree.diagonal : hit.distance)).as<double>();

  const RayGrid grid = scene.problem.ray_grid(scene.look.direction);
  const auto index = [&](Vec3d axis, int count) {
    return static_cast<std::int64_t>(std::clamp(dot(place, axis) / grid.pitch + count / 2.0, 0.0, count - 1.0));
  };
  return Point{index(grid.u1, grid.columns), index(grid.u2, grid.rows)};
}

Region RaysUi::warp_place(const ui::Workspace& workspace, const WarpReplay& replay) const {
  const ShownScene scene(workspace);
  const RayGrid grid = scene.problem.ray_grid(replay.step);
  const double warp_width =
      simulator::warp_size * grid.pitch / scene.problem.geometry->mesh.diagonal() * diagonal_units;
  const auto side = static_cast<std::int64_t>(std::clamp(1.5 * warp_width, 0.02 * diagonal_units, diagonal_units));
  for (const LaneRay& lane : lane_rays_at(replay, 0)) {
    const std::vector<Ray<Complex>> path = lane.ray ? scene.path_of(*lane.ray, replay) : std::vector<Ray<Complex>>{};
    if (path.size() < 2 || side == static_cast<std::int64_t>(diagonal_units)) continue;
    const glm::dvec2 hit = scene.ahead(path[1], 0);
    return {std::llround(hit.x) - side / 2, std::llround(hit.y) - side / 2, side, side};
  }
  return close_up(scene.problem);
}

void RaysUi::draw_warp(const ui::Workspace& workspace, const ui::Screen& screen, const WarpReplay& replay,
                       std::size_t position) const {
  namespace colours = ui::colours;
  const ShownScene scene(workspace);
  if (replay.step >= scene.problem.directions()) return;
  const simulator::Step& step = replay.steps[position];
  const auto lanes = lane_rays_at(replay, position);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (int lane = 0; lane < simulator::warp_size; ++lane) {
    const LaneRay& progress = lanes.at(lane);
    if (!progress.ray) continue;
    const std::vector<Ray<Complex>> path = scene.path_of(*progress.ray, replay);
    // The leg that the lane is following is lit while the lane is active. A finished ray is grey throughout.
    const std::size_t present = progress.has_finished ? path.size() - 1 : std::min(progress.bounces, path.size() - 1);
    const bool is_active = !progress.has_finished && simulator::has_lane(step.lanes, lane);
    for (std::size_t leg = 0; leg <= present; ++leg) {
      const ImVec2 from = screen.at(scene.ahead(path[leg], leg == 0 ? 1 - way_in : 0));
      const bool leaves = leg + 1 == path.size();
      const ImVec2 to =
          screen.at(leaves ? scene.ahead(path[leg], leg == 0 ? 1 + way_in : way_out) : scene.ahead(path[leg + 1], 0));
      Pixel colour =
          progress.has_finished ? colours::faded(colours::faint, 0.3F) : colours::faded(colours::text, 0.55F);
      if (is_active && leg == present) colour = colours::of_step(step);
      draw.AddLine(from, to, colour);
      if (!leaves) draw.AddCircleFilled(to, 2, colour);
    }
  }
}

}  // namespace warpscope::rays
