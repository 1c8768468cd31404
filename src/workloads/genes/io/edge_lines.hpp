#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files/text_reader.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// Receives a file's genes and edges, in the file's order.
class EdgeSink {
 public:
  virtual ~EdgeSink() = default;

  // Returns the number that edges will use for this gene. It is called every time that the file names a gene.
  virtual int gene(std::string_view name) = 0;
  virtual void add(const Edge& edge) = 0;
};

// Reads one edge from each line, or Cytoscape's format if the file's name ends in .sif. Returns the warnings. Throws
// BadInput.
std::vector<std::string> read_edge_lines(TextReader& text, EdgeSink& sink);

}  // namespace warpscope::genes
