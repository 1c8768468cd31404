#include "workloads/genes/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {
namespace {

using Role = Parameter::Role;
constexpr auto nowhere = std::string_view::npos;

struct Entry {
  std::string_view name;
  std::string_view value;
};

// A name may hold commas, so an entry runs to the first comma after its equals sign.
std::vector<Entry> entries_of(std::string_view flag, std::string_view list) {
  std::vector<Entry> entries;
  while (list.find_first_not_of(", ") != nowhere) {
    list.remove_prefix(list.find_first_not_of(", "));
    const std::size_t end = std::min(list.find(',', list.find('=', 1)), list.size());
    const std::size_t equals = list.rfind('=', end);
    if (equals == nowhere) throw BadInput(fmt::format("--{} cannot be {}: give NAME=VALUE", flag, quote(list)));
    entries.push_back({trim(list.substr(0, equals)), trim(list.substr(equals + 1, end - equals - 1))});
    list.remove_prefix(end);
  }
  return entries;
}

double number_in(std::string_view flag, const Entry& entry, double least, double most) {
  const auto number = parse_real(entry.value);
  if (number && *number >= least && *number <= most) return *number;
  throw BadInput(fmt::format("--{}: {} cannot be {}{}: give a number from {:g} to {:.0f}", flag, quote(entry.name),
                             number && *number < 0 ? "negative, as in " : "", quote(entry.value), least, most));
}

int gene_named(std::string_view flag, std::string_view name, const Network& network) {
  if (const int gene = network.find(name); gene >= 0) return gene;
  const std::string lower = lower_case(name);
  const auto alike = std::ranges::find(network.names, lower, lower_case);
  throw BadInput(fmt::format("--{}: the network has no gene {}; give one of its names, such as {}", flag, quote(name),
                             quote(alike == network.names.end() ? network.names.front() : *alike)));
}

}  // namespace

const std::vector<Parameter>& parameters() {
  static const std::vector<Parameter> all = {
      {.name = "network",
       .label = "Network",
       .help =
           "A .topo, .tpo, .tsv, .csv or .sif file, or builtin: and toggle, repressilator, teams, cascade or random",
       .initial = "",
       .role = Role::input},
      {.name = "time", .help = "Integrate up to this time", .initial = 0.0, .role = Role::length, .max = 1'000'000'000},
      {.name = "genes",
       .label = "Genes",
       .help = "The size of builtin:random",
       .initial = std::int64_t{1 << 20},
       .min = 1,
       .max = most_genes},
      {.name = "inhibitors",
       .label = "Inhibit",
       .help = "The share of the edges of builtin:random that inhibit",
       .initial = 0.0,
       .max = 1},
      {.name = "runs",
       .label = "Runs",
       .help = "How many runs, each with its own weights and starts",
       .initial = std::int64_t{1},
       .min = 1,
       .max = 1'000'000'000},
      {.name = "seed",
       .label = "Seed",
       .help = "Picks the draws",
       .initial = std::int64_t{1},
       .max = std::numeric_limits<std::int64_t>::max()},
      {.name = "set",
       .label = "Set",
       .help = "NAME=V,... for all genes or edges: r, d, n, e, k, and the spread of drawn weights",
       .initial = "",
       .role = Role::live,
       .separator = ','},
      {.name = "start",
       .label = "Start",
       .help = "GENE=V,... Other genes start at random, from 0 to r/d",
       .initial = "",
       .separator = ','},
      {.name = "hold",
       .label = "Hold",
       .help = "GENE=V,... to keep at a level. 0 or off knocks a gene out, and high is r/d",
       .initial = "",
       .role = Role::live,
       .separator = ','},
      {.name = "watch",
       .label = "Watch",
       .help = "GENE,... for the window's panels to show with their regulators, if the network has over 256 genes",
       .initial = "",
       .role = Role::live,
       .separator = ','},
      {.name = "interval",
       .label = "Interval",
       .help =
           "The time from one picture or row of --courses to the next. auto is a fiftieth of --time, or else 0.05/d",
       .initial = "auto"},
      {.name = "op",
       .label = "Compute",
       .help = "With activation, compute only the activations of the starting levels",
       .initial = "integrate",
       .choices = {"integrate", "activation"}},
      {.name = "fit",
       .label = "Fit to",
       .help = "A CSV file of time courses to estimate the weights from. The result is then a network with weights",
       .initial = "",
       .names_file = true},
      {.name = "population",
       .label = "Size",
       .help = "The candidates in each generation of a fit",
       .initial = std::int64_t{128},
       .min = 8,
       .max = 65536},
      {.name = "generations",
       .label = "Length",
       .help = "How long a fit searches",
       .initial = std::int64_t{300},
       .min = 1,
       .max = 1'000'000,
       .unit = "generations"},
      {.name = "strays",
       .label = "Strays",
       .help =
           "The share of an ensemble's levels on which two implementations may differ, for runs near a basin's border",
       .initial = 0.01,
       .max = 1},
  };
  return all;
}

Constants parse_constants(std::string_view list) {
  constexpr double largest_basal = 1e30;
  Constants constants;
  for (const Entry& entry : entries_of("set", list)) {
    if (entry.name == "r") {
      constants.r = number_in("set", entry, 0, 1e9);
    } else if (entry.name == "d") {
      constants.d = number_in("set", entry, 1e-9, 1e9);
    } else if (entry.name == "n") {
      constants.n = number_in("set", entry, 0.1, 100);
    } else if (entry.name == "e") {
      constants.e = number_in("set", entry, 0, 1e6);
    } else if (entry.name == "k") {
      constants.k = number_in("set", entry, 0, heaviest_weight);
    } else if (entry.name == "spread") {
      constants.spread = number_in("set", entry, 1, heaviest_weight);
    } else {
      throw BadInput(fmt::format("--set has no {}: give r, d, n, e, k or spread", quote(entry.name)));
    }
  }
  if (constants.full_level() > highest_level)
    throw BadInput("--set: r/d, the highest level, is over the limit of 1,000,000; use larger units");
  if (std::pow(constants.e.value_or(1), constants.n) > largest_basal)
    throw BadInput("--set: e to the power n is over the limit of 10^30; give a smaller e");
  return constants;
}

std::vector<GeneLevel> parse_levels(std::string_view flag, std::string_view list, const Network& network,
                                    const Constants& constants) {
  std::vector<GeneLevel> levels;
  for (const Entry& entry : entries_of(flag, list)) {
    GeneLevel each{gene_named(flag, entry.name, network), constants.full_level()};
    if (entry.value != "high") each.level = entry.value == "off" ? 0 : number_in(flag, entry, 0, highest_level);
    std::erase_if(levels, [&](const GeneLevel& earlier) { return earlier.gene == each.gene; });
    levels.push_back(each);
  }
  return levels;
}

std::string with_entry(std::string_view list, std::string_view name, std::string_view value) {
  std::vector<Entry> entries = entries_of("set", list);
  if (std::ranges::count(entries, name, &Entry::name) == 0) entries.push_back({name});
  std::vector<std::string> texts;
  for (const Entry& entry : entries) {
    const std::string_view kept = entry.name == name ? value : entry.value;
    if (!kept.empty()) texts.push_back(fmt::format("{}={}", entry.name, kept));
  }
  return fmt::to_string(fmt::join(texts, ","));
}

std::vector<int> parse_genes(std::string_view flag, std::string_view list, const Network& network) {
  std::vector<int> genes;
  while (!list.empty()) {
    const std::string_view name = list.substr(0, list.find(','));
    if (!trim(name).empty()) genes.push_back(gene_named(flag, trim(name), network));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
  }
  return genes;
}

}  // namespace warpscope::genes
