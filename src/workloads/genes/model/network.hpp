#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope::genes {

constexpr int most_genes = 1 << 24;
constexpr int most_edges = 1 << 30;
constexpr double heaviest_weight = 1e6;

// Genes, and their incoming edges as lists in compressed sparse row (CSR) form. List g holds the activators of gene g,
// and list genes() + g its inhibitors.
struct Network {
  static constexpr float no_weight = -1;

  std::vector<std::string> names;
  std::vector<int> first;       // each list's first edge, followed by the number of edges
  std::vector<int> source;      // the gene that each edge comes from
  std::vector<float> given;     // each edge's weight in the file, or no_weight. Empty for a generated network
  std::vector<int> file_order;  // the edges in the file's order. Empty for a generated network
  std::vector<std::string> warnings;

  [[nodiscard]] int genes() const { return static_cast<int>(names.size()); }
  [[nodiscard]] int lists() const { return 2 * genes(); }
  [[nodiscard]] int edges() const { return first.back(); }
  [[nodiscard]] int length(int list) const { return first[list + 1] - first[list]; }
  [[nodiscard]] int list_of(int edge) const;
  [[nodiscard]] int target(int edge) const { return list_of(edge) % genes(); }
  [[nodiscard]] bool inhibits(int edge) const { return edge >= first[genes()]; }
  [[nodiscard]] int edge_on_line(int line) const { return file_order.empty() ? line : file_order[line]; }
  // Returns the gene's number, or -1 if there is no such gene.
  [[nodiscard]] int find(std::string_view name) const;
};

struct Edge {
  int source = 0;
  int target = 0;
  bool inhibits = false;
  float weight = Network::no_weight;
};

// If an edge is repeated, only its first occurrence is kept.
Network make_network(std::vector<std::string> names, const std::vector<Edge>& edges);

// Each gene gets min(7 u^-0.8, 100,000, genes) incoming edges, where u is uniform from 0 to 1. Their sources are
// uniformly random, and each inhibits with probability `inhibiting_share`.
Network random_network(int genes, double inhibiting_share);

}  // namespace warpscope::genes
