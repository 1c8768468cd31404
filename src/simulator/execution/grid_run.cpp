#include "simulator/execution/grid_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "core/integers.hpp"
#include "simulator/access/global_memory.hpp"
#include "simulator/execution/block_turn.hpp"

namespace warpscope::simulator {
namespace {

constexpr std::size_t most_output_bytes = 64 << 20;
// After this many rounds in which every block only waits, they are taken to wait for blocks that have not started.
constexpr int rounds_until_stalled = 8;

int bits_for(std::int64_t count) { return std::bit_width(static_cast<std::uint64_t>(count - 1)); }

LoggedWork& log_launch(const Kernel& kernel, const Launch& launch, WorkLog& works) {
  LoggedWork& work = works.begin(launch.work);
  work.name = kernel.facts.name;
  work.lines = &kernel.lines;
  work.may_signal_host = kernel.may_signal_host;
  work.grid = launch.grid;
  work.block = launch.block;
  const BlockRange blocks = launch.only_blocks.value_or(BlockRange{0, launch.grid.count()});
  work.sample = {blocks.count, blocks.count, blocks.first};
  // No launch that ever ends here has more blocks than this.
  constexpr int most_block_bits = 30;
  RecordLayout& layout = work.layout;
  layout.block_shift = kind_bits + bits_for(round_up(launch.block.count(), warp_size));
  layout.line_shift = layout.block_shift + std::min(bits_for(launch.grid.count()), most_block_bits);
  layout.time_shift = layout.line_shift + bits_for(std::ssize(kernel.lines));
  return work;
}

std::vector<std::array<Row, 3>> thread_indices_of(Extent block) {
  std::vector<std::array<Row, 3>> warps(divide_up(block.count(), warp_size));
  for (int thread = 0; thread < block.count(); ++thread) {
    const auto coordinates = block.coordinates(thread);
    for (int axis = 0; axis < 3; ++axis) warps[thread / warp_size][axis][thread % warp_size] = coordinates[axis];
  }
  return warps;
}

// Enough to keep many cores busy, within a bounded memory.
std::size_t usual_blocks_in_flight(const Grid& grid) {
  constexpr std::int64_t memory_bytes = 96 << 20;
  constexpr std::int64_t pending_bytes = 256 << 10;
  constexpr std::int64_t shadow_of_shared = 10;
  const Routine& routine = grid.kernel.routines.at(grid.kernel.entry);
  const std::int64_t threads = round_up(grid.launch.block.count(), warp_size);
  const std::int64_t block_bytes = threads * (4 * std::int64_t{routine.rows} + 2 * std::int64_t{routine.frame_bytes}) +
                                   shadow_of_shared * grid.shared_bytes() + pending_bytes;
  return std::clamp<std::int64_t>(memory_bytes / block_bytes, 2, 128);
}

// As many as the card that we stand for would hold at once. Some programs count on that, to wait for each other.
std::size_t most_blocks_in_flight(const Launch& launch) {
  constexpr std::int64_t threads_each = 1024;
  constexpr std::int64_t blocks_each = 16;
  return multiprocessors * std::min(threads_each / round_up(launch.block.count(), warp_size), blocks_each);
}

class GridRun {
 public:
  GridRun(const Kernel& kernel, const Launch& launch, AddressSpace& memory, WorkLog& works, Workers& workers)
      : works_(works),
        sample_(log_launch(kernel, launch, works).sample),
        workers_(workers),
        grid_{.kernel = kernel,
              .launch = launch,
              .memory = memory,
              .works = works,
              .thread_indices = thread_indices_of(launch.block)},
        is_measuring_(launch.budget.has_value()),
        room_(usual_blocks_in_flight(grid_)) {
    for (Worker& worker : workers.each) {
      worker.lines.assign(kernel.lines.size(), {});
      worker.faults = {};
      worker.touched_sectors.clear();
    }
  }

  LaunchResult run() && {
    const Launch& launch = grid_.launch;
    const auto goes_on = [this] { return !in_flight_.empty() && result_.ending == Ending::finished; };
    for (admit_blocks(); goes_on();) {
      run_round();
      take_results();
      deal_with_stall();
      admit_blocks();
      if (launch.on_progress) launch.on_progress(result_.simulated_blocks, sample_.count);
      const bool is_late = launch.deadline && std::chrono::steady_clock::now() > *launch.deadline;
      const bool has_drawn_enough = launch.queue_head != 0 && result_.recording.cut;
      if ((is_late || has_drawn_enough) && goes_on()) report_time_limit();
    }
    for (const auto& block : in_flight_) last_time_ = std::max(last_time_, block->time);
    works_.end(last_time_);
    grid_.memory.end_launch(result_.simulated_blocks == launch.grid.count());
    gather_findings();
    gather_counters();
    gather_footprints();
    return std::move(result_);
  }

 private:
  void admit_blocks() {
    while (next_block_ < sample_.count && in_flight_.size() < (is_measuring_ ? 1 : room_)) {
      if (idle_.empty()) idle_.push_back(std::make_unique<Block>());
      Block& block = *in_flight_.emplace_back(std::move(idle_.back()));
      idle_.pop_back();
      block.started = false;
      block.number = next_block_++;
      block.index = sample_.block(block.number);
      block.recording = block.index == grid_.launch.recorded_block ? &result_.recording : nullptr;
    }
  }

  void run_round() {
    ++grid_.phase;
    workers_.pool.run(static_cast<int>(in_flight_.size()), [this](int index, int thread) {
      Block& block = *in_flight_[index];
      if (!block.started) start_block(grid_, block);
      block.changed_a_flag = false;
      take_turn(grid_, workers_.each[thread], block, false);
    });

    ++grid_.phase;
    constexpr std::size_t accesses_for_a_thread = 64;
    std::size_t accesses = 0;
    for (const auto& block : in_flight_) accesses += block->pending.accesses.size();
    const auto parts =
        static_cast<int>(std::clamp<std::size_t>(accesses / accesses_for_a_thread, 1, workers_.pool.size()));
    workers_.pool.run(parts, [this, parts](int part, int thread) {
      for (const auto& block : in_flight_) commit(grid_, workers_.each[thread], *block, part, parts);
    });

    ++grid_.phase;
    for (const auto& block : in_flight_) {
      block->pending.clear();
      if (block->wants_turn_alone && block->ending == Ending::finished)
        take_turn(grid_, workers_.each[0], *block, true);
    }
  }

  void take_results() {
    bool all_wait = true;
    for (auto& block : in_flight_) {
      for (const auto& [whole, part] :
           {std::pair(&result_.output, &block->output), {&result_.errors, &block->errors}}) {
        if (whole->size() < most_output_bytes) *whole += *part;
        part->clear();
      }
      if (result_.ending == Ending::finished && block->ending != Ending::finished) {
        result_.ending = block->ending;
        result_.refusal = block->refusal;
      }
      all_wait = all_wait && block->live_warps > 0 && block->is_spinning && !block->changed_a_flag;
      if (block->live_warps > 0) continue;
      ++result_.simulated_blocks;
      if (std::exchange(is_measuring_, false)) choose_sample(block->operations);
      retire(block);
    }
    std::erase(in_flight_, nullptr);
    waiting_rounds_ = all_wait ? waiting_rounds_ + 1 : 0;
  }

  void retire(std::unique_ptr<Block>& block) {
    last_time_ = std::max(last_time_, block->time);
    idle_.push_back(std::move(block));
  }

  void choose_sample(std::int64_t operations_of_first) {
    const std::int64_t affordable = grid_.launch.budget.value_or(0) / std::max<std::int64_t>(operations_of_first, 1);
    // With a power of two, kernels of about the same cost are counted on the same blocks, and so compare fairly.
    const auto rounded = static_cast<std::int64_t>(std::bit_floor(std::max<std::uint64_t>(affordable, 2)));
    sample_.count = affordable >= sample_.total ? sample_.total : std::min(rounded, sample_.total);
  }

  void deal_with_stall() {
    if (waiting_rounds_ < rounds_until_stalled) return;
    waiting_rounds_ = 0;
    if (sample_.count < grid_.launch.grid.count()) {
      // They wait for blocks that are not in the sample, so they have been followed as far as they can be.
      result_.abandoned_blocks += std::ssize(in_flight_);
      for (auto& block : in_flight_) retire(block);
      in_flight_.clear();
    } else if (!std::exchange(is_measuring_, false)) {
      room_ = std::max(room_, most_blocks_in_flight(grid_.launch));
    }
  }

  // The moment at which time runs out differs from run to run. The widest loop that the first block still goes round
  // does not, if it is one that never ends.
  void report_time_limit() {
    result_.ending = Ending::time_limit;
    if (grid_.launch.only_blocks) return;  // a replay, which wants no explanation and must be quick
    constexpr int watched_turns = 16;
    Block& block = *in_flight_.front();
    if (!block.started) start_block(grid_, block);
    block.widest_loop = {};
    ++grid_.phase;
    const std::int64_t watched_until = block.operations + (1 << 19);
    for (int turn = 0; block.live_warps > 0 && block.ending == Ending::finished; ++turn) {
      if (turn >= watched_turns && (block.operations >= watched_until || block.is_spinning)) break;
      take_turn(grid_, workers_.each[0], block, true);
    }
    const LoopPlace& loop = block.widest_loop;
    const std::string thread = thread_name(grid_.launch.grid, grid_.launch.block, block.index, loop.thread);
    const bool seems_endless = block.live_warps > 0;
    workers_.each[0].faults.add({Code::time_limit, loop.line}, {grid_.phase + 1}, 1, [&] {
      return Finding{.text = seems_endless ? fmt::format("The launch did not end within the time limit. {} keeps going "
                                                         "round one loop, which may never end.",
                                                         capitalised(thread))
                                           : "The launch did not end within the time limit, though its blocks were "
                                             "still finishing. Try a smaller size, or a longer limit.",
                     .places = {grid_.place(loop.line, seems_endless ? "the loop" : "it had come this far")}};
    });
  }

  void gather_findings() {
    FaultLog faults;
    for (const Worker& worker : workers_.each) faults.merge(worker.faults);
    result_.findings = faults.findings();
    for (Finding& finding : result_.findings) finding.kernel = grid_.kernel.facts.name;
  }

  void gather_counters() {
    const std::vector<Place>& lines = grid_.kernel.lines;
    std::vector<int> order(lines.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int line) { return std::tie(lines[line].file, lines[line].line); });
    std::vector<int> reported_as(lines.size());
    for (const int line : order) {
      Counters sum;
      for (const Worker& worker : workers_.each) sum += worker.lines[line];
      if (sum.warp_instructions == 0) continue;
      reported_as[line] = static_cast<int>(result_.lines.size());
      result_.lines.push_back({lines[line].file, lines[line].line, sum});
      result_.counters += sum;
    }
    for (Step& step : result_.recording.steps) step.line = reported_as[step.line];
  }

  void gather_footprints() {
    auto& touched = workers_.each[0].touched_sectors;
    for (const Worker& worker : std::span(workers_.each).subspan(1)) {
      for (const auto& [line, marks] : worker.touched_sectors) touched[line] |= marks;
    }
    std::map<Address, RegionFootprint> by_region;
    for (const auto& [line, marks] : touched) {
      const Region& region = *grid_.memory.region_near(line);
      RegionFootprint& footprint = by_region.try_emplace(region.address, region.bytes).first->second;
      footprint.loaded += std::int64_t{sector_bytes} * std::popcount(marks % 16U);
      footprint.stored += std::int64_t{sector_bytes} * std::popcount(marks / 16U);
    }
    for (const auto& [address, footprint] : by_region) result_.footprints.push_back(footprint);
  }

  WorkLog& works_;
  BlockSample& sample_;
  Workers& workers_;
  Grid grid_;
  bool is_measuring_;  // the first block runs by itself, to show how many the budget allows
  std::size_t room_;
  std::vector<std::unique_ptr<Block>> in_flight_;  // in the order of the grid
  std::vector<std::unique_ptr<Block>> idle_;
  std::int64_t next_block_ = 0;
  int waiting_rounds_ = 0;
  Time last_time_ = 0;
  LaunchResult result_;
};

}  // namespace

LaunchResult run_grid(const Kernel& kernel, const Launch& launch, AddressSpace& memory, WorkLog& works,
                      Workers& workers) {
  return GridRun(kernel, launch, memory, works, workers).run();
}

}  // namespace warpscope::simulator
