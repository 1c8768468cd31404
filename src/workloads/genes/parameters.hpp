#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

const std::vector<Parameter>& parameters();

// The functions below read and write the lists of NAME=VALUE that --set, --start and --hold take. They throw BadInput.
Constants parse_constants(std::string_view list);

// A level may also be `off` for 0, or `high` for r/d.
std::vector<GeneLevel> parse_levels(std::string_view flag, std::string_view list, const Network& network,
                                    const Constants& constants);

// Returns the list with `name` set to `value`, or with `name` removed if `value` is empty.
std::string with_entry(std::string_view list, std::string_view name, std::string_view value);

// Reads a list of genes' names without values, as --watch takes.
std::vector<int> parse_genes(std::string_view flag, std::string_view list, const Network& network);

}  // namespace warpscope::genes
