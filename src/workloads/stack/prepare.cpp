#include "workloads/stack/prepare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "workloads/stack/io/inputs.hpp"
#include "workloads/stack/model/generate.hpp"
#include "workloads/stack/model/operation_text.hpp"
#include "workloads/stack/parameters.hpp"

namespace warpscope::stack {
namespace {

constexpr std::array generator_parameters{"generate", "size", "depth", "type", "seed"};

bool has_files(const Values& settings) { return !settings.text("input").empty(); }

// Returns the settings that apply, with defaults filled in. Those of the generator are dropped if files are given.
Values settings_from(const Values& given) {
  Values settings = given.with_defaults(parameters());
  const auto* const generating = std::ranges::find_if(generator_parameters, [&](auto name) { return given.has(name); });
  if (!has_files(settings)) {
    if (generating == generator_parameters.end()) {
      throw BadInput("stack needs frames: give files or a folder, or --generate sky to try it out");
    }
  } else if (generating != generator_parameters.end()) {
    throw BadInput(fmt::format("--{} is for a generated stack; leave it out with files", *generating));
  } else {
    for (const char* name : generator_parameters) settings.erase(name);
  }
  return settings;
}

bool same_cube(Values a, Values b) {
  for (Values* values : {&a, &b}) {
    values->erase("op");
    if (has_files(*values)) values->erase("axis");
  }
  return a == b;
}

std::shared_ptr<const Cube> make_cube(const Values& settings, int axis, const std::stop_token& stop) {
  const auto generated = [&] {
    const ElementType type = *std::ranges::find(all_types(), settings.text("type"), name_of);
    return generate({settings.text("generate"), settings.size("size"), static_cast<int>(settings.integer("depth")),
                     axis, type, static_cast<std::uint64_t>(settings.integer("seed"))},
                    stop);
  };
  const auto cube =
      std::make_shared<Cube>(has_files(settings) ? read_inputs(settings.text("input"), stop) : generated());
  cube->take_sample();
  return cube;
}

// Every implementation adds in double precision. So results differ only by one rounding to the result's type (the
// relative tolerance) or, where values cancel, by a few roundings of a typical value (the absolute tolerance).
Field result_field(const StackProblem& problem) {
  const ElementType type = problem.result_type();
  const bool wide = Operation{}.result_type(type).bytes == 8;
  Field field{.name = "result", .type = wide ? ElementType::f64() : ElementType::f32()};
  if (problem.operation.exact()) return field;
  std::vector<double> magnitudes;
  for (const double value : problem.cube->sample) {
    if (value != 0) magnitudes.push_back(std::abs(value));
  }
  field.tolerance = magnitudes.empty() ? 0 : 1e-13 * median(magnitudes);
  field.relative_tolerance = wide ? 5e-13 : 1e-6;
  return field;
}

void check_depth(const StackProblem& problem) {
  const Index depth = problem.cube->shape.at(problem.axis);
  const std::string along = problem.axis == 0 ? "frames" : fmt::format("values along axis {}", problem.axis);
  if (depth > deepest_column) {
    throw BadInput(fmt::format("the stack has {} {}, and the most is {}; stack it in parts", format_count(depth), along,
                               format_count(deepest_column)));
  }
  if (problem.operation.kind == Operation::Kind::rank && problem.operation.amount >= static_cast<double>(depth)) {
    throw BadInput(fmt::format("op cannot be '{}': there is no rank {} in {} {}; give 0 to {}",
                               to_text(problem.operation), problem.operation.amount, depth, along, depth - 1));
  }
}

void add_remarks(StackProblem& problem) {
  const double depth = problem.layout.depth;
  problem.warnings = problem.cube->warnings;
  if (has_files(problem.settings)) {
    problem.notes.push_back(fmt::format("{} {} values", to_text(problem.cube->shape), name_of(problem.type())));
  }
  // `furthest` is the most sigmas that any of `depth` values can lie from their median. That extreme is reached when
  // the other values form two groups.
  const double level = std::floor(depth / 2) + 1;
  const double furthest = std::sqrt(depth * (level + 1) / level);
  if (problem.operation.kind == Operation::Kind::clipped && problem.operation.amount >= furthest) {
    problem.warnings.push_back(fmt::format("{} can reject nothing among {} values; give fewer sigmas, or use median",
                                           to_text(problem.operation), depth));
  }
}

}  // namespace

std::shared_ptr<const StackProblem> make_problem(const Values& values, const StackProblem* previous,
                                                 const std::stop_token& stop) {
  const auto problem = std::make_shared<StackProblem>();
  Values& settings = problem->settings = settings_from(values);
  problem->operation = parse_operation(settings.text("op"));
  problem->axis = static_cast<int>((settings.integer("axis") + 3) % 3);
  settings.set("op", to_text(problem->operation));
  settings.set("axis", std::int64_t{problem->axis});

  const bool reuse = previous != nullptr && same_cube(previous->settings, settings);
  problem->cube = reuse ? previous->cube : make_cube(settings, problem->axis, stop);
  check_depth(*problem);

  Shape rest = problem->cube->shape;
  problem->layout = layout_of(rest, problem->axis);
  rest.erase(rest.begin() + problem->axis);
  problem->size = {rest[1], rest[0]};
  problem->channels = rest.size() > 2 ? static_cast<int>(rest[2]) : 1;

  problem->fields = {result_field(*problem)};
  problem->items_per_step = static_cast<double>(count_of(problem->cube->shape));
  problem->last_step = 1;
  add_remarks(*problem);
  return problem;
}

}  // namespace warpscope::stack
