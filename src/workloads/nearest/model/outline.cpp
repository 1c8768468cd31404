#include "workloads/nearest/model/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "workloads/nearest/model/rim.hpp"

namespace warpscope::nearest {
namespace {

// Leaves out the samples that are deep inside a large pattern, since the outline does not depend on them. The samples
// are sorted into coarse bins, and a bin is deep if all the bins around it hold samples too.
Samples outer_samples(std::span<const Sample> samples) {
  constexpr double samples_per_bin = 32;
  constexpr int depth = 2;
  const Extent box = box_round(samples);
  const int side = static_cast<int>(std::sqrt(static_cast<double>(samples.size()) / samples_per_bin));
  if (side <= 2 * depth || box.width() == 0 || box.height() == 0) return {samples.begin(), samples.end()};
  const auto place = [&](double share) { return std::min(static_cast<int>(share * side), side - 1); };
  const auto bin_of = [&](Sample sample) {
    return place((sample.y - box.low.y) / box.height()) * side + place((sample.x - box.low.x) / box.width());
  };
  std::vector<bool> filled(static_cast<std::size_t>(side) * side);
  for (const Sample& sample : samples) filled[bin_of(sample)] = true;

  const auto is_surrounded = [&](int bin) {
    for (int down = -depth; down <= depth; ++down) {
      for (int across = -depth; across <= depth; ++across) {
        if (!filled[bin + down * side + across]) return false;
      }
    }
    return true;
  };
  std::vector<bool> deep(filled.size());
  for (int row = depth; row < side - depth; ++row) {
    for (int column = depth; column < side - depth; ++column)
      deep[row * side + column] = is_surrounded(row * side + column);
  }
  Samples outer;
  std::ranges::copy_if(samples, std::back_inserter(outer), [&](Sample sample) { return !deep[bin_of(sample)]; });
  return outer;
}

// A row of the grid, and its first column at or past the outline.
using Crossing = std::pair<int, int>;

// An edge takes in a row through its upper end and not one through its lower, so every row gets an even count.
void add_crossings(Sample a, Sample b, const GridGeometry& geometry, std::vector<Crossing>& crossings) {
  const auto first_from = [](double place, int pixels) {
    return static_cast<int>(std::clamp<double>(std::ceil(place - 0.5), 0, pixels));
  };
  if (a.y > b.y) std::swap(a, b);
  const Sample top{geometry.column_of(a.x), geometry.row_of(a.y)};
  const Sample bottom{geometry.column_of(b.x), geometry.row_of(b.y)};
  for (int row = first_from(top.y, geometry.height); row < first_from(bottom.y, geometry.height); ++row) {
    const double column = std::lerp(top.x, bottom.x, (row + 0.5 - top.y) / (bottom.y - top.y));
    crossings.emplace_back(row, first_from(column, geometry.width));
  }
}

}  // namespace

std::vector<int> outline_table(std::span<const Sample> samples, const GridGeometry& geometry,
                               const std::stop_token& stop) {
  const Samples outer = outer_samples(samples);
  const Sites sites = find_sites(outer, geometry.extent, stop);
  const Triangulation& mesh = sites.mesh;
  const Rim rim(sites);
  std::vector<Crossing> crossings;
  for (std::size_t vertex = 0; vertex < mesh.vertices().size(); ++vertex) {
    mesh.for_each_edge(vertex, [&](int edge) {
      if (rim.is_outline(edge))
        add_crossings(outer[mesh.from(edge).label], outer[mesh.to(edge).label], geometry, crossings);
    });
  }
  std::ranges::sort(crossings);

  std::vector<int> table(geometry.height + 1);
  table.front() = geometry.height + 1;
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    if (crossings[i] == crossings[i + 1]) continue;
    table.insert(table.end(), {crossings[i].second, crossings[i + 1].second});
    table[crossings[i].first + 1] += 2;
  }
  if (std::ssize(table) == table.front()) return {};
  std::partial_sum(table.begin(), table.begin() + geometry.height + 1, table.begin());
  return table;
}

}  // namespace warpscope::nearest
