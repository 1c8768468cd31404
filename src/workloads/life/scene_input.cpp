#include "workloads/life/scene_input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/digest.hpp"
#include "workloads/life/model/problem.hpp"
#include "workloads/life/model/quadtree.hpp"

namespace warpscope::life {
namespace {

// It covers the cells and where they lie, and not the file's text, so a new comment or line ending is no change.
std::string digest_of_pattern(const Problem& problem) {
  const LifeProblem& life = as_life(problem);
  if (life.input_files.empty()) return {};
  Digest digest;
  digest.add(life.first_step, life.corner.x, life.corner.y, life.pattern_origin.x, life.pattern_origin.y);
  life.pattern->runs.for_each([&](const CellRun& run) { digest.add(run.x, run.y, run.length, run.state); });
  if (life.pattern->tree) {
    for (const Quadtree::Node& node : life.pattern->tree->nodes())
      digest.add(node.level, node.cells, node.quarters[0], node.quarters[1], node.quarters[2], node.quarters[3]);
  }
  return std::move(digest).finish();
}

Values settings_without_pattern(const Problem& problem, std::int64_t first_step) {
  const LifeProblem& life = as_life(problem);
  const Size size = life.board.size;
  return {{"size", Size{std::min(size.width, longest_side), std::min(size.height, longest_side)}},
          {"generation", std::min(first_step, furthest)},
          {"corner", fmt::format("{},{}", life.corner.x, life.corner.y)}};
}

}  // namespace

SceneInput scene_input() { return {.digest = digest_of_pattern, .stand_in = settings_without_pattern}; }

}  // namespace warpscope::life
