// `tuned` for Larger than Life with a short range: it launches the kernel in tuned_range.cuh.

#include <fmt/format.h>

#include <algorithm>

#include "workloads/life/impl/tuned.hpp"
#include "workloads/life/model/embedded.hpp"
#include "workloads/life/runs/decompositions.hpp"
#include "workloads/life/runs/strip_run.hpp"

namespace warpscope::life {
namespace {

class RangeBitsRun final : public StripRun {
 public:
  RangeBitsRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StripRun(std::move(problem), knobs, context, 2) {}

  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override {
    if (!BoardRun::retune(std::move(problem), knobs)) return false;
    kernel_.reset();
    return true;
  }

 private:
  [[nodiscard]] const RangeRule& rule() const { return std::get<RangeRule>(problem().rule); }
  [[nodiscard]] std::int64_t words() const { return divide_up(width(), word_cells()); }

  // A band starts its counts 2 × range rows early, so it is as tall as still gives every multiprocessor enough warps.
  [[nodiscard]] std::int64_t band_rows(std::int64_t rows) const {
    constexpr std::int64_t threads_wanted = 512;
    return divide_up(rows, std::max<std::int64_t>(threads_wanted * multiprocessors() / words(), 1));
  }

  [[nodiscard]] Decomposition decompose(int /*depth*/) const override {
    return in_columns_of_words(size(), word_cells(), band_rows(height()));
  }

  bool ready(const Pass& /*pass*/) override {
    if (!kernel_) kernel_ = context().kernels().request(range_kernel_source(rule(), edge()));
    return kernel_ != nullptr;
  }

  [[nodiscard]] RangeRule::Counts limits_of(RangeRule::Counts counts, int uncounted) const {
    const int none = neighbourhood_size(rule()) + 1;
    if (counts.most < 0) return {none, 0};
    return {std::clamp(counts.least + uncounted, 0, none), std::min(counts.most + uncounted, none)};
  }

  void compute(const Pass& pass) override {
    RangeBitsJob job{begin_pass(pass, band_rows(pass.rows())), limits_of(rule().birth, 0),
                     limits_of(rule().survival, rule().counts_centre ? 0 : 1)};
    launch(*kernel_, divide_up(words() * divide_up(pass.rows(), job.band_rows), strip_threads), strip_threads, &job);
  }

  std::shared_ptr<const gpu::Kernel> kernel_;
};

}  // namespace

bool suits_range_bits(const LifeProblem& problem) {
  // The kernel's length grows with the range, and the running sums' cost does not.
  constexpr int longest_range = 16;
  const auto* rule = std::get_if<RangeRule>(&problem.rule);
  return rule != nullptr && rule->range <= longest_range && problem.board.size.height > 2 * rule->range + 1;
}

gpu::KernelSource range_kernel_source(const RangeRule& rule, Edge edge) {
  return {embedded_files(), "src/workloads/life/impl/tuned_range.cuh",
          fmt::format("warpscope::life::step_range_bits<warpscope::life::RangeRule::Shape({}), {}, {}, {}>",
                      static_cast<int>(rule.shape), rule.range, rule.states, edge == Edge::dead)};
}

std::unique_ptr<Run> start_range_bits(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return start<RangeBitsRun>(std::move(problem), knobs, context);
}

}  // namespace warpscope::life
