// Each cell is found on its own, by cutting the extent with the bisectors of the sites that a k-d tree offers. No
// triangulation is built, so sites on one line or one circle need no special care.

#include "workloads/nearest/model/weights.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/host.hpp"
#include "workloads/nearest/model/cell.hpp"

namespace warpscope::nearest {
namespace {

// A distinct position, and the range of the sorted samples that lie at it.
struct Site {
  Sample position;
  int first = 0;
  int count = 0;
};

// A k-d tree of sites. Node 1 is the root, and node n has the children 2n and 2n + 1, each with half of its sites.
class SiteTree {
 public:
  explicit SiteTree(std::vector<Site> sites)
      : sites_(std::move(sites)),
        leaves_(std::bit_ceil((sites_.size() + leaf_sites - 1) / leaf_sites)),
        boxes_(2 * leaves_) {
    for (std::size_t level = 1; level <= leaves_; level *= 2) {
      parallel_ranges(static_cast<std::int64_t>(level), 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t place = begin; place < end; ++place) split(level + place);
      });
    }
  }

  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }

  // Clips the cell by all the sites that can affect it. Near sites come first, since they shrink the cell until far
  // nodes can be skipped.
  void cut(Cell& cell, Sample position, std::vector<std::size_t>& stack) const {
    stack = {1};
    while (!stack.empty()) {
      const std::size_t node = stack.back();
      stack.pop_back();
      if (!cell.may_be_clipped_from(boxes_[node])) continue;
      if (node >= leaves_) {
        const auto [begin, end] = stretch(node);
        for (std::ptrdiff_t i = begin; i < end; ++i) cell.clip_by(sites_[i].position);
        continue;
      }
      const bool left_first = squared_gap(position, boxes_[2 * node]) <= squared_gap(position, boxes_[2 * node + 1]);
      stack.push_back(2 * node + (left_first ? 1 : 0));
      stack.push_back(2 * node + (left_first ? 0 : 1));
    }
  }

 private:
  static constexpr std::size_t leaf_sites = 8;

  static double squared_gap(Sample point, const Extent& box) {
    const double x = point.x - std::clamp(point.x, box.low.x, box.high.x);
    const double y = point.y - std::clamp(point.y, box.low.y, box.high.y);
    return x * x + y * y;
  }

  [[nodiscard]] std::pair<std::ptrdiff_t, std::ptrdiff_t> stretch(std::size_t node) const {
    const auto depth = std::bit_width(node) - 1;
    const std::size_t place = node - std::bit_floor(node);
    return {place * sites_.size() >> depth, (place + 1) * sites_.size() >> depth};
  }

  void split(std::size_t node) {
    const auto [begin, end] = stretch(node);
    Extent& box = boxes_[node] = {sites_[begin].position, sites_[begin].position};
    for (std::ptrdiff_t i = begin; i < end; ++i) box.include(sites_[i].position);
    if (node >= leaves_) return;
    const auto axis = box.width() >= box.height() ? &Sample::x : &Sample::y;
    std::nth_element(sites_.begin() + begin, sites_.begin() + stretch(2 * node).second, sites_.begin() + end,
                     [axis](const Site& a, const Site& b) { return a.position.*axis < b.position.*axis; });
  }

  std::vector<Site> sites_;
  std::size_t leaves_;
  std::vector<Extent> boxes_;
};

}  // namespace

std::vector<double> cell_weights(std::span<const Sample> samples, const Extent& extent, double radius,
                                 const std::stop_token& stop) {
  std::vector<int> sorted(samples.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::sort(sorted, {}, [&](int number) { return std::pair(samples[number].x, samples[number].y); });
  std::vector<Site> sites;
  for (int i = 0; i < std::ssize(sorted); ++i) {
    if (sites.empty() || sites.back().position != samples[sorted[i]]) sites.push_back({samples[sorted[i]], i});
    ++sites.back().count;
  }
  const SiteTree tree(std::move(sites));

  std::vector<double> weights(samples.size());
  parallel_ranges(std::ssize(tree.sites()), 256, [&](std::int64_t begin, std::int64_t end) {
    Cell cell;
    std::vector<std::size_t> stack;
    for (std::int64_t i = begin; i < end && !stop.stop_requested(); ++i) {
      const Site& site = tree.sites()[i];
      cell.reset(site.position, extent);
      tree.cut(cell, site.position, stack);
      const double share = cell.area(radius) / site.count;
      for (const int number : std::span(sorted).subspan(site.first, site.count)) weights[number] = share;
    }
  });
  return weights;
}

}  // namespace warpscope::nearest
