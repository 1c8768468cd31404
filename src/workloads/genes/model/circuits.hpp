#pragma once

#include <span>
#include <vector>

#include "workloads/genes/model/problem.hpp"
#include "workloads/genes/model/views.hpp"

namespace warpscope::genes {

// Some feedback loops, with all the genes that regulate them, as a network of their own. The rest of the network has no
// effect on it. Its genes are numbered from 0, and its lists are as in Network.
struct Circuit {
  std::vector<int> genes;  // their numbers in the whole network
  std::vector<int> first;
  std::vector<int> source;
  std::vector<float> weights;  // as GenesProblem::weights: negative if drawn
  std::vector<float> basal;
  Kinetics kinetics{};

  [[nodiscard]] int size() const { return static_cast<int>(genes.size() + source.size()); }
  // One run of the circuit. It points into the circuit and into `run_weights`.
  [[nodiscard]] Model model(std::span<const float> run_weights) const {
    return {static_cast<int>(genes.size()), 1, first.data(), source.data(), run_weights.data(), basal.data(), kinetics};
  }
};

// Only feedback can give one set of weights several steady states. This returns the network's feedback as circuits that
// are independent of each other, or none if they would have over `most_edges_in_all` edges.
std::vector<Circuit> feedback_circuits(const GenesProblem& problem, int most_edges_in_all);

}  // namespace warpscope::genes
