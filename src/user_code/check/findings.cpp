#include "user_code/check/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/text.hpp"

namespace warpscope::user_code {
namespace {

constexpr std::int64_t most_threads = 1024;

std::string sides_of(const std::array<unsigned, 3>& sides) {
  std::string text = fmt::to_string(sides[0]);
  if (sides[1] != 1 || sides[2] != 1) text += fmt::format("×{}", sides[1]);
  return sides[2] == 1 ? text : fmt::format("{}×{}", text, sides[2]);
}

bool too_many_threads(const gpu::LaunchShape& shape) { return shape.threads() > most_threads || shape.block[2] > 64; }

bool looks_swapped(const gpu::LaunchShape& shape) {
  return too_many_threads(shape) && shape.blocks() <= most_threads && shape.blocks() % 32 == 0 && shape.blocks() > 0;
}

std::string why_refused(const Fault& fault) {
  constexpr unsigned tallest_grid = 65535;
  const gpu::LaunchShape& shape = fault.shape;
  if (looks_swapped(shape)) return "A block may have 1,024 threads at most. Grid and block look swapped.";
  if (too_many_threads(shape)) return "A block may have 1,024 threads at most, and 64 along z.";
  if (shape.blocks() == 0) return "The grid is empty. Round the number of blocks up: (size + block - 1) / block.";
  if (shape.threads() == 0) return "The block is empty.";
  if (std::max(shape.grid[1], shape.grid[2]) > tallest_grid)
    return "A grid may have 65,535 blocks at most along y and z.";
  if (shape.shared_bytes > 48 << 10) return fmt::format("It asks for {} bytes of shared memory.", shape.shared_bytes);
  return fmt::format("CUDA says: {}. Try a smaller block.", fault.what());
}

std::vector<int> as_lines(int line) { return line != 0 ? std::vector{line} : std::vector<int>{}; }

bool is_refused(const Trial& trial) { return trial.fault && trial.fault->kind == Fault::Kind::refused; }
bool crashed_or_timed_out(const Trial& trial) { return trial.fault && !is_refused(trial); }
bool is_ordinary(const Trial& trial) { return trial.variation.code.empty(); }
bool is_one_dimensional(const Trial& trial) { return trial.shape.block[1] <= 1 && trial.shape.grid[1] <= 1; }

// Whether the number of items along the axis is not a multiple of the block's size, so that the last blocks overhang. A
// one-dimensional launch is taken to treat all the items as one row.
bool overhangs(const Trial& trial, std::size_t axis) {
  const std::int64_t side = std::max(trial.shape.block.at(axis), 1U);
  if (axis == 1) return trial.items.height % side != 0;
  return (is_one_dimensional(trial) ? trial.items.width * trial.items.height : trial.items.width) % side != 0;
}

// Looks for known patterns of failure across all the trials. Each find_ function reports the pattern that it knows.
class Diagnoser {
 public:
  using Test = std::function<bool(const Trial&)>;

  // A variation can be blamed only if the ordinary cases pass. Until they do, a varied case is ignored unless it
  // crashed or timed out.
  Diagnoser(std::span<const Trial> trials, std::string item) : all_(trials), item_(std::move(item)) {
    const auto ordinary_failure = [](const Trial& trial) { return is_ordinary(trial) && trial.failed(); };
    only_variations_fail_ = std::ranges::none_of(trials, ordinary_failure);
    for (const Trial& trial : trials) {
      if (only_variations_fail_ || is_ordinary(trial) || crashed_or_timed_out(trial)) relevant_.push_back(&trial);
    }
  }

  // The order matters: a cause is reported before the symptoms that follow from it.
  std::vector<Finding> diagnose() && {
    if (first(&Trial::failed) == nullptr) return {};
    find_refusal();
    find_changed_input();
    find_swapped_axes();
    find_variations();
    find_crash_or_timeout();
    add_simulator_findings();
    find_overrun();
    find_overhang();
    find_dependence();
    find_unwritten();
    find_pattern_in_places();
    if (findings_.empty()) report_unexplained();
    return std::move(findings_);
  }

 private:
  [[nodiscard]] const Trial* first(const Test& test) const {
    const auto found = std::ranges::find_if(relevant_, [&](const Trial* trial) { return test(*trial); });
    return found != relevant_.end() ? *found : nullptr;
  }

  [[nodiscard]] std::ptrdiff_t count(const Test& test) const {
    return std::ranges::count_if(relevant_, [&](const Trial* trial) { return test(*trial); });
  }

  [[nodiscard]] bool all_wrong_ones(const Test& test) const {
    return first([&](const Trial& trial) { return trial.first_wrong && !test(trial); }) == nullptr;
  }

  // If `condition` explains the failures, returns the first failing trial, and otherwise null. It explains them if
  // every failing trial meets it, at least two and at least half of the trials that meet it fail, and some trial more
  // than one item wide does not meet it.
  [[nodiscard]] const Trial* only_when(const Test& condition) const {
    const std::ptrdiff_t failures = count(&Trial::failed);
    const bool explained = failures == count([&](const Trial& trial) { return trial.failed() && condition(trial); });
    const auto counterexample = [&](const Trial& trial) { return !condition(trial) && trial.items.width > 1; };
    if (only_variations_fail_ || !explained || failures < 2 || 2 * failures < count(condition) ||
        first(counterexample) == nullptr)
      return nullptr;
    return first(&Trial::failed);
  }

  void report(std::string code, const Trial& trial, std::string text, std::vector<int> lines = {}) {
    findings_.push_back(
        {std::move(code), std::move(text), static_cast<std::size_t>(&trial - all_.data()), std::move(lines)});
  }

  void find_refusal() {
    const Trial* trial = first(is_refused);
    if (trial == nullptr || !trial->fault) return;
    report(looks_swapped(trial->shape) ? "grid-block-swapped" : "launch-refused", *trial, explain_fault(*trial->fault));
  }

  void find_changed_input() {
    const Trial* trial = first([](const Trial& each) { return !each.changed_input.empty(); });
    if (trial == nullptr) return;
    report("writes-input", *trial,
           fmt::format("It writes into its input `{}`. Other threads may still need the old values, so leave the input "
                       "as it is and write only to the output.",
                       trial->changed_input));
  }

  void find_swapped_axes() {
    if (const Trial* trial = first(&Trial::transposed)) {
      report("x-y-swapped", *trial, "The result is the right one mirrored in its diagonal: x and y look swapped.");
      return;
    }
    // A non-square case whose sides are multiples of the block must fail too. Otherwise partial blocks are the cause.
    const auto whole_oblong = [](const Trial& each) {
      return each.failed() && each.items.height > 1 && !overhangs(each, 0) && !overhangs(each, 1);
    };
    const Trial* trial = only_when([](const Trial& each) { return each.items.width != each.items.height; });
    if (trial == nullptr || first(whole_oblong) == nullptr) return;
    report("x-y-swapped", *trial,
           "It is right on squares, and wrong when the width differs from the height: x and y, or width and height, "
           "look swapped.");
  }

  void find_variations() {
    for (int blamed = 0; const Trial* trial : relevant_) {
      const Variation& variation = trial->variation;
      const bool known = std::ranges::count(findings_, variation.code, &Finding::code) > 0;
      if (!only_variations_fail_ || !trial->failed() || known) continue;
      report(variation.code, *trial,
             fmt::format("It is {} when {}. {}", blamed++ == 0 ? "wrong only" : "also wrong", variation.condition,
                         variation.advice));
    }
  }

  void find_crash_or_timeout() {
    const Trial* trial = first(crashed_or_timed_out);
    if (trial == nullptr || !trial->fault) return;
    report(trial->fault->kind == Fault::Kind::crashed ? "crash" : "time-limit", *trial, explain_fault(*trial->fault),
           as_lines(trial->fault->line));
  }

  void add_simulator_findings() {
    constexpr std::size_t most_told = 6;
    std::vector<const SimulatorFinding*> told;
    for (const Trial* trial : relevant_) {
      for (const SimulatorFinding& finding : trial->simulator_findings) {
        const auto is_same = [&](const SimulatorFinding* known) { return known->is_like(finding); };
        if (told.size() == most_told || std::ranges::any_of(told, is_same)) continue;
        told.push_back(&finding);
        report(std::string(name_of(finding.code)), *trial, finding.text, finding.lines);
      }
    }
  }

  void find_overrun() {
    const Trial* trial = first([](const Trial& each) { return each.overrun.has_value(); });
    if (trial == nullptr || !trial->overrun) return;
    const Overrun& overrun = *trial->overrun;
    report("out-of-bounds", *trial,
           fmt::format("It writes out of bounds, up to {} bytes {} `{}`. Does every thread check that it has a {} "
                       "before it writes?",
                       format_count(overrun.reach), overrun.before ? "before the start of" : "past the end of",
                       overrun.array, item_));
  }

  void find_overhang() {
    if (first([](const Trial& trial) { return trial.launches > 1; }) != nullptr) return;
    const auto say = [&](const Trial& trial, const std::string& what, const std::string& block) {
      report("block-multiple", trial,
             fmt::format("It is wrong only when {} is not a multiple of the block's {}. The last blocks overhang: the "
                         "grid must be rounded up, and the threads beyond the end must keep out of the arrays.",
                         what, block));
    };
    if (const Trial* across = only_when([](const Trial& each) { return overhangs(each, 0); })) {
      say(*across, is_one_dimensional(*across) ? fmt::format("the number of {}s", item_) : "the width",
          fmt::to_string(across->shape.block[0]));
    } else if (const Trial* down = only_when([](const Trial& each) { return overhangs(each, 1); })) {
      say(*down, "the height", fmt::to_string(down->shape.block[1]));
    } else if (const Trial* any =
                   only_when([](const Trial& each) { return overhangs(each, 0) || overhangs(each, 1); })) {
      say(*any, "the width or the height", sides_of(any->shape.block));
    }
  }

  void find_dependence() {
    if (const Trial* racing = first(&Trial::varies)) {
      report("race", *racing,
             "It differs from run to run on the same input, so there is a race: a thread reads what another has not "
             "written yet, or two write to one place. Is a __syncthreads() or an atomic missing?");
      return;
    }
    if (const Trial* trial = first(&Trial::reads_output)) {
      const int line = trial->output_read_at;
      report("reads-output", *trial,
             fmt::format("{}Its result depends on what `{}` held before the launch. An output does not start as zeros.",
                         line != 0 ? fmt::format("Line {}: ", line) : "", trial->wrong.array),
             as_lines(line));
    }
    if (const Trial* trial = first(&Trial::reads_outside)) {
      report("reads-outside", *trial,
             "It reads out of bounds: its result changes with the bytes that lie round its input.");
    }
  }

  void find_unwritten() {
    const Trial* trial = first([](const Trial& each) { return each.unwritten.count > 0; });
    if (trial == nullptr) return;
    const ElementSet& elements = trial->unwritten;
    if (all_wrong_ones([](const Trial& each) { return each.unwritten.count == each.unwritten.of; })) {
      report("nothing-written", *trial,
             fmt::format("Nothing was written to `{}`{}", elements.array,
                         trial->launches == 0 ? ", and no kernel was launched. Is a range empty, with its end equal to "
                                                "its begin?"
                                              : ", although a kernel ran."));
      return;
    }
    std::string region = fmt::format("from {} to {}", elements.box.x, elements.box.right() - 1);
    if (trial->items.height > 1)
      region = fmt::format("with x {} and y from {} to {}", region, elements.box.y, elements.box.bottom() - 1);
    report("never-written", *trial,
           fmt::format("Part of `{}` was never written: {} of its {} elements, {}.", elements.array,
                       format_count(elements.count), format_count(elements.of), region));
  }

  void find_pattern_in_places() {
    const Trial* picture =
        first([](const Trial& each) { return each.first_wrong && std::min(each.items.width, each.items.height) > 32; });
    if (picture != nullptr && all_wrong_ones(&Trial::on_edges_only)) {
      report("edges", *picture, "It is wrong only on the edges. Look at what it does with a place beyond them.");
    } else if (picture != nullptr && all_wrong_ones(&Trial::on_block_edges_only)) {
      report("block-edges", *picture,
             fmt::format("It is wrong only on the edges of its {} blocks. Is the whole halo of a tile loaded, with its "
                         "corners?",
                         sides_of(picture->shape.block)));
    }

    const Trial* trial = first([](const Trial& each) { return each.first_wrong.has_value(); });
    if (trial == nullptr || !trial->first_wrong) return;
    const std::int64_t good = trial->first_wrong->index;
    const auto wrong_from_there = [good](const Trial& each) {
      return each.first_wrong && each.first_wrong->index == good && 10 * each.wrong.count >= 9 * (each.wrong.of - good);
    };
    if (good == 0 || count(wrong_from_there) < 2 || !all_wrong_ones(wrong_from_there)) return;
    report("only-first", *trial,
           fmt::format("Only the first {} {}s of `{}` are right, however many there are. Does a loop or a test count "
                       "something else, such as the parts of a vector or the threads of one block?",
                       format_count(good), item_, trial->wrong.array));
  }

  void report_unexplained() {
    const Trial& trial = *first(&Trial::failed);
    const std::string share = fmt::format("{} of the {} elements of `{}`", format_count(trial.wrong.count),
                                          format_count(trial.wrong.of), trial.wrong.array);
    if (all_wrong_ones(&Trial::zeros)) {
      report("zeros", trial, share + " are zero, and should not be. Is a division done in whole numbers?");
    } else {
      report("wrong-values", trial,
             share + " are wrong, the same in every run and with no pattern in their places. Look at the arithmetic.");
    }
  }

  std::span<const Trial> all_;
  std::string item_;
  bool only_variations_fail_ = false;   // every ordinary case passed
  std::vector<const Trial*> relevant_;  // the trials that the diagnosis draws on
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> diagnose(std::span<const Trial> trials, const std::string& item) {
  return Diagnoser(trials, item).diagnose();
}

std::string explain_fault(const Fault& fault) {
  if (fault.kind == Fault::Kind::crashed) return fmt::format("It crashed: {}.", fault.what());
  if (fault.kind == Fault::Kind::not_simulated) return fmt::format("The simulator lacks {}.", fault.what());
  if (fault.kind == Fault::Kind::timed_out)
    return fmt::format("It was stopped: {}. Does every loop end?", fault.what());
  return fmt::format("The launch was refused, with a grid of {} and a block of {}. {}", sides_of(fault.shape.grid),
                     sides_of(fault.shape.block), why_refused(fault));
}

}  // namespace warpscope::user_code
