#include "workloads/stack/model/inspected_column.hpp"

#include <algorithm>
#include <cmath>

namespace warpscope::stack {
namespace {

using Kind = Operation::Kind;

Places places_used(const StoredColumn<Key64>& column, Operation operation) {
  const int count = count_numbers(column);
  if (operation.selects()) return {selected_place(column, operation), selected_place(column, operation) + 1};
  if (operation.kind == Kind::trimmed) return without_ends(count, operation.amount);
  if (operation.clips()) return clip(column, count, operation);
  if (operation.sorts() || !operation.needs_order() || count == 0) return {0, count};
  const double position = position_of(operation, count);
  return {static_cast<int>(position), static_cast<int>(std::ceil(position)) + 1};
}

}  // namespace

InspectedColumn::InspectedColumn(const StackProblem& problem, Index pixel) {
  // A double holds every value of every type.
  constexpr ElementType wide = ElementType::f64();
  const auto key_of = [=](const Entry& entry) { return to_key(wide, __builtin_bit_cast(Key64, entry.value)); };
  const ColumnLayout layout = problem.layout;
  for (int z = 0; z < layout.depth; ++z) {
    sorted.push_back(
        {z, load_number(problem.cube->values.data(), problem.type(), layout.start(pixel) + z * layout.stride)});
  }
  std::ranges::stable_sort(sorted, {}, key_of);

  std::vector<Key64> keys(sorted.size());
  std::ranges::transform(sorted, keys.begin(), key_of);
  const StoredColumn<Key64> column{keys.data(), 1, layout.depth, wide};
  const Places used = places_used(column, problem.operation);
  for (int place = used.begin; place < used.end; ++place) sorted[place].kept = true;
  if (!problem.operation.sorts()) result = __builtin_bit_cast(double, combine(column, problem.operation));
}

Point point_with_outlier(const StackProblem& problem) {
  constexpr Index most_values = 1 << 16;
  const Index stride = divide_up(problem.size.height * problem.layout.depth, most_values);
  Point best{problem.size.width * 2 / 3, problem.size.height / 2};
  double furthest = 0;
  for (Index y = problem.size.height / 4; y < problem.size.height * 3 / 4; y += stride) {
    const InspectedColumn inspected(problem, (y * problem.size.width + best.x) * problem.channels);
    const double off = inspected.sorted.back().value - inspected.sorted[inspected.sorted.size() / 2].value;
    if (!std::isfinite(off) || off <= furthest) continue;
    furthest = off;
    best.y = y;
  }
  return best;
}

}  // namespace warpscope::stack
