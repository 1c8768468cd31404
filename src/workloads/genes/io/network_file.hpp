#pragma once

#include <filesystem>
#include <span>

#include "core/files/text_reader.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

// Reads a network in any of the formats that read_edge_lines() takes. Throws BadInput.
Network read_network(TextReader text);

// Writes a file that reads back with the same genes in the same order, and with these weights.
void write_network(const Network& network, std::span<const double> weights, const std::filesystem::path& path);

}  // namespace warpscope::genes
