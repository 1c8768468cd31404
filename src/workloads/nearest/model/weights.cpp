#include "workloads/nearest/model/weights.hpp"

#include <algorithm>
#include <functional>

#include "core/host.hpp"
#include "workloads/nearest/model/plane.hpp"
#include "workloads/nearest/model/rim.hpp"

namespace warpscope::nearest {
namespace {

// Shares each site's area among its samples. `area` is given a vertex of the mesh and its whole cell.
std::vector<double> share_areas(const Sites& sites, const std::function<double(std::size_t, Cell&)>& area,
                                const std::stop_token& stop) {
  std::vector<int> sharers(sites.site_of.size());
  for (const int site : sites.site_of) ++sharers[site];
  std::vector<double> weights(sites.site_of.size());
  parallel_ranges(std::ssize(sites.mesh.vertices()), 1024, [&](std::int64_t begin, std::int64_t end) {
    Cell cell;
    for (std::int64_t vertex = begin; vertex < end && !stop.stop_requested(); ++vertex) {
      const int site = sites.mesh.vertices()[vertex].label;
      if (site == Sites::frame_label) continue;
      cell.reset(sites, vertex);
      weights[site] = area(vertex, cell) / sharers[site];
    }
  });
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = weights[sites.site_of[i]];
  return weights;
}

}  // namespace

std::vector<double> cell_weights(std::span<const Sample> samples, const Extent& extent, double radius,
                                 const std::stop_token& stop) {
  const Sites sites = find_sites(samples, extent, stop);
  const auto area = [&](std::size_t vertex, Cell& cell) {
    const Sample site = samples[sites.mesh.vertices()[vertex].label];
    cell.clip_to({extent.low - site, extent.high - site});
    return cell.area(site * -1, radius);
  };
  return share_areas(sites, area, stop);
}

std::vector<double> outlined_weights(std::span<const Sample> samples, const Extent& extent,
                                     const std::stop_token& stop) {
  const Sites sites = find_sites(samples, extent, stop);
  const bool one_site = std::ranges::max(sites.site_of) == 0;
  const Rim rim(sites);
  const auto area = [&](std::size_t vertex, Cell& cell) {
    return one_site ? extent.width() * extent.height() : rim.closed_area(vertex, cell);
  };
  return share_areas(sites, area, stop);
}

std::vector<double> weights_of(const NearestProblem& problem, std::int64_t count, const std::stop_token& stop) {
  const auto samples = std::span(*problem.samples).first(count);
  const Extent& extent = problem.geometry.extent;
  return problem.outlined ? outlined_weights(samples, extent, stop)
                          : cell_weights(samples, extent, problem.radius, stop);
}

}  // namespace warpscope::nearest
