#include "workloads/life/runs/board_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "workloads/life/runs/band_kernels.hpp"
#include "workloads/life/runs/cells.hpp"

namespace warpscope::life {
namespace {

std::array<Rule, 2> stored_rules(const Rule& rule) { return {stored_rule(rule, 0), stored_rule(rule, 1)}; }

auto layout_of(const LifeProblem& problem) {
  return std::tuple(problem.board.size, states_of(problem.rule), range_of(problem.rule),
                    std::holds_alternative<RangeRule>(problem.rule));
}

}  // namespace

BoardRun::BoardRun(std::shared_ptr<const Problem> problem, Values knobs, Context& context, Where where)
    : LifeRun(std::move(problem), std::move(knobs), context, where), rules_(stored_rules(this->problem().rule)) {}

Progress BoardRun::advance(std::int64_t target, std::int64_t max_items) {
  if (step() + depth_ > target) next_row_ = 0;

  if (next_row_ == 0 && step() < target) remaining_ = target - step();

  Progress progress;
  while (step() < target) {
    if (next_row_ == 0) depth_ = depth_for(target - step());
    const std::int64_t items_a_row = std::int64_t{width()} * depth_;
    const std::int64_t affordable = (max_items - progress.items) / items_a_row;
    const std::int64_t wanted = std::min<std::int64_t>(height() - next_row_, row_limit(depth_));
    // A pass over all the rows is more efficient, so only the first pass of a slice is ever cut short.
    if (affordable < wanted && progress.items > 0) break;

    const auto rows = static_cast<int>(std::clamp<std::int64_t>(affordable, 1, wanted));
    const Pass pass{{next_row_, next_row_ + rows}, depth_, rules_[step() % 2], rules_[1 - step() % 2]};
    progress.waiting = !ready(pass);
    if (progress.waiting) break;
    compute(pass);
    progress.items += rows * items_a_row;

    next_row_ = pass.end_row % height();
    if (next_row_ == 0) {
      front_ = back_index();
      complete_steps(depth_);
    }
  }
  return progress;
}

void BoardRun::drop_partial_step() { next_row_ = 0; }

void BoardRun::write(std::size_t /*field*/, const Band& band) {
  next_row_ = 0;
  if (band.type == ElementType::bit() && element() == ElementType::bit()) {
    store(band);
    return;
  }
  // The band may come from a run under another rule.
  for (const Region& region : cut_into_bands(band.region, ElementType::u8())) {
    Band part = band;
    part.region = region;
    part.data += (region.y - band.region.y) * band.pitch + row_bytes(band.type, region.x - band.region.x);
    const MutableBand converted = converted_.band(where(), element(), region);
    convert(converted, part, states_of(problem().rule), context());
    store(converted.view());
  }
}

bool BoardRun::retune(std::shared_ptr<const Problem> problem, const Values& knobs) {
  if (layout_of(as_life(*problem)) != layout_of(this->problem())) return false;
  adopt(std::move(problem), knobs);
  rules_ = stored_rules(this->problem().rule);
  remaining_ = std::numeric_limits<std::int64_t>::max();
  next_row_ = 0;
  return true;
}

Decomposition BoardRun::decomposition() const {
  const int depth = latest_depth();
  Decomposition result = decompose(depth);
  result.storage = storage();
  if (const int full = depth_for(std::numeric_limits<std::int64_t>::max()); depth < full) {
    result.summary += fmt::format("; the full depth needs {} generations a frame", full);
  }
  const std::int64_t reach = std::int64_t{depth} * range_of(problem().rule);
  const std::int64_t side = 2 * reach + 1;
  std::string text = reach == 1 ? "itself and its 8 neighbours" : fmt::format("the {0}×{0} cells round it", side);
  if (depth > 1) text += fmt::format(", {} generations earlier", depth);
  result.reads = [=, board = bounds(0), torus = edge() == Edge::torus](Point cell) {
    Reads reads{text};
    for (const int across : {0, -1, 1}) {
      for (const int down : {0, -1, 1}) {
        const Region part =
            intersect({cell.x - reach + across * board.width, cell.y - reach + down * board.height, side, side}, board);
        if (!part.empty() && (torus || (across == 0 && down == 0))) reads.regions.push_back(part);
      }
    }
    return reads;
  };
  return result;
}

std::int64_t BoardRun::population() const { return count_population(*this, context()); }

}  // namespace warpscope::life
