#include "workloads/nearest/model/patterns.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"

namespace warpscope::nearest {
namespace {

using std::numbers::pi;

// A random point of the square from -1 to 1. It depends only on the stream and the index, so a longer pattern begins
// with the same points as a shorter one.
Sample draw(std::uint64_t stream, std::int64_t index) {
  const RandomStream random(stream);
  return {2 * random.uniform_double(2 * index) - 1, 2 * random.uniform_double(2 * index + 1) - 1};
}

Sample polar(double radius, double angle) { return {radius * std::cos(angle), radius * std::sin(angle)}; }

// Returns a function that gives the position of the nth sample of a shot, from -1 to 1. As in MRI, a shot is one spoke,
// arm or line of the pattern.
std::function<Sample(double, double)> trajectory(std::string_view name, const Values& values) {
  const auto shots = static_cast<double>(values.integer("shots"));
  const auto readout = static_cast<double>(values.integer("readout"));
  const auto focused = [power = values.real("focus")](double place) {
    return power == 1 ? place : std::copysign(std::pow(std::abs(place), power), place);
  };
  if (name == "spiral") {
    return [=, turns = values.real("turns")](double shot, double nth) {
      return polar(focused(nth / readout), 2 * pi * (turns * nth / readout + shot / shots));
    };
  }
  if (name == "cartesian") {
    return [=](double shot, double nth) { return Sample{2 * nth / readout - 1, focused(2 * shot / shots - 1)}; };
  }
  if (name == "random") {
    return [=, stream = 2 * values.integer("seed")](double shot, double nth) {
      const Sample point = draw(stream, std::llround(shot * readout + nth));
      const double out = std::max({std::abs(point.x), std::abs(point.y), 0x1p-52});
      return Sample{point.x * focused(out) / out, point.y * focused(out) / out};
    };
  }
  const double turn = name == "radial" ? pi / shots : pi / std::numbers::phi;
  return [=](double shot, double nth) { return polar(focused(2 * nth / readout - 1), shot * turn); };
}

}  // namespace

Samples generate_pattern(std::string_view name, const Values& values) {
  const std::int64_t shots = values.integer("shots");
  const std::int64_t readout = values.integer("readout");
  if (shots * readout > most_samples) {
    throw BadInput(
        fmt::format("{} shots of {} samples pass the limit of {} samples; give fewer shots, or a shorter readout",
                    format_count(shots), format_count(readout), format_count(most_samples)));
  }
  const auto position = trajectory(name, values);
  const double jitter = values.real("jitter") / static_cast<double>(readout);
  const std::int64_t jitter_stream = 2 * values.integer("seed") + 1;
  Samples samples;
  samples.reserve(shots * readout);
  for (std::int64_t shot = 0; shot < shots; ++shot) {
    for (std::int64_t nth = 0; nth < readout; ++nth) {
      const Sample point = position(static_cast<double>(shot), static_cast<double>(nth));
      const Sample shift = draw(jitter_stream, std::ssize(samples));
      samples.push_back({point.x / 2 + jitter * shift.x, point.y / 2 + jitter * shift.y});
    }
  }
  return samples;
}

}  // namespace warpscope::nearest
