#pragma once

// No header declares a network's size, so a large file is counted before any of it is kept.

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

// False for a pipe, which can be read only once, and for a file too small to hold too many names, even gzipped.
bool deserves_census(const std::filesystem::path& path);

// Throws BadInput if samples from all through the file show beyond doubt that it has too many edges. Its time does not
// grow with the file. What it cannot judge, such as gzip data, it leaves to the census.
void sample_edges(const std::filesystem::path& path, const NetworkLimits& limits = {});

// Throws BadInput at the first fault or limit. It takes 8 bytes for each gene that is allowed, whatever the file's
// size.
void take_census(TextReader text, const NetworkLimits& limits = {});

}  // namespace warpscope::genes
