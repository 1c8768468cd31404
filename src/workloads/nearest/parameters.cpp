#include "workloads/nearest/parameters.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace warpscope::nearest {
namespace {

using Role = Parameter::Role;

// The limits on an extent's sides. Within them, every squared distance that matters is a normal float.
constexpr double shortest_side = 1e-9;
constexpr double longest_side = 1e9;

// What comes before the first `mark` and after it. With no mark, the second part is empty.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return {text.substr(0, at), at == std::string_view::npos ? std::string_view() : text.substr(at + 1)};
}

std::optional<std::pair<double, double>> parse_pair(std::string_view text) {
  const auto number = [](std::string_view part) {
    return parse_real(trim(part).substr(trim(part).starts_with('+') ? 1 : 0));
  };
  const auto [before, after] = cut_at(text, ':');
  const auto first = number(before);
  const auto second = number(after);
  return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

double up_to_two_digits(double value) {
  const double exponent = std::floor(std::log10(value)) - 1;
  const double power = std::pow(10.0, std::abs(exponent));
  return exponent < 0 ? std::ceil(value * power) / power : std::ceil(value / power) * power;
}

// A square that holds all the samples. It is centred on the origin if they surround the origin, as in k-space.
Extent square_round(const Samples& samples) {
  const Extent box = box_round(samples);
  const double slack = box.longer_side() / 8;
  const bool round_origin =
      std::max({box.low.x, box.low.y, -box.high.x, -box.high.y}) <= slack && std::min(box.low.x, box.low.y) < 0;
  const Sample centre = round_origin ? Sample{} : box.centre();
  const double reach =
      std::max({centre.x - box.low.x, centre.y - box.low.y, box.high.x - centre.x, box.high.y - centre.y});
  const double half = reach > 0 ? up_to_two_digits(reach) : 1;
  return {{centre.x - half, centre.y - half}, {centre.x + half, centre.y + half}};
}

Extent parse_ranges(std::string_view text) {
  const auto [across, down] = cut_at(text, ',');
  const auto x = parse_pair(across);
  const auto y = across.size() == text.size() ? x : parse_pair(down);
  if (!x || !y)
    throw BadInput(fmt::format("extent cannot be {}: give X0:X1,Y0:Y1, such as -1:1,0:2.5, or auto", quote(text)));
  if (x->second <= x->first || y->second <= y->first) {
    throw BadInput(fmt::format("extent cannot be {}: give an X1 above X0, and a Y1 above Y0", quote(text)));
  }
  return {{x->first, y->first}, {x->second, y->second}};
}

}  // namespace

const std::vector<Parameter>& parameters() {
  static const std::vector<Parameter> all = {
      {.name = "samples",
       .label = "Samples",
       .help = "An .npy or text file of positions, or a pattern: radial, golden-angle, spiral, cartesian or random",
       .initial = "",
       .role = Role::input},
      {.name = "header",
       .label = "Header",
       .help = "Whether a table's first row of numbers is a header, like the 0,1 that pandas writes, and not a sample",
       .initial = "auto",
       .choices = {"auto", "yes", "no"}},
      {.name = "shots",
       .label = "Shots",
       .help = "A pattern's spokes, arms or lines",
       .initial = std::int64_t{55},
       .role = Role::live,
       .min = 1,
       .max = 16384},
      {.name = "readout",
       .label = "Readout",
       .help = "A pattern's samples in each shot",
       .initial = std::int64_t{64},
       .role = Role::live,
       .min = 1,
       .max = 65536,
       .unit = "samples"},
      {.name = "turns",
       .label = "Turns",
       .help = "How often each arm of a spiral goes round",
       .initial = 1.0,
       .role = Role::live,
       .min = 0,
       .max = 512,
       .unit = "turns"},
      {.name = "focus",
       .label = "Focus",
       .help = "Crowds a pattern towards its centre: the distance from there is raised to this power",
       .initial = 1.0,
       .role = Role::live,
       .min = 1,
       .max = 4},
      {.name = "jitter",
       .label = "Jitter",
       .help = "Shifts each sample of a pattern at random along each axis, by up to so many steps of 1/readout",
       .initial = 0.0,
       .role = Role::live,
       .min = 0,
       .max = 2,
       .unit = "steps"},
      {.name = "seed",
       .label = "Seed",
       .help = "Of the random pattern, and of the jitter",
       .initial = std::int64_t{1},
       .role = Role::live,
       .min = 0,
       .max = 1'000'000},
      {.name = "grid",
       .label = "Grid",
       .help = "The pixels across and down",
       .initial = Size{512, 512},
       .min = 1,
       .max = 1 << 20,
       .unit = "pixels",
       .suggestions = {"256x256", "512x512", "1024x1024", "2048x2048", "4096x4096", "8192x8192"}},
      {.name = "extent",
       .label = "Extent",
       .help = "What the grid covers, in the samples' units: X0:X1,Y0:Y1, or auto for a square round the samples",
       .initial = "auto",
       .role = Role::live,
       .suggestions = {"auto\tround the samples", "-0.5:0.5", "-3.1416:3.1416", "-128:128"}},
      {.name = "radius",
       .label = "Radius",
       .help =
           "Where the cells and the gap search end: at the pattern's outline, at a disc round the origin (a radius, "
           "or auto), or at the extent (none). The default is outline, or none if an extent is given",
       .initial = "",
       .role = Role::live,
       .suggestions = {"outline\tthe pattern's own", "auto\tto the furthest sample", "none\tthe whole extent"}},
      {.name = "batch",
       .label = "Batch",
       .help = "Plays the acquisition: each map has this many more samples than the last. 0 takes all at once",
       .initial = std::int64_t{0},
       .role = Role::live,
       .min = 0,
       .max = most_samples,
       .unit = "samples"},
      {.name = "move",
       .label = "Moved",
       .help = "Puts a sample elsewhere: NUMBER=X:Y, with commas between several",
       .initial = "",
       .role = Role::live,
       .separator = ','},
  };
  return all;
}

Extent parse_extent(std::string_view text, const Samples& samples) {
  const Extent extent = lower_case(trim(text)) == "auto" ? square_round(samples) : parse_ranges(text);
  const auto allowed = [](double side) { return side >= shortest_side && side <= longest_side; };
  if (!allowed(extent.width()) || !allowed(extent.height())) {
    throw BadInput(
        fmt::format("extent {} is {:.3g} by {:.3g}, and a side may be from {:g} to {:g}; give another, or "
                    "rescale the samples",
                    quote(text), extent.width(), extent.height(), shortest_side, longest_side));
  }
  return extent;
}

double parse_radius(std::string_view text, const Samples& samples) {
  const std::string word = lower_case(trim(text));
  if (word == "none" || word == "outline") return HUGE_VAL;
  if (word == "auto") {
    double furthest = 0;
    for (const Sample& sample : samples) furthest = std::max(furthest, sample.x * sample.x + sample.y * sample.y);
    return std::sqrt(furthest);
  }
  const auto radius = parse_real(text);
  if (!radius || *radius <= 0)
    throw BadInput(fmt::format("radius cannot be {}: give a number above 0, outline, auto or none", quote(text)));
  return *radius;
}

Moves parse_moves(std::string_view text) {
  Moves moves;
  while (!trim(text).empty()) {
    const auto [move, rest] = cut_at(text, ',');
    const auto [before, after] = cut_at(move, '=');
    const auto number = parse_integer(before);
    const auto position = parse_pair(after);
    if (!number || !position)
      throw BadInput(fmt::format("move cannot be {}: give NUMBER=X:Y, such as 12=0.5:-0.25", quote(move)));
    moves[*number] = {position->first, position->second};
    text = rest;
  }
  return moves;
}

std::string format_moves(const Moves& moves) {
  std::string text;
  for (const auto& [number, to] : moves) text += fmt::format("{}{}={}:{}", text.empty() ? "" : ",", number, to.x, to.y);
  return text;
}

}  // namespace warpscope::nearest
