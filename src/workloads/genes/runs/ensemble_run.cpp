#include "workloads/genes/runs/ensemble_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <thread>

#include "core/text.hpp"
#include "workloads/genes/runs/ensemble_kernels.hpp"

namespace warpscope::genes {
namespace {

constexpr double longest_launch = 200;  // the most steps, and the most decay times (1/d), that a launch covers
constexpr int small_network = 1024;     // in genes and edges

constexpr std::int64_t float_bytes = sizeof(float);

Reads reads_of(const Network& network, int runs, Point item) {
  constexpr int most_shown = 256;
  const auto gene = static_cast<int>(runs == 1 ? item.x : item.y);
  Reads reads{fmt::format("{}'s {} activators and {} inhibitors", network.names[gene],
                          format_count(network.length(gene)), format_count(network.length(network.genes() + gene)))};
  for (const int list : {gene, network.genes() + gene}) {
    for (int i = 0; i < std::min(network.length(list), most_shown); ++i) {
      const int source = network.source[network.first[list] + i];
      reads.regions.push_back(runs == 1 ? Region{source, 0, 1, 1} : Region{item.x, source, 1, 1});
    }
  }
  return reads;
}

}  // namespace

Decomposition in_columns(const GenesProblem& problem, std::int64_t runs, std::int64_t rows, bool staged) {
  const Size shape = problem.shape();
  const auto owner = [=, one_run = problem.runs == 1](Point item) {
    const Region all{0, 0, shape.width, shape.height};
    const Region part = one_run ? all : intersect(cell_round(item, {runs, shape.height}), all);
    const std::int64_t gene = one_run ? item.x : item.y;
    const std::int64_t warp_rows = std::max<std::int64_t>(warp_threads / runs, 1);
    const Region genes = intersect({0, gene - gene % rows % warp_rows, 1, warp_rows}, {0, gene - gene % rows, 1, rows});
    Region warp = one_run ? Region{genes.y, 0, genes.height, 1} : Region{part.x, genes.y, runs, genes.height};
    if (rows == 1 && !one_run) warp = cell_round(item, {warp_threads, shape.height});
    return Owner{{part.x / runs, 0},
                 Point{one_run ? 0 : item.x - part.x, gene % rows},
                 part,
                 intersect(warp, part),
                 staged ? part : Region{}};
  };
  return {.items = {0, 0, shape.width, shape.height},
          .summary = fmt::format("{} blocks of {}×{} threads, each with whole runs",
                                 format_count(divide_up(problem.runs, runs)), runs, rows),
          .owner = owner};
}

Size block_of_items(const GenesProblem& problem, std::int64_t threads) {
  const auto at_least = [](int count) { return std::int64_t{std::bit_ceil(static_cast<unsigned>(count))}; };
  const std::int64_t rows =
      std::min(threads / std::min(at_least(problem.runs), warp_threads), at_least(problem.genes()));
  return {threads / rows, rows};
}

Decomposition in_blocks_of_items(const GenesProblem& problem, std::int64_t threads) {
  const Size block = block_of_items(problem, threads);
  if (problem.runs == 1 && block.width == 1) return in_line(problem.shape(), threads);
  if (problem.runs == 1) {
    Decomposition one_block = in_columns(problem, block.width, block.height, false);
    one_block.summary = fmt::format("one block of {}×{} threads, with a row for each gene", block.width, block.height);
    return one_block;
  }
  Decomposition result = in_blocks(problem.shape(), block);
  result.shared_row_bytes = block.width * float_bytes;
  result.owner = [across = divide_up(problem.runs, block.width), in_grid = std::move(result.owner)](Point item) {
    Owner owner = in_grid(item);
    owner.block = {owner.block.y * across + owner.block.x, 0};
    return owner;
  };
  return result;
}

EnsembleRun::EnsembleRun(std::shared_ptr<const Problem> any_problem, Values knobs, Context& context, Where where)
    : BaseRun(std::move(any_problem), std::move(knobs), context, where),
      first_(uploaded(problem().network->first, where, context)),
      source_(uploaded(problem().network->source, where, context)),
      edge_weights_(uploaded(*problem().weights, where, context)),
      weights_(where, float_bytes * std::max(problem().network->edges(), 1) * problem().runs),
      basal_(uploaded(problem().basal, where, context)),
      levels_{Memory(where, level_bytes()), Memory(where, level_bytes())},
      controllers_(where, problem().runs * std::int64_t{sizeof(SubstepController)}) {
  context.fill_with_zeros(where, levels_[front_].data(), level_bytes());
  if (problem().fields.size() > 1 && !problem().fit) second_field_ = Memory(where, level_bytes());
  draw_weights();
}

double EnsembleRun::memory_bytes(const Problem& any_problem) {
  const GenesProblem& problem = as_genes(any_problem);
  const double edges = problem.network->edges();
  const double genes = problem.genes();
  const double copies_of_levels = 3 + (problem.fit ? 3 * problem.fit->time_points() : 0);
  return float_bytes * (2 * edges + 3 * genes + problem.runs * (edges + copies_of_levels * genes + 4));
}

Progress EnsembleRun::advance(std::int64_t target, std::int64_t max_items) {
  if (!ready()) return {.waiting = true};
  Progress progress;
  while (step() < target && progress.items < std::max<std::int64_t>(max_items, 1)) {
    const Slice slice = work(steps_to_fuse(target), max_items - progress.items);
    progress.items += slice.items;
    items_done_ += slice.items;
    // A rejected substep takes time but counts as one item at most, so on the host it ends the slice.
    if (slice.steps == 0 && slice.items == 1 && where() == Where::host) break;
    if (slice.steps == 0) continue;
    complete_steps(slice.steps);
    items_done_ = 0;
    if (problem().activation_only) continue;
    front_ = 1 - front_;
    if (step() == 1 && second_field() != nullptr) context().copy(where(), second_field(), levels(), level_bytes());
    // Stop if the rest of the slice is less than a whole step, since using it would only cut the next step in two.
    if (max_items - progress.items < problem().items()) break;
  }
  return progress;
}

void EnsembleRun::advance_to(std::int64_t target) {
  while (step() < target) {
    if (advance(target, problem().items()).waiting) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

// Returns how many steps of equal duration one launch may take. A run ends a substep at the end of every step, however
// many steps are fused, so that its result does not depend on how the work is sliced.
std::int64_t EnsembleRun::steps_to_fuse(std::int64_t target) const {
  const GenesProblem& genes = problem();
  if (genes.fit || genes.activation_only || step() == 0 || step() + 1 == genes.last_step) return 1;
  const std::int64_t last = genes.last_step.value_or(0);
  if (step() < last && target >= last)
    target = genes.substep_limits(last - 1).duration == substep_limits().duration ? last : last - 1;
  const double most = std::clamp(longest_launch / (genes.interval * genes.constants.d), 1.0, longest_launch);
  return std::min(target - step(), static_cast<std::int64_t>(most));
}

void EnsembleRun::drop_partial_step() { reset_controllers(); }

void EnsembleRun::reset_controllers() {
  items_done_ = 0;
  fill_controllers({where(), context()}, controllers(), problem().runs,
                   {.proposed_dt = 0.05F / problem().kinetics().decay});
}

Region EnsembleRun::bounds(std::size_t /*field*/) const {
  const Size shape = problem().shape();
  return {0, 0, shape.width, shape.height};
}

MutableBand EnsembleRun::band_of(std::size_t field, const Region& region) const {
  const std::int64_t pitch = problem().shape().width * float_bytes;
  std::byte* const data = (field == 0 ? levels_[front_] : second_field_).data();
  return {where(), ElementType::f32(), region, data + region.y * pitch + region.x * float_bytes, pitch};
}

Band EnsembleRun::read(std::size_t field, const Region& region, Scratch& /*scratch*/) const {
  return band_of(field, region).view();
}

void EnsembleRun::write(std::size_t field, const Band& band) {
  if (items_done_ > 0) drop_partial_step();
  context().copy(band_of(field, band.region), band);
  if (field == 0) hold_genes();
}

bool EnsembleRun::retune(std::shared_ptr<const Problem> any_problem, const Values& knobs) {
  const GenesProblem& next = as_genes(*any_problem);
  if (next.network != problem().network || next.runs != problem().runs) return false;
  const bool new_weights = next.weights != problem().weights;
  const bool redraws = new_weights || next.constants.spread != problem().constants.spread;
  adopt(std::move(any_problem), knobs);
  context().copy(where(), basal_.data(), next.basal.data(), next.genes() * float_bytes);
  if (new_weights && !next.weights->empty())
    context().copy(where(), edge_weights_.data(), next.weights->data(), next.network->edges() * float_bytes);
  if (redraws) draw_weights();
  hold_genes();
  reset_controllers();
  return true;
}

Decomposition EnsembleRun::decomposition() const {
  Decomposition result = decompose();
  result.reads = [network = problem().network, runs = problem().runs](Point item) {
    return reads_of(*network, runs, item);
  };
  result.storage = {.pitch = problem().shape().width * float_bytes,
                    .unit_bytes = float_bytes,
                    .remark = problem().runs == 1 ? "" : "a row is a gene, and a column a run"};
  return result;
}

Model EnsembleRun::model() const {
  return {problem().genes(),      problem().runs,       first_.data<int>(),  source_.data<int>(),
          weights_.data<float>(), basal_.data<float>(), problem().kinetics()};
}

KernelArray EnsembleRun::array_of_levels(std::string name, const void* start) const {
  return {std::move(name),
          start,
          level_bytes(),
          bounds(0),
          {.pitch = problem().shape().width * float_bytes, .unit_bytes = float_bytes}};
}

std::vector<KernelArray> EnsembleRun::arrays() const {
  const auto whole = [](const char* name, const Memory& memory) {
    return KernelArray{name, memory.data(), memory.bytes()};
  };
  return {array_of_levels("the levels", levels()),
          array_of_levels("the levels", next_levels()),
          whole("the lists' bounds", first_),
          whole("the edges' sources", source_),
          whole("the weights", weights_),
          whole("the basal rates", basal_),
          whole("the step controllers", controllers_)};
}

void EnsembleRun::draw_weights() {
  genes::draw_weights({where(), context()}, weights_.data<float>(), edge_weights_.data<float>(),
                      problem().network->edges(), problem().runs, problem().constants.spread,
                      Draws(problem().seed, Draws::Purpose::weights).from_row(problem().first_run));
}

void EnsembleRun::draw_starts() {
  const int runs = problem().runs;
  auto* const front = levels_[front_].data<float>();
  draw_levels({where(), context()}, front, problem().genes(), runs, problem().constants.full_level(),
              Draws(problem().seed, Draws::Purpose::starts).from_row(problem().first_run));
  for (const GeneLevel& start : problem().starts)
    fill_levels({where(), context()}, front + model().at(start.gene, 0), runs, start.level);
  if (second_field() != nullptr) context().fill_with_zeros(where(), second_field(), level_bytes());
  hold_genes();
}

void EnsembleRun::hold_genes() {
  for (const GeneLevel& hold : problem().holds)
    fill_levels({where(), context()}, levels_[front_].data<float>() + model().at(hold.gene, 0), problem().runs,
                hold.level);
  state_changed();
}

void EnsembleRun::restart_with(std::span<const float> weights, std::span<const float> levels) {
  context().copy(where(), weights_.data(), weights.data(), std::ssize(weights) * float_bytes);
  context().copy(where(), levels_[front_].data(), levels.data(), level_bytes());
  state_changed();
  set_step(0);
}

// A step that is too long for one launch is integrated in equal parts. The parts are shorter for a large network, whose
// substeps take longer.
int FusedRun::parts_of_step() const {
  const int size = problem().genes() + problem().network->edges();
  const double on_device = size > small_network ? longest_launch * 256 / size : longest_launch;
  const double longest = where() == Where::device ? on_device : longest_launch * small_network / size;
  return std::max(static_cast<int>(std::ceil(substep_limits().duration * problem().constants.d / longest)), 1);
}

EnsembleRun::Slice FusedRun::work(std::int64_t steps, std::int64_t max_items) {
  const int genes = problem().genes();
  if (items_done() == 0) end_run_ = parts_done_ = 0;
  if (parts_done_ == 0) {
    // A slice takes a multiple of `fewest_runs`. Fewer would leave lanes or multiprocessors idle, and take no less
    // time.
    const std::int64_t fewest_on_device = genes + problem().network->edges() > small_network ? 256 : 8192;
    const std::int64_t fewest_runs = where() == Where::device ? fewest_on_device : 16;
    const std::int64_t wanted = round_up(std::clamp<std::int64_t>(max_items / genes, 1, problem().runs), fewest_runs);
    first_run_ = end_run_;
    end_run_ = static_cast<int>(std::min<std::int64_t>(first_run_ + wanted, problem().runs));
  }
  const std::int64_t runs = end_run_ - first_run_;
  const int parts = parts_of_step();
  // The GPU's launches are all enqueued at once, but the host returns after each part.
  const int end_part = where() == Where::device ? parts : parts_done_ + 1;
  const bool whole = runs == problem().runs && end_part - parts_done_ == parts;
  steps = whole ? std::clamp<std::int64_t>(max_items / problem().items(), 1, steps) : 1;

  SubstepLimits part = substep_limits();
  part.duration /= static_cast<float>(parts);
  const std::int64_t items = runs * genes * steps;
  const std::int64_t share = items * end_part / parts - items * parts_done_ / parts;
  for (; parts_done_ < end_part; ++parts_done_) {
    integrate({model(), part, static_cast<int>(steps), first_run_, end_run_, controllers(),
               parts_done_ == 0 ? levels() : next_levels(), next_levels()});
  }
  parts_done_ %= parts;
  return {std::max<std::int64_t>(share, 1), parts_done_ == 0 && end_run_ == problem().runs ? steps : 0};
}

StageByStageRun::StageByStageRun(std::shared_ptr<const Problem> any_problem, Values knobs, Context& context,
                                 Where where)
    : EnsembleRun(std::move(any_problem), std::move(knobs), context, where) {
  if (problem().activation_only) return;
  for (Memory* each : {&trials_.front(), &trials_.back(), &result_, &error_}) *each = Memory(where, level_bytes());
}

double StageByStageRun::memory_bytes(const Problem& problem) {
  return EnsembleRun::memory_bytes(problem) + static_cast<double>(4 * float_bytes * as_genes(problem).items());
}

Stage StageByStageRun::stage(int index) const {
  return {.model = model(),
          .limits = substep_limits(),
          .index = index,
          .weights = weights_of(index),
          .controllers = controllers(),
          .levels = next_levels(),
          .trial = index == 0 ? next_levels() : trials_.at(index % 2).data<float>(),
          .next_trial = trials_.at(1 - index % 2).data<float>(),
          .result = result_.data<float>(),
          .error = error_.data<float>()};
}

// Attempts one substep in every run. The progress that it reports is how much further the slowest run has got through
// the step, as a share of the step's items.
EnsembleRun::Slice StageByStageRun::work(std::int64_t /*steps*/, std::int64_t /*max_items*/) {
  const std::int64_t items = problem().items();
  if (problem().activation_only) {
    compute({.model = model(), .trial = levels(), .activations = second_field()});
    return {items, 1};
  }
  const Executor executor{where(), context()};
  const double duration = substep_limits().duration;
  if (items_done() == 0) {
    context().copy(where(), next_levels(), levels(), level_bytes());
    next_stage_ = 0;
    left_ = duration;
  }
  const auto with_time_left = [&](double left) -> Slice {
    const auto done = static_cast<std::int64_t>((1 - left / duration) * static_cast<double>(items));
    return {std::max<std::int64_t>(done - items_done(), 1), 0};
  };
  // On the host, one stage of a large ensemble is long enough for a slice.
  constexpr std::int64_t terms_a_slice = 1 << 22;
  const bool pauses =
      where() == Where::host && items + std::int64_t{problem().runs} * problem().network->edges() > terms_a_slice;
  while (next_stage_ < stage_count) {
    compute(stage(next_stage_++));
    if (pauses && next_stage_ < stage_count)
      return with_time_left(left_ - std::min<double>(controllers()->proposed_dt, left_) * next_stage_ / stage_count);
  }
  next_stage_ = 0;
  left_ = end_attempt(executor, stage(0), next_levels());
  if (left_ > 0) return with_time_left(left_);
  rewind_controllers(executor, controllers(), problem().runs);
  return {std::max<std::int64_t>(items - items_done(), 1), 1};
}

std::vector<KernelArray> StageByStageRun::arrays() const {
  std::vector<KernelArray> all = EnsembleRun::arrays();
  if (problem().activation_only) {
    all.push_back(array_of_levels("the activations", second_field()));
    return all;
  }
  for (const Memory& trial : trials_) all.push_back(array_of_levels("the trial levels", trial.data()));
  all.push_back(array_of_levels("the results", result_.data()));
  all.push_back(array_of_levels("the errors", error_.data()));
  return all;
}

}  // namespace warpscope::genes
