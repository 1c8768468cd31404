#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/fixtures.hpp"

namespace warpscope::test {

inline std::vector<std::string> split_at(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// A CSV file that `genes` wrote, with no quoted cell.
struct GeneTable {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;

  explicit GeneTable(const std::filesystem::path& path) {
    for (const std::string& line : split_at(read_file(path), '\n')) rows.push_back(split_at(line, ','));
    header = rows.at(0);
    rows.erase(rows.begin());
  }

  [[nodiscard]] double at(std::size_t row, const std::string& column) const {
    return std::stod(rows.at(row).at(std::ranges::find(header, column) - header.begin()));
  }
};

// Runs `warpscope genes` with these options, which must succeed, and returns its JSON. `options` is split at its
// spaces, so a path in the checkout goes in `last_argument`.
inline Json run_genes(const std::string& network, const std::string& options, const std::string& last_argument = {}) {
  std::vector<std::string> arguments{"genes", network, "--json"};
  std::ranges::copy(split_at(options, ' '), std::back_inserter(arguments));
  if (!last_argument.empty()) arguments.push_back(last_argument);
  const Outcome outcome = run(arguments);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return Json::parse(outcome.out);
}

inline std::string gene_case(const std::string& name) {
  return (source_folder() / "tests/workloads/genes/cases" / name).string();
}

inline std::string gene_fault(const std::string& name) {
  return (source_folder() / "tests/workloads/genes/faults" / name).string();
}

}  // namespace warpscope::test
