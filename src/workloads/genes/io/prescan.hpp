#pragma once

// A network file does not declare its size. So a large file is scanned first, only to count its genes and edges, and
// one that is over the limits is refused before it takes much memory.

#include <cstdint>
#include <filesystem>

#include "core/files/text_reader.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

struct NetworkLimits {
  std::int64_t genes = most_genes;
  std::int64_t edges = most_edges;

  void require_genes(std::int64_t count, const TextReader& text) const;
  void require_edges(std::int64_t count, const TextReader& text) const;
};

// Returns false for a pipe, which can be read only once, and for a file so small that it cannot hold too many names,
// even gzipped.
bool needs_prescan(const std::filesystem::path& path);

// Throws BadInput if samples from all through the file show beyond doubt that it has too many edges. The time taken
// does not grow with the file. A file that samples cannot judge, such as a gzipped one, is left to prescan_network().
void sample_edges(const std::filesystem::path& path, const NetworkLimits& limits = {});

// Reads the whole file without keeping it, and throws BadInput at the first bad line or when a limit is passed. It
// takes 8 bytes of memory for each gene that the limit allows, whatever the file's size.
void prescan_network(TextReader text, const NetworkLimits& limits = {});

}  // namespace warpscope::genes
