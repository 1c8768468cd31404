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

void draw_path(const ShownScene& scene, const ui::Screen& screen, const std::vector<Ray<Complex>>& path,
               std::size_t last_leg, Pixel earlier_colour, Pixel last_colour) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (std::size_t leg = 0; leg <= last_leg; ++leg) {
    const Pixel colour = leg == last_leg ? last_colour : earlier_colour;
    const ImVec2 from = screen.at(scene.ahead(path[leg], leg == 0 ? 1 - way_in : 0));
    if (leg + 1 == path.size()) {
      draw.AddLine(from, screen.at(scene.ahead(path[leg], leg == 0 ? 1 + way_in : way_out)), colour);
      return;
    }
    const ImVec2 hit = screen.at(scene.ahead(path[leg + 1], 0));
    draw.AddLine(from, hit, colour);
    draw.AddCircleFilled(hit, 2, colour);
  }
}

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
  for (int lane = 0; lane < simulator::warp_size; ++lane) {
    const LaneRay& progress = lanes.at(lane);
    if (!progress.ray) continue;
    const std::vector<Ray<Complex>> path = scene.path_of(*progress.ray, replay);
    // The leg that the lane is following is lit while the lane is active. A finished ray is grey throughout.
    if (progress.has_finished) {
      const Pixel grey = colours::faded(colours::faint, 0.3F);
      draw_path(scene, screen, path, path.size() - 1, grey, grey);
    } else {
      const Pixel white = colours::faded(colours::text, 0.55F);
      draw_path(scene, screen, path, std::min(progress.bounces, path.size() - 1), white,
                simulator::has_lane(step.lanes, lane) ? colours::of_step(step) : white);
    }
  }
}

}  // namespace warpscope::rays
