#include "workloads/stack/prepare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
constexpr std::array file_parameters{"planes", "masters"};

bool has_files(const Values& settings) { return !settings.text("input").empty(); }

// Returns the settings that apply, with defaults filled in. Those of the generator are dropped if files are given.
Values settings_from(const Values& given) {
  Values settings = given.with_defaults(parameters());
  const auto* const generating = std::ranges::find_if(generator_parameters, [&](auto name) { return given.has(name); });
  if (!has_files(settings)) {
    if (generating == generator_parameters.end()) {
      throw BadInput("stack needs frames: give files or a folder, or --generate sky to try it out");
    }
    for (const char* name : file_parameters) settings.erase(name);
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

ReadOptions read_options(const Values& settings) {
  ReadOptions options{.includes_masters = settings.text("masters") == "include"};
  if (settings.text("planes") == "frames") options.grouping = Grouping::frames;
  if (settings.text("planes") == "apart") options.grouping = Grouping::apart;
  return options;
}

std::shared_ptr<const Cube> make_cube(const Values& settings, int axis, const std::stop_token& stop) {
  const auto generated = [&] {
    const ElementType type = *std::ranges::find(all_types(), settings.text("type"), name_of);
    return generate({settings.text("generate"), settings.size("size"), static_cast<int>(settings.integer("depth")),
                     axis, type, static_cast<std::uint64_t>(settings.integer("seed"))},
                    stop);
  };
  const auto cube = std::make_shared<Cube>(
      has_files(settings) ? read_inputs(settings.text("input"), stop, read_options(settings)) : generated());
  cube->take_samples();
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
  if (problem.operation.kind == Operation::Kind::sum) field.tolerance *= problem.layout.depth;
  field.relative_tolerance = wide ? 5e-13 : 1e-6;
  return field;
}

void check_depth(const StackProblem& problem) {
  const Index depth = problem.cube->shape.at(problem.z_axis());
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

// Returns a warning if there are too few frames for clipping to do its job, or else an empty text.
std::string clipping_warning(Operation operation, double depth) {
  const std::string name = to_text(operation);
  if (operation.kind == Operation::Kind::robust && depth < 3) {
    return fmt::format("{} cannot tell an outlier among {} values; it takes at least 3", name, depth);
  }
  if (operation.kind != Operation::Kind::clipped) return {};
  const char* const advice = depth < 3 ? "give more frames" : "use robust:3, or median";
  // `furthest` is the most sigmas that any of `depth` values can lie from their median. That extreme is reached when
  // the other values form two groups.
  const double level = std::floor(depth / 2) + 1;
  const double furthest = std::sqrt(depth * (level + 1) / level);
  if (operation.amount >= furthest)
    return fmt::format("{} can reject nothing among {} values; {}", name, depth, advice);
  // A lone outlier widens sigma itself. The larger it is, the nearer it comes to depth / √(depth - 1) sigmas.
  if (operation.amount * std::sqrt(depth - 1) < depth) return {};
  return fmt::format("one outlier among {} values can pass {} sigma however large it is, so {} leaves most in; {}",
                     depth, operation.amount, name, advice);
}

void add_remarks(StackProblem& problem) {
  const Cube& cube = *problem.cube;
  if (has_files(problem.settings)) {
    problem.notes.push_back(fmt::format("{} {} values", to_text(cube.shape), name_of(problem.type())));
  }
  std::vector<std::string> apart;
  for (const auto& [name, length] : cube.planes.axes()) {
    const bool chips = name == std::string_view("position") && !cube.metadata.ome;
    apart.push_back(fmt::format("{} {}s", format_count(length), chips ? "extension" : name));
  }
  if (!apart.empty()) problem.notes.push_back(fmt::format("{} are kept apart", fmt::join(apart, " × ")));
  problem.notes.insert(problem.notes.end(), cube.origin.notes.begin(), cube.origin.notes.end());
  problem.warnings = cube.origin.warnings;
  if (problem.layout.depth == 1 && problem.planes > 1) {
    problem.warnings.emplace_back("each plane has only one frame; give --planes frames to stack the planes themselves");
  }
  if (std::string warning = clipping_warning(problem.operation, problem.layout.depth); !warning.empty()) {
    problem.warnings.push_back(std::move(warning));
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
  problem->input_files = problem->cube->origin.files;

  const Shape& shape = problem->cube->shape;
  problem->layout = layout_of(shape, problem->z_axis());
  problem->planes = problem->cube->planes.count();
  Shape rest(shape.begin() + std::ssize(problem->cube->planes.axes()), shape.end());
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
