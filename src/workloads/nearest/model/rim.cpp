#include "workloads/nearest/model/rim.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/statistics.hpp"
#include "workloads/nearest/model/plane.hpp"

namespace warpscope::nearest {
namespace {

// A triangle on the outline is a bay if the angle that faces the outline is over this. It is below the 120° of a
// hexagonal lattice's ragged side, and above the 112.5° that four spokes give.
const double bay_cosine = std::cos(115 * std::numbers::pi / 180);
// Directions that are closer than this count as the same.
const double alongside_cosine = std::cos(25 * std::numbers::pi / 180);

double cosine_between(Sample a, Sample b) { return dot(a, b) / std::sqrt(squared_norm(a) * squared_norm(b)); }

}  // namespace

Rim::Rim(const Sites& sites) : sites_(sites), mesh_(sites.mesh), outside_(mesh_.edge_limit()) {
  carve_bays();
  std::vector<double> spacings;
  for (std::size_t vertex = 0; vertex < mesh_.vertices().size(); ++vertex) {
    if (mesh_.vertices()[vertex].label == Sites::frame_label || !is_thread(vertex)) continue;
    spacings.push_back(std::sqrt(squared_norm(nearest_neighbour(vertex))));
  }
  if (!spacings.empty()) strip_width_ = median(spacings);
}

// Works inwards from the frame. A bay's other sides are shorter than its mouth, so the carving soon ends.
void Rim::carve_bays() {
  std::vector<int> exposed;
  const auto carve = [&](int edge) {
    for (int side = 0; side < 3; ++side, edge = mesh_.next_in_triangle(edge)) {
      outside_[edge] = true;
      exposed.push_back(Triangulation::reverse(edge));
    }
  };
  for (std::size_t vertex = 0; vertex < mesh_.vertices().size(); ++vertex) {
    if (mesh_.vertices()[vertex].label == Sites::frame_label) mesh_.for_each_edge(vertex, carve);
  }
  while (!exposed.empty()) {
    const int mouth = exposed.back();
    exposed.pop_back();
    if (outside_[mouth]) continue;
    const int in = mesh_.next_in_triangle(mouth);
    if (cosine_between(mesh_.offset(in) * -1, mesh_.offset(mesh_.next_in_triangle(in))) < bay_cosine) carve(mouth);
  }
}

// A thread is a part of the pattern that has no width, such as a lone line of samples.
bool Rim::is_thread(std::size_t vertex) const {
  bool thread = true;
  mesh_.for_each_edge(vertex, [&](int edge) { thread = thread && outside_[edge]; });
  return thread;
}

Sample Rim::nearest_neighbour(std::size_t vertex) const {
  Sample nearest{HUGE_VAL, 0};
  mesh_.for_each_edge(vertex,
                      [&](int edge) { nearest = std::ranges::min(nearest, mesh_.offset(edge), {}, squared_norm); });
  return nearest;
}

// Whether a direction from the vertex leads out of the pattern, and not into it or along its outline.
bool Rim::points_outward(std::size_t vertex, Sample direction) const {
  bool outward = true;
  mesh_.for_each_edge(vertex, [&](int edge) {
    if (outside_[edge]) return;
    const Sample first = mesh_.offset(edge);
    const Sample second = first + mesh_.offset(mesh_.next_in_triangle(edge));
    const bool between = cross(first, direction) >= 0 && cross(direction, second) >= 0;
    if (between || std::max(cosine_between(first, direction), cosine_between(second, direction)) > alongside_cosine)
      outward = false;
  });
  return outward;
}

// Continues the pattern by one step: each inner neighbour gets an image on the far side of the site. That completes a
// lattice's cell exactly, and ends a spoke half a step past its last sample.
void Rim::mirror_inner_neighbours(std::size_t vertex, Cell& cell) const {
  constexpr std::size_t most_mirrored = 16;  // keeps the time linear for a site that has very many neighbours
  // A neighbour across a lattice's diagonal shares no side with the cell, and rounding decides whether it has an edge.
  const double squared_least_side = 1e-6 * squared_norm(nearest_neighbour(vertex));
  std::vector<Sample> images;
  mesh_.for_each_edge(vertex, [&](int edge) {
    const int back = Triangulation::reverse(edge);
    if (outside_[edge] && outside_[back]) return;
    const Sample side = mesh_.circumcentre(edge) - mesh_.offset(edge) - mesh_.circumcentre(back);
    if (squared_norm(side) > squared_least_side) images.push_back(mesh_.offset(back));
  });
  std::ranges::sort(images, {}, squared_norm);
  images.resize(std::min(images.size(), most_mirrored));
  for (const Sample image : images) {
    if (points_outward(vertex, image)) cell.clip_by(image * sites_.unit);
  }
}

// Nothing predicts a thread's width, so all its cells get the same one. Its ends go on for half a step.
void Rim::cut_to_strip(std::size_t vertex, Cell& cell) const {
  const Sample back = nearest_neighbour(vertex);
  const Sample across = perpendicular(back) * (strip_width_ * sites_.unit / std::sqrt(squared_norm(back)));
  cell.clip_by(across);
  cell.clip_by(across * -1);
  bool goes_on = false;
  mesh_.for_each_edge(vertex, [&](int edge) {
    const bool is_site = mesh_.to(edge).label != Sites::frame_label;
    goes_on = goes_on || (is_site && cosine_between(mesh_.offset(edge), back * -1) > alongside_cosine);
  });
  if (!goes_on) cell.clip_by(back * -sites_.unit);
}

double Rim::closed_area(std::size_t vertex, Cell& cell) const {
  bool on_rim = false;
  mesh_.for_each_edge(vertex, [&](int edge) { on_rim = on_rim || outside_[edge]; });
  if (!on_rim) return cell.area({}, HUGE_VAL);
  if (is_thread(vertex)) {
    cut_to_strip(vertex, cell);
    return cell.area({}, HUGE_VAL);
  }
  mirror_inner_neighbours(vertex, cell);
  // In an irregular pattern the images may leave the cell open, so it also reaches no further outward than inward.
  double squared_reach = 0;
  mesh_.for_each_edge(vertex, [&](int edge) {
    if (!outside_[edge]) squared_reach = std::max(squared_reach, squared_norm(mesh_.circumcentre(edge)));
  });
  return cell.area({}, std::sqrt(squared_reach) * sites_.unit);
}

}  // namespace warpscope::nearest
