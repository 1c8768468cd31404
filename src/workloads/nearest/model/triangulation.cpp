#include "workloads/nearest/model/triangulation.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/host.hpp"
#include "workloads/nearest/model/plane.hpp"

namespace warpscope::nearest {
namespace {

using Vertex = Triangulation::Vertex;
using Wide = __int128_t;

constexpr int edges_per_vertex = 6;  // a planar graph has under three edges a vertex, and each has two directions

// The cross product and the dot product of a - origin and b - origin.
Wide cross_at(const Vertex& origin, const Vertex& a, const Vertex& b) {
  return Wide{a.x - origin.x} * (b.y - origin.y) - Wide{a.y - origin.y} * (b.x - origin.x);
}
Wide dot_at(const Vertex& origin, const Vertex& a, const Vertex& b) {
  return Wide{a.x - origin.x} * (b.x - origin.x) + Wide{a.y - origin.y} * (b.y - origin.y);
}

// Whether `point` is strictly inside the circle through a, b and c, which run anticlockwise. The determinant has about
// 250 bits, so it is summed as three digits in base 2⁶².
bool in_circle(const Vertex& a, const Vertex& b, const Vertex& c, const Vertex& point) {
  constexpr int bits = 62;
  const auto upper = [](Wide value) { return static_cast<std::int64_t>(value >> bits); };
  const auto lower = [](Wide value) { return static_cast<std::int64_t>(value) & ((std::int64_t{1} << bits) - 1); };
  Wide high = 0;
  Wide middle = 0;
  Wide low = 0;
  const auto add_product = [&](Wide p, Wide q) {
    high += Wide{upper(p)} * upper(q);
    middle += Wide{upper(p)} * lower(q) + Wide{lower(p)} * upper(q);
    low += Wide{lower(p)} * lower(q);
  };
  add_product(dot_at(point, a, a), cross_at(point, b, c));
  add_product(dot_at(point, b, b), cross_at(point, c, a));
  add_product(dot_at(point, c, c), cross_at(point, a, b));
  middle += low >> bits;
  high += middle >> bits;
  return high > 0 || (high == 0 && (lower(middle) != 0 || lower(low) != 0));
}

// The order from left to right. With `by_y` the plane is first turned by a right angle, which changes no other test.
bool comes_before(const Vertex& a, const Vertex& b, bool by_y) {
  return by_y ? std::pair(a.y, -a.x) < std::pair(b.y, -b.x) : std::pair(a.x, a.y) < std::pair(b.x, b.y);
}

bool is_tall(std::span<const Vertex> vertices) {
  const auto [left, right] = std::ranges::minmax(vertices, {}, &Vertex::x);
  const auto [bottom, top] = std::ranges::minmax(vertices, {}, &Vertex::y);
  return top.y - bottom.y > right.x - left.x;
}

}  // namespace

Triangulation::Triangulation(std::vector<Vertex> vertices, const std::stop_token& stop)
    : vertices_(std::move(vertices)), edges_(edges_per_vertex * vertices_.size()), first_edges_(vertices_.size()) {
  build(0, static_cast<int>(vertices_.size()), stop);
  if (stop.stop_requested()) *this = {};
  for (int edge = 0; edge < std::ssize(edges_); ++edge) {
    if (edges_[edge].origin >= 0) first_edges_[edges_[edge].origin] = edge;
  }
}

Sample Triangulation::offset(int edge) const {
  return {static_cast<double>(to(edge).x - from(edge).x), static_cast<double>(to(edge).y - from(edge).y)};
}

// The centre is on the edge's bisector, at a distance set by the cotangent of the opposite angle. That is a ratio of
// two exact numbers, so the thinnest triangle loses no digits.
Sample Triangulation::circumcentre(int edge) const {
  const Vertex& apex = to(next_in_triangle(edge));
  const double cotangent = static_cast<double>(dot_at(apex, from(edge), to(edge))) /
                           static_cast<double>(cross_at(apex, from(edge), to(edge)));
  const Sample half = offset(edge) * 0.5;
  return half + perpendicular(half) * cotangent;
}

// Cutting across the longer side keeps the seam short, so that merging removes few edges.
// NOLINTNEXTLINE(misc-no-recursion): each call halves the range.
Triangulation::Part Triangulation::build(int begin, int end, const std::stop_token& stop) {
  constexpr int least_for_two_threads = 1 << 12;
  if (end - begin <= 3) return build_smallest(begin, end);
  if (stop.stop_requested()) return {};
  const int middle = (begin + end) / 2;
  const std::span range = std::span(vertices_).subspan(begin, end - begin);
  const bool by_y = is_tall(range);
  std::ranges::nth_element(range, range.begin() + (middle - begin),
                           [by_y](const Vertex& a, const Vertex& b) { return comes_before(a, b, by_y); });
  Part left;
  Part right;
  if (end - begin >= least_for_two_threads) {
    in_parallel([&] { left = build(begin, middle, stop); }, [&] { right = build(middle, end, stop); });
  } else {
    left = build(begin, middle, stop);
    right = build(middle, end, stop);
  }
  return stop.stop_requested() ? Part{} : merge(left, right, by_y);
}

Triangulation::Part Triangulation::build_smallest(int begin, int end) {
  std::sort(vertices_.begin() + begin, vertices_.begin() + end,
            [](const Vertex& a, const Vertex& b) { return comes_before(a, b, false); });
  const int spare = edges_per_vertex * begin;
  for (int edge = spare; edge < edges_per_vertex * end; edge += 2) {
    edges_[edge] = {-1, edge, edge};
    splice(edge, spare);
  }
  const int first = add_edge(begin, begin + 1, spare);
  if (end - begin == 2) return {first, spare};
  const int second = add_edge(begin + 1, begin + 2, spare);
  splice(reverse(first), second);
  const Wide turn = cross_at(from(first), from(second), to(second));
  if (turn != 0) connect(second, first, spare);
  return {turn < 0 ? reverse(first) : first, spare};
}

// Joins the parts by their lower common tangent, and then sews the seam upwards from it, a triangle at a time.
Triangulation::Part Triangulation::merge(Part left, Part right, bool by_y) {
  const auto next_on_hull = [&](int edge) { return edges_[reverse(edge)].anticlockwise; };
  const auto outermost = [&](int hull, bool leftmost) {
    int best = hull;
    for (int edge = next_on_hull(hull); edge != hull; edge = next_on_hull(edge)) {
      if (comes_before(from(edge), from(best), by_y) == leftmost) best = edge;
    }
    return best;
  };
  int left_foot = edges_[outermost(left.hull, false)].clockwise;
  int right_foot = outermost(right.hull, true);
  while (true) {
    if (cross_at(from(right_foot), from(left_foot), to(left_foot)) > 0) {
      left_foot = next_in_triangle(left_foot);
    } else if (cross_at(from(left_foot), from(right_foot), to(right_foot)) < 0) {
      right_foot = next_on_hull(right_foot);
    } else {
      break;
    }
  }

  const int spare = left.spare;
  splice(spare, right.spare);
  const int tangent = connect(reverse(right_foot), left_foot, spare);
  for (int base = tangent;;) {
    const int on_left = next_candidate(base, true, spare);
    const int on_right = next_candidate(base, false, spare);
    if (on_left < 0 && on_right < 0) return {reverse(tangent), spare};
    const bool takes_right =
        on_left < 0 || (on_right >= 0 && in_circle(to(base), from(base), to(on_left), to(on_right)));
    base = takes_right ? connect(on_right, reverse(base), spare) : connect(reverse(base), reverse(on_left), spare);
  }
}

// The edge from one end of `base` that could be a side of the next triangle of the seam, or -1 if that part has none.
// `base` runs from right to left. Edges that the other part has made invalid are removed on the way.
int Triangulation::next_candidate(int base, bool on_left, int spare) {
  const auto turn = [&](int edge) { return on_left ? edges_[edge].anticlockwise : edges_[edge].clockwise; };
  const int start = on_left ? reverse(base) : base;
  int edge = turn(start);
  if (cross_at(to(edge), to(base), from(base)) <= 0) return -1;
  while (turn(edge) != start && in_circle(to(base), from(base), to(edge), to(turn(edge)))) {
    remove_edge(std::exchange(edge, turn(edge)), spare);
  }
  return edge;
}

// Joins the rings of two edges if they differ, and otherwise parts their ring in two.
void Triangulation::splice(int a, int b) {
  std::swap(edges_[a].anticlockwise, edges_[b].anticlockwise);
  edges_[edges_[a].anticlockwise].clockwise = a;
  edges_[edges_[b].anticlockwise].clockwise = b;
}

int Triangulation::add_edge(int from, int to, int spare) {
  const int edge = edges_[spare].anticlockwise;
  splice(edge, spare);
  edges_[edge].origin = from;
  edges_[reverse(edge)] = {to, reverse(edge), reverse(edge)};
  return edge;
}

// Adds an edge from the end of `a` to the start of `b`, so that the three have one face on their left.
int Triangulation::connect(int a, int b, int spare) {
  const int edge = add_edge(edges_[reverse(a)].origin, edges_[b].origin, spare);
  splice(edge, next_in_triangle(a));
  splice(reverse(edge), b);
  return edge;
}

void Triangulation::remove_edge(int edge, int spare) {
  for (const int each : {edge, reverse(edge)}) {
    splice(each, edges_[each].clockwise);
    edges_[each].origin = -1;
  }
  splice(edge, spare);
}

}  // namespace warpscope::nearest
