#include "workloads/genes/model/circuits.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/disjoint_sets.hpp"

namespace warpscope::genes {
namespace {

// A held gene ignores its regulators, so it has no edges here.
void for_each_regulator(const GenesProblem& problem, int gene, const auto& body) {
  const Network& network = *problem.network;
  if (problem.basal[gene] < 0) return;
  for (const int list : {gene, network.genes() + gene}) {
    for (int edge = network.first[list]; edge < network.first[list + 1]; ++edge) body(network.source[edge]);
  }
}

// Such a gene settles at the same level in every run.
bool is_constant(const GenesProblem& problem, int gene) {
  return problem.basal[gene] < 0 ||
         problem.network->length(gene) + problem.network->length(problem.genes() + gene) == 0;
}

// Returns each gene's number of edges to genes that are in a loop or upstream of one. It peels off the genes that have
// no targets left.
std::vector<int> edges_towards_loops(const GenesProblem& problem) {
  std::vector<int> targets(problem.genes());
  for (int gene = 0; gene < problem.genes(); ++gene)
    for_each_regulator(problem, gene, [&](int source) { ++targets[source]; });
  std::vector<int> peeled;
  for (int gene = 0; gene < problem.genes(); ++gene) {
    if (targets[gene] == 0) peeled.push_back(gene);
  }
  while (!peeled.empty()) {
    const int gene = peeled.back();
    peeled.pop_back();
    for_each_regulator(problem, gene, [&](int source) {
      if (--targets[source] == 0) peeled.push_back(source);
    });
  }
  return targets;
}

Circuit circuit_of(const GenesProblem& problem, const std::set<int>& genes) {
  const Network& network = *problem.network;
  Circuit circuit{.genes = {genes.begin(), genes.end()}, .first = {0}, .kinetics = problem.kinetics()};
  for (const int gene : genes) circuit.basal.push_back(problem.basal[gene]);
  for (const int first_list : {0, network.genes()}) {
    for (const int gene : genes) {
      const int list = first_list + gene;
      for (int edge = network.first[list]; problem.basal[gene] >= 0 && edge < network.first[list + 1]; ++edge) {
        const auto source = std::ranges::lower_bound(circuit.genes, network.source[edge]);
        circuit.source.push_back(static_cast<int>(source - circuit.genes.begin()));
        circuit.weights.push_back((*problem.weights)[edge]);
      }
      circuit.first.push_back(static_cast<int>(circuit.source.size()));
    }
  }
  return circuit;
}

}  // namespace

std::vector<Circuit> feedback_circuits(const GenesProblem& problem, int most_edges_in_all) {
  const std::vector<int> targets = edges_towards_loops(problem);
  if (std::reduce(targets.begin(), targets.end()) > most_edges_in_all) return {};

  // A constant gene does not join the circuits that it regulates: each gets a copy of it.
  DisjointSets linked(problem.genes());
  std::vector<int> members;
  for (int gene = 0; gene < problem.genes(); ++gene) {
    if (targets[gene] == 0 || is_constant(problem, gene)) continue;
    members.push_back(gene);
    for_each_regulator(problem, gene, [&](int source) {
      if (!is_constant(problem, source)) linked.join(source, gene);
    });
  }
  std::map<int, std::set<int>> genes_by_root;
  for (const int gene : members) {
    std::set<int>& genes = genes_by_root[linked.root_of(gene)];
    genes.insert(gene);
    for_each_regulator(problem, gene, [&](int source) { genes.insert(source); });
  }
  std::vector<Circuit> circuits;
  circuits.reserve(genes_by_root.size());
  for (const auto& [root, genes] : genes_by_root) circuits.push_back(circuit_of(problem, genes));
  return circuits;
}

}  // namespace warpscope::genes
