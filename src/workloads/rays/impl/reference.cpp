// A direct transcription of the formulas in docs/rays.md, all in double. The other implementations are checked against
// this one, so it shares only the tree's boxes with them.

#include <algorithm>
#include <complex>
#include <glm/geometric.hpp>
#include <numbers>
#include <utility>

#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::rays {
namespace {

using glm::dvec3;
using std::numbers::pi;
using Number = std::complex<double>;
constexpr Number j{0, 1};

dvec3 plain(const Vec3d& a) { return {a.x, a.y, a.z}; }
double sin_over(double x) { return x == 0 ? 1 : std::sin(x) / x; }

// A complex vector.
struct Phasor {
  dvec3 re;
  dvec3 im{0};
};

Phasor operator+(const Phasor& a, const Phasor& b) { return {a.re + b.re, a.im + b.im}; }
Phasor times(Number a, const dvec3& b) { return {a.real() * b, a.imag() * b}; }
Phasor cross(const dvec3& a, const Phasor& b) { return {glm::cross(a, b.re), glm::cross(a, b.im)}; }
Number dot(const dvec3& a, const Phasor& b) { return {glm::dot(a, b.re), glm::dot(a, b.im)}; }

struct Nearest {
  double distance = INFINITY;
  dvec3 corner{0};
  dvec3 normal{0};
};

bool meets(const Box& box, const dvec3& from, const dvec3& d, double reach) {
  double enter = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (plain(box.low.as<double>())[axis] - from[axis]) / d[axis];
    const double b = (plain(box.high.as<double>())[axis] - from[axis]) / d[axis];
    enter = std::max(enter, std::min(a, b));
    reach = std::min(reach, std::max(a, b));
  }
  return enter <= reach;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the tree
void search(const TargetGeometry& geometry, Link link, const dvec3& from, const dvec3& d, Nearest& nearest) {
  if (link >= 0) {
    const Node& node = geometry.nodes[link];
    for (const int child : {0, 1}) {
      if (meets(node.boxes[child], from, d, nearest.distance)) search(geometry, node.children[child], from, d, nearest);
    }
    return;
  }
  for (int face = first_face(link); face <= last_face(link); ++face) {
    const Triangle& corners = geometry.mesh.triangles[face];
    const dvec3 a = geometry.mesh.vertices[corners[0]];
    const dvec3 ab = geometry.mesh.vertices[corners[1]] - a;
    const dvec3 ac = geometry.mesh.vertices[corners[2]] - a;
    const dvec3 normal = glm::cross(ab, ac);
    const double facing = glm::dot(normal, d);
    const dvec3 skew = glm::cross(a - from, d);
    const double u = glm::dot(ac, skew) / facing;
    const double v = -glm::dot(ab, skew) / facing;
    const double distance = glm::dot(normal, a - from) / facing;
    constexpr double slack = 1e-12;  // so that a ray along a shared edge hits one of the two faces
    if (u >= -slack && v >= -slack && u + v <= 1 + slack && distance > 0 && distance < nearest.distance) {
      nearest = {distance, a, glm::normalize(normal)};
    }
  }
}

// The field that leaves a hit.
Phasor reflect(const Phasor& e, const dvec3& d, const dvec3& n, double k, const Coating& coating) {
  Number across = -1;
  Number within = 1;
  if (coating.present) {
    const Number epsilon{coating.epsilon.re, coating.epsilon.im};
    const Number mu{coating.mu.re, coating.mu.im};
    const double c = std::abs(glm::dot(n, d));
    Number z = std::sqrt(epsilon * mu - 1.0 + c * c);
    if (z.imag() > 0) z = -z;
    const Number t = std::isinf(coating.thickness) ? 1 : j * std::tan(k * z * double{coating.thickness});
    across = (t * mu / z * c - 1.0) / (t * mu / z * c + 1.0);
    within = (c - t * z / epsilon) / (c + t * z / epsilon);
  }
  const bool head_on = glm::length(glm::cross(d, n)) < 1e-8;
  const dvec3 a = glm::normalize(glm::cross(d, head_on ? dvec3(d.y - d.z, d.z + d.x + 1, 2 - d.x) : n));
  return times(across * dot(a, e), a) + times(within * dot(glm::cross(a, d), e), glm::cross(a, glm::reflect(d, n)));
}

// The fringe coefficients f, g and x for one face of a wedge. `n` is the exterior angle over π, `w` is the radar's
// angle above the face, and `c` is the cosine of the angle between the ray and the edge.
dvec3 fringe(double n, double w, double c) {
  const double lit = w < pi ? 1 : 0;
  double m = std::cos(w) - 2 * c * c / (1 - c * c);
  double q = std::cos(w) + m;
  if (lit == 1 && std::abs(q) < 1e-5) {
    q = 1e-5;
    m = q - std::cos(w);
  }
  const Number psi = std::acos(Number(std::max(-m, -1.0)));  // imaginary when m < -1
  const Number sine = m >= -1 ? std::max(std::sin(psi.real()), 1e-6) : std::sin(psi);
  const double s = std::abs(psi) < 1e-6 ? 1 / n : (std::sin(psi / n) / sine).real();
  const double g = n * (std::cos(w / n) - std::cos(psi / n).real());
  const double pole = lit == 1 ? 1 / q : 0;
  return {std::sin(w / n) / g - std::sin(w) * pole, std::sin(w) * (s / g - pole), s * q / g - 1 / n};
}

constexpr std::pair<int, int> receiver_and_sender[channels] = {{0, 0}, {1, 1}, {0, 1}, {1, 0}};

class ReferenceRun final : public SweepRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : SweepRun(std::move(problem), knobs, context, Where::host) {}

 private:
  struct Bounce {
    dvec3 point;
    dvec3 normal;
    double length;
  };

  [[nodiscard]] Decomposition decompose(Size grid) const override { return undivided(grid, "one thread, row by row"); }

  void begin_direction(const RayGrid& ray_grid) override {
    s_ = plain(ray_grid.to_radar);
    polarisations_ = {plain(ray_grid.v), plain(ray_grid.h)};
    amplitudes_.assign(problem().frequencies.size() * channels, 0);
    rays_that_hit_ = 0;
    hits_ = 0;
  }

  void trace_rows(const RayGrid& ray_grid, int first_row, int end_row) override {
    for (int row = first_row; row < end_row; ++row) {
      for (int column = 0; column < ray_grid.columns; ++column) {
        const std::vector<Bounce> path =
            trace(ray_grid.pitch * ((column - (ray_grid.columns - 1) / 2.0) * plain(ray_grid.u1) +
                                    (row - (ray_grid.rows - 1) / 2.0) * plain(ray_grid.u2)));
        rays_that_hit_ += path.empty() ? 0 : 1;
        hits_ += static_cast<double>(path.size());
        for (std::size_t f = 0; f < problem().frequencies.size(); ++f) add_path(ray_grid, path, f);
      }
    }
  }

  void end_direction(const RayGrid& /*ray_grid*/, double* amplitudes, double* counts) override {
    if (problem().diffraction) {
      for (const Wedge& wedge : problem().geometry->mesh.wedges) add_wedge(wedge);
    }
    for (const Number& amplitude : amplitudes_) {
      *amplitudes++ = amplitude.real();
      *amplitudes++ = amplitude.imag();
    }
    counts[0] = rays_that_hit_;
    counts[1] = hits_;
  }

  [[nodiscard]] Nearest cast(const dvec3& from, const dvec3& d) const {
    Nearest nearest;
    search(*problem().geometry, 0, from, d, nearest);
    return nearest;
  }

  [[nodiscard]] std::vector<Bounce> trace(dvec3 point) const {
    const double diagonal = problem().geometry->mesh.diagonal();
    std::vector<Bounce> path;
    dvec3 d = -s_;
    dvec3 from = point + diagonal * s_;
    double length = 0;
    while (std::ssize(path) < problem().bounce_limit) {
      const Nearest hit = cast(from, d);
      if (std::isinf(hit.distance) || std::abs(glm::dot(hit.normal, d)) < 1e-6) break;
      const dvec3 n = glm::dot(hit.normal, d) < 0 ? hit.normal : -hit.normal;
      const double distance = glm::dot(n, hit.corner - point) / glm::dot(n, d);
      point += distance * d;
      length += distance;
      path.push_back({point, n, length});
      d = glm::reflect(d, n);
      from = point + 1e-5 * diagonal * n;
    }
    return path;
  }

  void add_path(const RayGrid& ray_grid, const std::vector<Bounce>& path, std::size_t frequency) {
    const double wavelength = speed_of_light / problem().frequencies[frequency];
    const double k = 2 * pi / wavelength;
    dvec3 d = -s_;
    std::array sides{plain(ray_grid.u1), plain(ray_grid.u2)};
    std::array fields{Phasor{polarisations_[0]}, Phasor{polarisations_[1]}};
    for (const auto& [point, n, length] : path) {
      Number weight = -j / wavelength * ray_grid.pitch * ray_grid.pitch / std::abs(glm::dot(n, d)) *
                      std::exp(-j * k * (length - glm::dot(s_, point)));
      for (dvec3& u : sides) {
        weight *= sin_over(k * ray_grid.pitch * glm::dot(s_ - d, u - d * glm::dot(n, u) / glm::dot(n, d)) / 2);
        u = glm::reflect(u, n);
      }
      const dvec3 onward = glm::reflect(d, n);
      std::array<Phasor, 2> twice_current;
      for (const int sent : {0, 1}) {
        const Phasor e = std::exchange(fields[sent], reflect(fields[sent], d, n, k, problem().coating));
        twice_current[sent] =
            cross(n, cross(d, e) + cross(onward, fields[sent])) + cross(s_, cross(n, e + fields[sent]));
      }
      for (int channel = 0; channel < channels; ++channel) {
        const auto [p, q] = receiver_and_sender[channel];
        amplitudes_[frequency * channels + channel] += weight * dot(polarisations_[p], twice_current[q]) / 2.0;
      }
      d = onward;
    }
  }

  [[nodiscard]] std::array<double, channels> wedge_strength(const Wedge& wedge) const {
    std::array<double, channels> strength{};
    double w1 = std::atan2(glm::dot(s_, wedge.n1), glm::dot(s_, wedge.a1));
    if (w1 < -1e-9) w1 += 2 * pi;
    if (w1 > wedge.n * pi + 1e-9) return strength;
    for (const double side : {1, -1}) {
      const dvec3 t = side * glm::cross(wedge.a1, wedge.n1);
      const double c = -glm::dot(s_, t);
      if (1 - c * c < 1e-8) return strength;
      const dvec3 fgx = fringe(wedge.n, side == 1 ? w1 : wedge.n * pi - w1, c);
      for (int channel = 0; channel < channels; ++channel) {
        const dvec3 p = polarisations_[receiver_and_sender[channel].first];
        const dvec3 q = polarisations_[receiver_and_sender[channel].second];
        const double p_h = glm::dot(t, glm::cross(-s_, p));
        const double q_h = glm::dot(t, glm::cross(-s_, q));
        strength[channel] += (fgx.x * glm::dot(t, p) * glm::dot(t, q) + fgx.y * p_h * q_h +
                              fgx.z * c * (glm::dot(t, p) * q_h + p_h * glm::dot(t, q)) / 2) /
                             (2 * pi * (1 - c * c));
      }
    }
    return strength;
  }

  void add_wedge(const Wedge& wedge) {
    const std::array<double, channels> strength = wedge_strength(wedge);
    const int pieces = problem().pieces_of(wedge);
    const dvec3 piece = (wedge.to - wedge.from) / static_cast<double>(pieces);
    const dvec3 lift = -1e-4 * problem().geometry->mesh.diagonal() * glm::normalize(wedge.a1 + wedge.a2);
    for (int i = 0; i < pieces; ++i) {
      const dvec3 middle = wedge.from + (i + 0.5) * piece;
      if (!std::isinf(cast(middle + lift, s_).distance)) continue;
      for (std::size_t f = 0; f < problem().frequencies.size(); ++f) {
        const double k = 2 * pi * problem().frequencies[f] / speed_of_light;
        const Number weight =
            glm::length(piece) * sin_over(k * glm::dot(s_, piece)) * std::exp(2.0 * j * k * glm::dot(s_, middle));
        for (int channel = 0; channel < channels; ++channel)
          amplitudes_[f * channels + channel] += strength[channel] * weight;
      }
    }
  }

  dvec3 s_{0};  // towards the radar
  std::array<dvec3, 2> polarisations_{};
  std::vector<Number> amplitudes_;
  double rays_that_hit_ = 0;
  double hits_ = 0;
};

}  // namespace

Implementation reference_implementation() {
  return {.name = "reference",
          .technique = "The formulas as they stand, in double, on one thread",
          .where = Where::host,
          .speed_rank = 0,
          .sources = {"src/workloads/rays/impl/reference.cpp"},
          .memory_bytes = SweepRun::memory_bytes<Where::host>,
          .start = start<ReferenceRun>};
}

}  // namespace warpscope::rays
