#include "workloads/rays/analysis.hpp"

#include <algorithm>
#include <numbers>

#include "workloads/rays/io/reference_curve.hpp"
#include "workloads/rays/model/closed_forms.hpp"

namespace warpscope::rays {
namespace {

using std::numbers::pi;

// The index of `value` in an evenly spaced list, or nothing if no entry is within `tolerance` of it.
std::optional<std::int64_t> index_of(const std::vector<double>& values, double value, double tolerance) {
  const double place = values.size() == 1 ? 0 : std::round((value - values[0]) / (values[1] - values[0]));
  if (place < 0 || place >= static_cast<double>(values.size())) return std::nullopt;
  const auto index = static_cast<std::int64_t>(place);
  return std::abs(values[index] - value) <= tolerance ? std::optional(index) : std::nullopt;
}

std::vector<Expectation> from_curve(const RaysProblem& problem, int channel) {
  std::vector<Expectation> expected;
  if (channel != vv && channel != hh) return expected;
  for (const ReferencePoint& point : *problem.reference_curve) {
    const auto dbsm = channel == vv ? point.vv_dbsm : point.hh_dbsm;
    const auto frequency = index_of(problem.frequencies, point.frequency_hz, 1e-4 * point.frequency_hz);
    const auto theta = index_of(problem.thetas, point.theta_degrees, 1e-3);
    const auto phi = index_of(problem.phis, point.phi_degrees, 1e-3);
    if (dbsm && frequency && theta && phi) {
      expected.push_back({*theta * std::ssize(problem.phis) + *phi, static_cast<std::size_t>(*frequency), *dbsm});
    }
  }
  return expected;
}

}  // namespace

std::vector<Expectation> expectations(const RaysProblem& problem, int channel) {
  if (problem.reference_curve) return from_curve(problem, channel);
  std::vector<Expectation> expected;
  if (problem.shape == nullptr || problem.coating.present) return expected;
  for (std::size_t frequency = 0; frequency < problem.frequencies.size(); ++frequency) {
    std::optional<CrossSection> form;
    for (std::int64_t direction = 0; direction < problem.directions(); ++direction) {
      // A sphere's series is slow to sum and the same from every direction, so it is summed once for each frequency.
      if (direction == 0 || problem.shape->name != "sphere") {
        form = closed_form(problem.shape->name, problem.dimensions, problem.frequencies[frequency],
                           problem.theta(direction), problem.phi(direction));
      }
      if (!form) continue;
      const double square_metres = std::array{form->vv, form->hh, form->vh, form->vh}[channel];
      if (square_metres > 0) expected.push_back({direction, frequency, to_dbsm(square_metres)});
    }
  }
  return expected;
}

std::optional<double> mean_error_db(const Results& results, const std::vector<Expectation>& expected, int channel) {
  std::vector<double> computed;
  std::vector<double> wanted;
  for (const Expectation& each : expected) {
    if (each.direction >= results.directions()) continue;
    computed.push_back(results.dbsm(each.direction, each.frequency, channel));
    wanted.push_back(each.dbsm);
  }
  return computed.empty() ? std::nullopt : std::optional(austin_score(computed, wanted));
}

RangeProfile range_profile(const RaysProblem& problem, const Results& results, std::int64_t direction, int channel) {
  constexpr int points = 400;
  const std::size_t count = problem.frequencies.size();
  const double step = problem.frequencies[1] - problem.frequencies[0];
  // The profile repeats every c / (2 × step) metres, so no more than that is shown. The span may reach well behind the
  // target, because echoes of many bounces seem to come from there.
  const double diagonal = problem.geometry->mesh.diagonal();
  const double span = std::min(speed_of_light / (2 * std::abs(step)), 3 * diagonal);
  const double nearest = -std::min(span / 2, 0.75 * diagonal);

  std::vector<std::complex<double>> windowed(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double share = static_cast<double>(i + 1) / static_cast<double>(count + 1);
    windowed[i] =
        results.amplitude(direction, i, channel) * (1 - std::cos(2 * pi * share)) / static_cast<double>(count + 1);
  }
  RangeProfile profile;
  for (int point = 0; point < points; ++point) {
    const double range = nearest + span * point / (points - 1);
    const std::complex<double> turn = std::polar(1.0, 4 * pi * step * range / speed_of_light);
    std::complex<double> sum = 0;
    for (std::size_t i = count; i-- > 0;) sum = sum * turn + windowed[i];
    profile.metres.push_back(range);
    profile.dbsm.push_back(to_dbsm(4 * pi * std::norm(sum)));
  }
  return profile;
}

}  // namespace warpscope::rays
