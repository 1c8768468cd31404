// The reference: each operation written straight from its definition, for one column at a time. It shares no arithmetic
// with the other implementations.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include "workloads/stack/impl/implementations.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace {

using Numbers = std::vector<double>;
using Kind = Operation::Kind;

double total(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double mean(std::span<const double> values) {
  return values.empty() ? NAN : total(values) / static_cast<double>(values.size());
}

double median(const Numbers& sorted) {
  const std::size_t middle = sorted.size() / 2;
  return sorted.size() % 2 == 1 ? sorted[middle] : sorted[middle - 1] / 2 + sorted[middle] / 2;
}

double percentile(const Numbers& sorted, double percent) {
  const double position = static_cast<double>(sorted.size() - 1) * percent / 100;
  const double below = sorted[static_cast<std::size_t>(std::floor(position))];
  const double above = sorted[static_cast<std::size_t>(std::ceil(position))];
  if (std::isinf(below) || std::isinf(above)) return below + above;
  return std::lerp(below, above, position - std::floor(position));
}

double trimmed_mean(const Numbers& sorted, double fraction) {
  const auto cut = static_cast<std::size_t>(std::floor(fraction * static_cast<double>(sorted.size())));
  return mean(std::span(sorted).subspan(cut, sorted.size() - 2 * cut));
}

double standard_deviation(const Numbers& values) {
  const double average = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - average) * (value - average);
  return std::sqrt(squares / static_cast<double>(values.size()));
}

double scaled_median_deviation(const Numbers& sorted) {
  const double centre = median(sorted);
  Numbers distances;
  for (const double value : sorted) distances.push_back(std::abs(value - centre));
  std::ranges::sort(distances);
  return 1.4826 * median(distances);
}

double clipped_mean(Numbers sorted, double sigmas, double (*spread)(const Numbers&)) {
  std::erase_if(sorted, [](double value) { return std::isinf(value); });
  Numbers kept = sorted;
  double centre = 0;
  double sigma = 0;
  // The factor of 1 + 1e-9 keeps a value that lies exactly on a bound from being rejected through rounding.
  const auto outside = [&](double value) { return std::abs(value - centre) > sigmas * sigma * (1 + 1e-9); };
  for (int pass = 0; pass < 5 && !kept.empty(); ++pass) {
    centre = median(kept);
    sigma = spread(kept);
    if (std::erase_if(kept, outside) == 0) break;
  }
  std::erase_if(sorted, outside);
  return mean(sorted);
}

double summarise(const Numbers& sorted, Operation operation) {
  if (sorted.empty()) return NAN;
  switch (operation.kind) {
    case Kind::median: return median(sorted);
    case Kind::percentile: return percentile(sorted, operation.amount);
    case Kind::trimmed: return trimmed_mean(sorted, operation.amount);
    case Kind::clipped: return clipped_mean(sorted, operation.amount, standard_deviation);
    case Kind::robust: return clipped_mean(sorted, operation.amount, scaled_median_deviation);
    case Kind::min: return sorted.front();
    case Kind::max: return sorted.back();
    case Kind::sum: return total(sorted);
    case Kind::std: return standard_deviation(sorted);
    default: return mean(sorted);
  }
}

class ReferenceRun final : public StackRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StackRun(std::move(problem), knobs, context, Where::host) {}

 private:
  void compute(const Batch& batch) override {
    const Index stride = batch.layout.stride;
    const int depth = batch.layout.depth;
    const auto put = [&](Index index, double value) {
      with_type(problem().result_type(),
                [&]<class T>(T) { static_cast<T*>(batch.result)[index] = static_cast<T>(value); });
    };
    Numbers sorted;  // without the NaNs
    const auto at = [&](std::size_t place) { return place < sorted.size() ? sorted[place] : NAN; };

    for (Index pixel = batch.first; pixel < batch.first + batch.count; ++pixel) {
      const Index start = pixel / stride * depth * stride + pixel % stride;
      sorted.resize(depth);
      with_type(batch.type, [&]<class T>(T) {
        for (int z = 0; z < depth; ++z) sorted[z] = static_cast<const T*>(batch.input)[start + z * stride];
      });
      std::erase_if(sorted, [](double value) { return std::isnan(value); });
      std::ranges::sort(sorted);

      if (batch.operation.kind == Kind::sort) {
        for (int z = 0; z < depth; ++z) put(start + z * stride, at(z));
      } else if (batch.operation.kind == Kind::rank) {
        put(pixel, at(static_cast<std::size_t>(batch.operation.amount)));
      } else {
        put(pixel, summarise(sorted, batch.operation));
      }
    }
  }

  [[nodiscard]] Decomposition decompose(Size items) const override {
    return undivided(items, "one thread, in reading order");
  }
};

}  // namespace

Implementation reference_implementation() {
  return {.name = "reference",
          .technique = "std::sort on one column at a time: the check on the others",
          .speed_rank = 1,
          .sources = {"src/workloads/stack/impl/reference.cpp"},
          .memory_bytes = host_bytes,
          .start = start<ReferenceRun>};
}

}  // namespace warpscope::stack
