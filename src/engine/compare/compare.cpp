#include "engine/compare/compare.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/compare/compare_bands.hpp"
#include "engine/model/bounds_policy.hpp"
#include "engine/model/open_fields.hpp"
#include "gpu/named_range.hpp"

namespace warpscope {

namespace {

struct FieldDifference {
  std::int64_t count = 0;
  Point first;
  Mismatch largest;
};

FieldDifference compare_field(std::size_t index, const Field& field, const BoundsPolicy& policy, const Run& a,
                              const Run& b, Context& context) {
  const Region bounds = box_round(a.bounds(index), b.bounds(index));
  if (const Region bounds_of_a = a.bounds(index); !policy.comparable(bounds_of_a, b.bounds(index)))
    return {bounds_of_a.width * bounds_of_a.height, {bounds_of_a.x, bounds_of_a.y}};
  const Where where = a.where() == Where::device ? Where::device : b.where();
  FieldDifference result;
  BorrowedScratch scratch(context);
  BorrowedScratch second_scratch(context);
  for (const Region& region : bands_of_either(a, b, index, field.type, bounds)) {
    const auto fetch = [&](const Run& run, Scratch& memory) {
      return context.bring(run.read(index, region, memory), where, memory);
    };
    const Tally tally = compare_bands(fetch(a, scratch), fetch(b, second_scratch), field, context);
    result.largest = {std::max(result.largest.error, tally.error), std::max(result.largest.share, tally.share)};
    if (tally.count != 0) {
      const auto first = static_cast<std::int64_t>(tally.first);
      const Point at{region.x + first % region.width, region.y + first / region.width};
      if (result.count == 0 || at.y < result.first.y) result.first = at;
    }
    result.count += static_cast<std::int64_t>(tally.count);
  }
  return result;
}

}  // namespace

Difference compare(const Problem& problem, const Run& a, const Run& b, Context& context) {
  const gpu::NamedRange range("compare");
  Difference result;
  for (std::size_t index = 0; index < problem.fields.size(); ++index) {
    const Field& field = problem.fields[index];
    const auto [count, first, largest] = compare_field(index, field, bounds_policy(problem), a, b, context);
    result.largest.push_back(largest);
    if (count == 0) continue;
    const Region bounds = a.bounds(index);
    const bool excused = static_cast<double>(count) <=
                         field.strays * static_cast<double>(bounds.width) * static_cast<double>(bounds.height);
    if (result.count == 0 && (!excused || result.strays == 0)) {
      result.field = field.name;
      result.x = first.x;
      result.y = first.y;
    }
    (excused ? result.strays : result.count) += count;
  }
  return result;
}

std::string describe(const Difference& difference) {
  return fmt::format("{} {}, the first in {} at ({}, {})", format_count(difference.count),
                     difference.count == 1 ? "element differs" : "elements differ", difference.field, difference.x,
                     difference.y);
}

std::optional<double> value_of(const ElementAt& element, const Problem& problem, const Run& run, Context& context) {
  if (element.field >= problem.fields.size()) return std::nullopt;
  const Region bounds = run.bounds(element.field);
  if (!bounds.contains(element.at)) return bounds_policy(run).value_outside();
  const bool bit = problem.fields[element.field].type == ElementType::bit();
  const std::int64_t lead = bit ? (element.at.x - bounds.x) % 64 : 0;
  const Region region = intersect({element.at.x - lead, element.at.y, bit ? 64 : 1, 1}, bounds);
  BorrowedScratch scratch(context);
  const Band band = context.bring(run.read(element.field, region, scratch), Where::host, scratch);
  return bit ? static_cast<double>(*band.row<std::uint64_t>(0) >> lead & 1) : number_at(band, 0, 0);
}

}  // namespace warpscope
