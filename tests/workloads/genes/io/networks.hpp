#pragma once

#include <fmt/format.h>

#include <string>

#include "workloads/genes/io/network_file.hpp"

namespace warpscope::test {

inline genes::Network network_of(const std::string& text, const char* name = "n.topo") {
  return genes::read_network({name, text});
}

// "A>B:0.5 B|A", in the file's order.
inline std::string edges_of(const genes::Network& network) {
  std::string text;
  for (const int edge : network.file_order) {
    text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", network.names[network.source[edge]],
                        network.inhibits(edge) ? '|' : '>', network.names[network.target(edge)]);
    if (network.given[edge] != genes::Network::no_weight) text += fmt::format(":{}", network.given[edge]);
  }
  return text;
}

}  // namespace warpscope::test
