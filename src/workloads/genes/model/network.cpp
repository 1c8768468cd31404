#include "workloads/genes/model/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/host.hpp"
#include "workloads/genes/model/draws.hpp"

namespace warpscope::genes {

int Network::list_of(int edge) const {
  return static_cast<int>(std::ranges::upper_bound(first, edge) - first.begin()) - 1;
}

int Network::find(std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

Network make_network(std::vector<std::string> names, const std::vector<Edge>& edges) {
  Network network{.names = std::move(names)};
  const int genes = network.genes();
  const auto list_of = [&](const Edge& edge) { return edge.target + (edge.inhibits ? genes : 0); };
  std::vector<std::pair<std::int64_t, int>> sorted;
  sorted.reserve(edges.size());
  for (const Edge& edge : edges) sorted.emplace_back(std::int64_t{list_of(edge)} << 32 | edge.source, sorted.size());
  std::ranges::sort(sorted);

  network.first.resize(network.lists() + 1);
  network.file_order.assign(edges.size(), -1);
  for (std::int64_t last = -1; const auto& [key, index] : sorted) {
    const Edge& edge = edges[index];
    if (std::exchange(last, key) != key) {
      network.file_order[index] = static_cast<int>(network.source.size());
      network.source.push_back(edge.source);
      network.given.push_back(edge.weight);
      ++network.first[list_of(edge) + 1];
    } else if (edge.weight != network.given.back() && network.warnings.empty()) {
      network.warnings.push_back(fmt::format("the edge from {} to {} is repeated with another weight; the first counts",
                                             network.names[edge.source], network.names[edge.target]));
    }
  }
  std::erase(network.file_order, -1);
  std::partial_sum(network.first.begin(), network.first.end(), network.first.begin());
  return network;
}

Network random_network(int genes, double inhibiting_share) {
  const Draws shape(0, Draws::Purpose::wiring);
  const Draws sources(1, Draws::Purpose::wiring);
  constexpr std::int64_t genes_a_task = 4096;
  Network network;
  network.names.resize(genes);
  network.first.resize(network.lists() + 1);
  parallel_ranges(genes, genes_a_task, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t gene = begin; gene < end; ++gene) {
      network.names[gene] = fmt::format("g{}", gene);
      const double heavy_tailed = 7 * std::pow(double{shape.uniform(gene, 0)}, -0.8);
      const auto degree = static_cast<int>(std::min({heavy_tailed, 1e5, static_cast<double>(genes)}));
      int inhibitors = 0;
      for (int edge = 1; inhibiting_share > 0 && edge <= degree; ++edge)
        inhibitors += shape.uniform(gene, edge) < inhibiting_share ? 1 : 0;
      network.first[gene + 1] = degree - inhibitors;
      network.first[genes + gene + 1] = inhibitors;
    }
  });
  std::partial_sum(network.first.begin(), network.first.end(), network.first.begin());

  network.source.resize(network.edges());
  parallel_ranges(network.edges(), 32 * genes_a_task, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t edge = begin; edge < end; ++edge)
      network.source[edge] = static_cast<int>((sources.bits(0, edge) >> 32) * genes >> 32);
  });
  return network;
}

}  // namespace warpscope::genes
