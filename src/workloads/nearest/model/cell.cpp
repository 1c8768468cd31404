#include "workloads/nearest/model/cell.hpp"

#include <cmath>
#include <numbers>

namespace warpscope::nearest {
namespace {

Sample operator+(Sample a, Sample b) { return {a.x + b.x, a.y + b.y}; }
Sample operator-(Sample a, Sample b) { return {a.x - b.x, a.y - b.y}; }
Sample operator*(Sample a, double factor) { return {a.x * factor, a.y * factor}; }
double dot(Sample a, Sample b) { return a.x * b.x + a.y * b.y; }
double cross(Sample a, Sample b) { return a.x * b.y - a.y * b.x; }
double angle_between(Sample a, Sample b) { return std::atan2(cross(a, b), dot(a, b)); }

// Positive if the point is nearer to the neighbour than to the site. Both arguments are relative to the site.
double past_bisector(Sample point, Sample neighbour) { return dot(point * 2 - neighbour, neighbour); }

// The area of the part of a polygon that is inside the disc. It is a sum over the edges, each of which makes a signed
// triangle with the origin. Where an edge runs outside the disc, a sector of the disc replaces the triangle.
double area_in_disc(const std::vector<Sample>& corners, Sample site, double radius) {
  double triangles = 0;
  double angle = 0;
  bool enters = false;
  Sample from = corners.back() + site;
  for (const Sample& corner : corners) {
    const Sample to = corner + site;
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

void Cell::reset(Sample site, const Extent& extent) {
  site_ = site;
  const Sample low = extent.low - site;
  const Sample high = extent.high - site;
  corners_ = {low, {high.x, low.y}, high, {low.x, high.y}};
}

// The cell is convex, so a neighbour that clips any of it clips a corner. For each corner, the point of the box that is
// closest to that corner is the most likely to clip it.
bool Cell::may_be_clipped_from(const Extent& box) const {
  const Sample low = box.low - site_;
  const Sample high = box.high - site_;
  return std::ranges::any_of(corners_, [&](Sample corner) {
    return past_bisector(corner, {std::clamp(corner.x, low.x, high.x), std::clamp(corner.y, low.y, high.y)}) > 0;
  });
}

void Cell::clip_by(Sample neighbour) {
  neighbour = neighbour - site_;
  if (std::ranges::none_of(corners_, [&](Sample corner) { return past_bisector(corner, neighbour) > 0; })) return;
  spare_.clear();
  Sample from = corners_.back();
  for (const Sample& to : corners_) {
    const double before = past_bisector(from, neighbour);
    const double after = past_bisector(to, neighbour);
    // Interpolates from the end of the edge that is kept. The other end may be far away, which would cost precision.
    if (before < 0 && after > 0) spare_.push_back(from + (to - from) * (before / (before - after)));
    if (before > 0 && after < 0) spare_.push_back(to + (from - to) * (after / (after - before)));
    if (after <= 0) spare_.push_back(to);
    from = to;
  }
  corners_.swap(spare_);
}

double Cell::area(double radius) const {
  if (corners_.size() < 3) return 0;
  if (!std::ranges::all_of(corners_, [&](Sample corner) { return in_disc(corner + site_, radius); })) {
    return std::max(area_in_disc(corners_, site_, radius), 0.0);
  }
  double twice = 0;
  for (std::size_t i = 2; i < corners_.size(); ++i)
    twice += cross(corners_[i - 1] - corners_[0], corners_[i] - corners_[0]);
  return std::max(twice / 2, 0.0);
}

}  // namespace warpscope::nearest
