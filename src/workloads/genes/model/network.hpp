#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::genes {

constexpr int most_genes = 1 << 24;
constexpr int most_edges = 1 << 30;
constexpr double heaviest_weight = 1e6;

// Genes, and ragged lists of edges. List g holds the activators of gene g, and list genes() + g its inhibitors.
struct Network {
  static constexpr float no_weight = -1;

  std::vector<std::string> names;
  std::vector<int> first;       // of each list's edges, and the end of the last
  std::vector<int> source;      // of each edge
  std::vector<float> given;     // each edge's own weight, or no_weight. Empty for a generated network
  std::vector<int> file_order;  // the edges as the file had them. Empty for a generated network
  std::vector<std::string> warnings;

  [[nodiscard]] int genes() const { return static_cast<int>(names.size()); }
  [[nodiscard]] int lists() const { return 2 * genes(); }
  [[nodiscard]] int edges() const { return first.back(); }
  [[nodiscard]] int length(int list) const { return first[list + 1] - first[list]; }
  [[nodiscard]] int list_of(int edge) const;
  [[nodiscard]] int target(int edge) const { return list_of(edge) % genes(); }
  [[nodiscard]] bool inhibits(int edge) const { return edge >= first[genes()]; }
  [[nodiscard]] int edge_on_line(int line) const { return file_order.empty() ? line : file_order[line]; }
  // -1 if there is no such gene.
  [[nodiscard]] int find(std::string_view name) const;
};

struct Edge {
  int source = 0;
  int target = 0;
  bool inhibits = false;
  float weight = Network::no_weight;
};

// Of edges that repeat, the first counts.
Network make_network(std::vector<std::string> names, const std::vector<Edge>& edges);

// A gene has min(7 u^-0.8, 100,000, genes) edges for uniform u, from uniform sources, of which about that share
// inhibit.
Network random_network(int genes, double inhibiting_share);

}  // namespace warpscope::genes
