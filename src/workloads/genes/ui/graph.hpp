#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "workloads/genes/runs/sample.hpp"

namespace warpscope::genes {

// The watched genes and the edges among them, coloured by level.
class Graph {
 public:
  // An entry for --hold. An empty value releases the gene.
  struct Hold {
    std::string gene;
    std::string value;
  };

  Graph() = default;
  explicit Graph(const GenesProblem& problem);

  // Fills the present window. Returns what a click on a gene asks for.
  [[nodiscard]] std::optional<Hold> draw(const GenesProblem& problem, const Sample& sample, const Values& look) const;

 private:
  struct Link {
    int from;
    int to;
    int edge;
    bool inhibits;
  };

  void lay_out();
  [[nodiscard]] std::vector<glm::dvec2> forces(double spacing) const;
  void draw_links(const std::vector<glm::dvec2>& centres, double radius, int hovered, const Sample& sample) const;

  std::vector<Link> links_;
  std::vector<glm::dvec2> places_;  // from 0 to 1 on both axes
};

}  // namespace warpscope::genes
