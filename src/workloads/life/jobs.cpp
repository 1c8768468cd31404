#include "workloads/life/jobs.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

namespace warpscope::life {
namespace {

Values soup(std::int64_t side, const char* rule = "B3/S23", double density = 0.5) {
  return {{"size", Size{side, side}}, {"rule", rule}, {"soup", density}};
}

Values pattern(const char* name, Size size, const char* edge) {
  return {{"pattern", std::string("builtin:") + name}, {"size", size}, {"edge", edge}};
}

}  // namespace

std::vector<Job> presets(Where side) {
  const bool gpu = side == Where::device;
  const std::int64_t usual = gpu ? 8192 : 512;
  const std::int64_t large = gpu ? 16384 : 2048;
  return {{"Random soup", soup(usual, "B3/S23", 0.35)},
          {"Large soup", soup(large)},
          {"Glider gun", pattern("glider-gun", {256, 192}, "dead")},
          {"R-pentomino", pattern("r-pentomino", {512, 512}, "dead")},
          {"Acorn", pattern("acorn", {512, 512}, "torus")},
          {"Day & Night", soup(usual, "B3678/S34678")},
          {"Anneal", soup(usual, "B4678/S35678")},
          {"Maze", soup(usual, "B3/S12345", 0.02)},
          {"Empty board", soup(128, "B3/S23", 0)}};
}

std::vector<Job> bench_jobs(Where side) {
  const std::int64_t length = side == Where::device ? 16384 : 2048;
  return {{fmt::format("{0}x{0} torus, B3/S23, 50% soup", length), soup(length)}};
}

std::vector<Job> verify_jobs() {
  // Round each boundary: a word, a vector, a tile, a strip of 30 words, a board thinner than any halo, and one taller
  // than a grid of blocks.
  constexpr auto sizes =
      std::to_array<Size>({{1, 1},    {2, 2},     {1, 37},    {70, 1},    {3, 5},     {31, 31},   {32, 32},   {33, 33},
                           {63, 65},  {64, 64},   {65, 3},    {113, 111}, {127, 129}, {128, 96},  {257, 255}, {511, 19},
                           {513, 40}, {1919, 27}, {1920, 50}, {1921, 9},  {3905, 61}, {449, 401}, {2, 140001}});
  constexpr auto step_counts = std::to_array<std::int64_t>({1, 13, 24, 37, 7, 29, 2, 50});

  // Few rules, because `tuned` compiles for each. Two have B0, with and without S8.
  std::mt19937 random(2024);  // the cases must be the same on every run
  const auto draw = [&](unsigned set, unsigned clear) {
    return Rule{(static_cast<unsigned>(random()) % (1U << 18) | set) & ~clear};
  };
  constexpr unsigned b0 = 1;
  constexpr unsigned s8 = 1 << 17;
  const std::array rules{conway, draw(0, b0), draw(b0, s8), draw(0, b0), draw(b0 | s8, 0)};

  std::vector<Job> jobs;
  for (const Size& size : sizes) {
    for (const char* edge : {"torus", "dead"}) {
      const std::size_t index = jobs.size();
      const std::string rule = to_text(rules[index % rules.size()]);
      const bool costly = size.height > 1000;
      const std::int64_t steps = costly ? 2 : step_counts[(index + index / step_counts.size()) % step_counts.size()];
      jobs.push_back({fmt::format("{} {}, {}, {} steps", warpscope::to_text(size), edge, rule, steps),
                      {{"size", size},
                       {"edge", edge},
                       {"rule", rule},
                       {"soup", 0.4},
                       {"seed", static_cast<std::int64_t>(index)},
                       {"steps", steps}}});
    }
  }
  return jobs;
}

Values small_job_like(const LifeProblem& problem) {
  return {{"size", Size{301, 275}},
          {"rule", problem.settings.at("rule")},
          {"edge", problem.settings.at("edge")},
          {"steps", std::int64_t{37}}};
}

std::vector<Job> size_sweep(const LifeProblem& problem) {
  std::vector<Job> jobs;
  for (std::int64_t side = 16; side <= 32768; side *= 2) {
    jobs.push_back({fmt::format("{0}x{0}", side), soup(side, problem.settings.text("rule").c_str())});
    jobs.back().values.set("edge", problem.settings.at("edge"));
  }
  return jobs;
}

}  // namespace warpscope::life
