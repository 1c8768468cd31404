#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files/text_reader.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// Is told of a file's genes and edges, in the file's order.
class EdgeSink {
 public:
  virtual ~EdgeSink() = default;

  // The number by which edges are to name this gene. It is asked at every mention.
  virtual int gene(std::string_view name) = 0;
  virtual void add(const Edge& edge) = 0;
};

// Reads one edge a line, or Cytoscape's form if the reader's name ends in .sif. Returns the warnings. Throws BadInput.
std::vector<std::string> read_edge_lines(TextReader& text, EdgeSink& sink);

}  // namespace warpscope::genes
