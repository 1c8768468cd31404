#include "workloads/genes/io/network_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/files/csv.hpp"
#include "core/files/file_name.hpp"
#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "workloads/genes/io/edge_lines.hpp"
#include "workloads/genes/io/prescan.hpp"

namespace warpscope::genes {
namespace {

class NetworkBuilder final : public EdgeSink {
 public:
  explicit NetworkBuilder(const TextReader& text) : text_(text) {}

  int gene(std::string_view name) override {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(name), static_cast<int>(names_.size()));
    if (is_new) names_.emplace_back(name);
    NetworkLimits{}.require_genes(std::ssize(names_), text_);
    return entry->second;
  }

  void add(const Edge& edge) override {
    NetworkLimits{}.require_edges(std::ssize(edges_) + 1, text_);
    edges_.push_back(edge);
  }

  Network finish() {
    numbers_ = {};
    return make_network(std::move(names_), edges_);
  }

 private:
  const TextReader& text_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> numbers_;
  std::vector<Edge> edges_;
};

void warn_of_names_alike(Network& network) {
  std::unordered_map<std::string, std::string_view> spellings;
  for (const std::string& name : network.names) {
    const auto [other, is_new] = spellings.try_emplace(lower_case(name), name);
    if (is_new) continue;
    network.warnings.push_back(fmt::format("{} and {} are taken as two genes", quote(other->second), quote(name)));
    return;
  }
}

}  // namespace

Network read_network(TextReader text) {
  NetworkBuilder builder(text);
  const std::vector<std::string> warnings = read_edge_lines(text, builder);
  Network network = builder.finish();
  network.warnings.insert(network.warnings.end(), warnings.begin(), warnings.end());
  warn_of_names_alike(network);
  return network;
}

void write_network(const Network& network, std::span<const double> weights, const std::filesystem::path& path) {
  const char separator = extension_of(path) == ".csv" ? ',' : '\t';
  OutputFile file(path);
  const auto name = [&](int gene) {
    const std::string cell = csv_text(network.names[gene]);
    return cell.starts_with('#') ? '"' + cell + '"' : cell;
  };
  // A reader numbers the genes in the order in which they first appear. Where the edges alone would leave a gene out or
  // give another order, a line of type 0 (no edge) names the gene.
  int named = 0;
  const auto name_genes_before = [&](int gene) {
    for (; named < gene; ++named) file.write(fmt::format("{1}{0}{1}{0}0\n", separator, name(named)));
  };

  file.write(fmt::format("Source{0}Target{0}Type{0}Weight\n", separator));
  for (int line = 0; line < network.edges(); ++line) {
    const int edge = network.edge_on_line(line);
    const int source = network.source[edge];
    const int target = network.target(edge);
    name_genes_before(target == source + 1 ? source : std::max(source, target));
    named = std::max({named, source + 1, target + 1});
    file.write(fmt::format("{1}{0}{2}{0}{3}{0}{4:.7g}\n", separator, name(source), name(target),
                           network.inhibits(edge) ? 2 : 1, weights[edge]));
  }
  name_genes_before(network.genes());
  file.commit();
}

}  // namespace warpscope::genes
