#include "engine/compare.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/compare_bands.hpp"
#include "gpu/named_range.hpp"

namespace warpscope {

Difference compare(const Problem& problem, const Run& a, const Run& b, Context& context) {
  const gpu::NamedRange range("compare");
  const Where where = a.where() == Where::device ? Where::device : b.where();
  const auto fetch = [&](const Run& run, std::size_t field, const Region& region, Scratch& scratch) {
    return context.bring(run.read(field, region, scratch), where, scratch);
  };

  Difference result{.largest = std::vector<Mismatch>(problem.fields.size())};
  const auto note = [&](std::int64_t count, const Field& field, std::int64_t x, std::int64_t y) {
    if (result.count == 0) result = {0, field.name, x, y, result.largest};
    result.count += count;
  };
  for (std::size_t index = 0; index < problem.fields.size(); ++index) {
    const Field& field = problem.fields[index];
    const Region bounds = a.bounds(index);
    if (bounds != b.bounds(index)) {
      note(bounds.width * bounds.height, field, bounds.x, bounds.y);
      continue;
    }
    for (const Region& region : cut_into_bands(bounds, field.type)) {
      const Band from_a = fetch(a, index, region, context.first_band);
      const Band from_b = fetch(b, index, region, context.second_band);
      const Tally tally = compare_bands(from_a, from_b, field, context);
      Mismatch& largest = result.largest[index];
      largest = {std::max(largest.error, tally.error), std::max(largest.share, tally.share)};
      if (tally.count == 0) continue;
      const auto first = static_cast<std::int64_t>(tally.first);
      note(static_cast<std::int64_t>(tally.count), field, region.x + first % region.width,
           region.y + first / region.width);
    }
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
  if (!bounds.contains(element.at)) return std::nullopt;
  const bool bit = problem.fields[element.field].type == Element::bit;
  const std::int64_t lead = bit ? (element.at.x - bounds.x) % 64 : 0;
  const Region region = intersect({element.at.x - lead, element.at.y, bit ? 64 : 1, 1}, bounds);
  const Band band = context.bring(run.read(element.field, region, context.first_band), Where::host, context.first_band);
  return bit ? static_cast<double>(*band.row<std::uint64_t>(0) >> lead & 1) : number_at(band, 0, 0);
}

}  // namespace warpscope
