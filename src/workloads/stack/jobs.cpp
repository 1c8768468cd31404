#include "workloads/stack/jobs.hpp"

#include <fmt/format.h>

#include "workloads/stack/model/operation_text.hpp"
#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {
namespace {

Job generated(const char* generator, Size size, std::int64_t depth, const std::string& operation,
              const std::string& type = "float32", std::int64_t axis = 0) {
  const std::string layout = axis == 0 ? "" : fmt::format(" along axis {}", axis);
  return {
      fmt::format("{} of {}×{}×{} {}{}", operation, size.width, size.height, depth, type, layout),
      {{"generate", generator}, {"size", size}, {"depth", depth}, {"op", operation}, {"type", type}, {"axis", axis}}};
}

Job named(const char* name, Job job) { return {name, std::move(job.values)}; }

Job like(const StackProblem& problem, const char* generator, Size size) {
  return generated(generator, size, problem.layout.depth, to_text(problem.operation), name_of(problem.type()),
                   problem.axis);
}

std::vector<Job> presets_of_sizes(Size sky, Size of_24, Size of_256, Size for_per_pixel) {
  return {named("A median removes the satellites", generated("sky", sky, 7, "median")),
          named("A mean does not", generated("sky", sky, 7, "mean")),
          named("Sorted, rank by rank", generated("sky", sky, 7, "sort")),
          named("Robust clipping, 16-bit", generated("sky", of_24, 24, "robust:3", "uint16")),
          named("A maximum keeps every trail", generated("sky", sky, 7, "max")),
          named("Deep: 256 frames", generated("sky", of_256, 256, "trimmed:0.1")),
          named("Stored with z contiguous", generated("sky", sky, 7, "median", "float32", 2)),
          named("NaN, infinities and ties", generated("awkward", {48, 32}, 9, "median")),
          named("Small enough for per-pixel", generated("sky", for_per_pixel, 5, "median"))};
}

std::vector<Job> presets(Where where) {
  return where == Where::device ? presets_of_sizes({2000, 1000}, {2000, 1000}, {800, 500}, {96, 64})
                                : presets_of_sizes({360, 560}, {300, 400}, {120, 160}, {96, 64});
}

std::vector<Job> simulated_presets() { return presets_of_sizes({192, 288}, {96, 144}, {32, 48}, {24, 16}); }

bool suits_simulator(const Problem& problem) { return problem.items_per_step <= 400'000; }

std::vector<Job> bench_jobs(Where where) {
  std::vector jobs{generated("noise", {1000, 1000}, 5, "sort")};
  if (where == Where::host) {
    jobs.push_back(generated("noise", {256, 256}, 32, "median"));
    return jobs;
  }
  jobs.push_back(generated("noise", {8192, 8192}, 5, "sort"));
  jobs.push_back(generated("noise", {4096, 4096}, 32, "sort"));
  jobs.push_back(generated("noise", {1024, 1024}, 256, "sort"));
  jobs.push_back(generated("noise", {64, 64}, 5, "sort"));
  return jobs;
}

// These cover every type, operation and axis, with depths just below and just above those at which an implementation
// changes its method.
std::vector<Job> verify_jobs() {
  const auto awkward = [](auto... recipe) { return generated("awkward", recipe...); };
  return {awkward(Size{1, 1}, 1, "median"),
          awkward(Size{132, 127}, 5, "sort"),
          awkward(Size{31, 9}, 2, "clipped:1", "uint8"),
          awkward(Size{20, 13}, 4, "median", "uint16", 1),
          awkward(Size{37, 7}, 8, "sort", "int8", 2),
          awkward(Size{26, 10}, 9, "percentile:37.5", "float64"),
          awkward(Size{67, 3}, 32, "rank:31", "uint32"),
          awkward(Size{19, 11}, 33, "trimmed:0.2", "int32", 2),
          awkward(Size{43, 3}, 65, "sort", "float64", 1),
          awkward(Size{29, 5}, 100, "clipped:2", "float32", 2),
          awkward(Size{35, 3}, 257, "sort", "int16"),
          awkward(Size{9, 8}, 1000, "mean"),
          awkward(Size{7, 3}, 4096, "median"),
          awkward(Size{36, 9}, 5, "robust:3", "uint16"),
          awkward(Size{23, 6}, 24, "robust:2.5", "float64", 1),
          awkward(Size{21, 5}, 130, "robust:2", "float32", 2),
          awkward(Size{28, 7}, 6, "min", "int16"),
          awkward(Size{33, 5}, 70, "max"),
          awkward(Size{40, 3}, 7, "sum", "uint8", 1),
          awkward(Size{17, 6}, 66, "std")};
}

std::vector<Job> simulated_verify_jobs() {
  const auto awkward = [](auto... recipe) { return generated("awkward", recipe...); };
  return {awkward(Size{1, 1}, 1, "median"),
          awkward(Size{37, 7}, 5, "sort"),
          awkward(Size{13, 5}, 16, "median"),
          awkward(Size{11, 3}, 9, "clipped:2", "uint16", 2),
          awkward(Size{5, 3}, 65, "sort", "float64", 1),
          awkward(Size{7, 1}, 130, "robust:2")};
}

Values small_job_like(const Problem& any_problem) {
  const StackProblem& problem = as_stack(any_problem);
  // `tuned` uses wide loads when the stride is a multiple of 4, so the small job's is one too if the real stack's is.
  const Index width = problem.layout.stride % 4 == 0 ? 36 : 37;
  return like(problem, "awkward", {width, problem.layout.depth > 256 ? 2 : 9}).values;
}

std::vector<Job> size_sweep(const Problem& any_problem) {
  const StackProblem& problem = as_stack(any_problem);
  constexpr Index most_bytes = Index{3} << 29;
  std::vector<Job> jobs;
  for (Index side = 8; side <= 8192 && side * side * problem.layout.depth * problem.type().bytes <= most_bytes;
       side *= 2) {
    jobs.push_back({fmt::format("{0}×{0}", side), like(problem, "noise", {side, side}).values});
  }
  return jobs;
}

}  // namespace

JobLists job_lists() {
  return {presets,    bench_jobs,        verify_jobs,           small_job_like,
          size_sweep, simulated_presets, simulated_verify_jobs, suits_simulator};
}

}  // namespace warpscope::stack
