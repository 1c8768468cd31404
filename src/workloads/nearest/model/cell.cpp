#include "workloads/nearest/model/cell.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "workloads/nearest/model/plane.hpp"

namespace warpscope::nearest {
namespace {

double angle_between(Sample a, Sample b) { return std::atan2(cross(a, b), dot(a, b)); }

// The area of the part of a polygon that is inside the disc. It is a sum over the edges, each of which makes a signed
// triangle with the centre. Where an edge runs outside the disc, a sector of the disc replaces the triangle.
double area_in_disc(const std::vector<Sample>& corners, Sample centre, double radius) {
  double triangles = 0;
  double angle = 0;
  bool enters = false;
  Sample from = corners.back() - centre;
  for (const Sample& corner : corners) {
    const Sample to = corner - centre;
    const Sample edge = to - from;
    const double length = dot(edge, edge);
    const double closest = -dot(from, edge) / length;
    const Sample foot = from + edge * closest;
    const double half_chord = std::sqrt(std::max(radius * radius - dot(foot, foot), 0.0) / length);
    const double in = std::max(closest - half_chord, 0.0);
    const double out = std::min(closest + half_chord, 1.0);
    if (length > 0 && in < out) {
      enters = true;
      triangles += cross(from, edge) * (out - in);
      if (in > 0) angle += angle_between(from, from + edge * in);
      if (out < 1) angle += angle_between(from + edge * out, to);
    } else {
      angle += angle_between(from, to);
    }
    from = to;
  }
  // If no edge enters the disc, the angles add up to a whole turn if the polygon holds the disc, and otherwise to 0.
  if (!enters && angle < std::numbers::pi) return 0;
  return (triangles + radius * radius * angle) / 2;
}

}  // namespace

void Cell::reset(const Sites& sites, std::size_t vertex) {
  corners_.clear();
  sites.mesh.for_each_edge(vertex, [&](int edge) { corners_.push_back(sites.mesh.circumcentre(edge) * sites.unit); });
}

void Cell::reset(const Extent& box) {
  corners_ = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
}

void Cell::clip_to(const Extent& box) {
  clip({1, 0}, box.high.x);
  clip({0, 1}, box.high.y);
  clip({-1, 0}, -box.low.x);
  clip({0, -1}, -box.low.y);
}

void Cell::clip_by(Sample neighbour) { clip(neighbour, squared_norm(neighbour) / 2); }

void Cell::clip(Sample outward, double limit) {
  const auto past = [&](Sample corner) { return dot(corner, outward) - limit; };
  if (std::ranges::none_of(corners_, [&](Sample corner) { return past(corner) > 0; })) return;
  spare_.clear();
  Sample from = corners_.back();
  for (const Sample& to : corners_) {
    const double before = past(from);
    const double after = past(to);
    // Interpolates from the end of the edge that is kept. The other end may be far away, which would cost precision.
    if (before < 0 && after > 0) spare_.push_back(from + (to - from) * (before / (before - after)));
    if (before > 0 && after < 0) spare_.push_back(to + (from - to) * (after / (after - before)));
    if (after <= 0) spare_.push_back(to);
    from = to;
  }
  corners_.swap(spare_);
}

double Cell::area(Sample centre, double radius) const {
  if (corners_.size() < 3) return 0;
  if (!std::ranges::all_of(corners_, [&](Sample corner) { return in_disc(corner - centre, radius); })) {
    return std::max(area_in_disc(corners_, centre, radius), 0.0);
  }
  double twice = 0;
  for (std::size_t i = 2; i < corners_.size(); ++i)
    twice += cross(corners_[i - 1] - corners_[0], corners_[i] - corners_[0]);
  return std::max(twice / 2, 0.0);
}

}  // namespace warpscope::nearest
