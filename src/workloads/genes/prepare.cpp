#include "workloads/genes/prepare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "workloads/genes/io/courses_file.hpp"
#include "workloads/genes/io/network_file.hpp"
#include "workloads/genes/io/prescan.hpp"
#include "workloads/genes/model/embedded.hpp"
#include "workloads/genes/parameters.hpp"

namespace warpscope::genes {
namespace {

constexpr std::string_view builtin = "builtin:";
constexpr std::string_view generated = "builtin:random";
constexpr double level_tolerance = 5e-5;  // absolute and relative, so at most 1e-4 max(1, x) in all
constexpr double longest_step = 1e4;      // in decay times (1/d), so that no slice takes long

TextReader open_text(const std::string& name, std::string_view extension, const std::stop_token& stop) {
  if (!name.starts_with(builtin)) return TextReader(name, stop);
  const EmbeddedFile* file =
      embedded_files().find(fmt::format("assets/networks/{}{}", name.substr(builtin.size()), extension));
  if (file != nullptr) return {name, file->bytes};
  throw BadInput(fmt::format("{} is not built in: give a file, or builtin: and {}", quote(name),
                             extension == ".csv" ? "cascade" : "toggle, repressilator, teams, cascade or random"));
}

bool unchanged(const Values& values, const GenesProblem* previous, std::initializer_list<const char*> names) {
  return previous != nullptr && std::ranges::all_of(names, [&](const char* name) {
           return previous->settings.has(name) && previous->settings.at(name) == values.at(name);
         });
}

std::shared_ptr<const Network> load_network(const Values& values, const GenesProblem* previous,
                                            const std::stop_token& stop) {
  const std::string& name = values.text("network");
  if (name.empty()) throw BadInput("genes needs a network: give a file, or one such as builtin:toggle");
  if (name != generated) {
    if (unchanged(values, previous, {"network"})) return previous->network;
    if (needs_prescan(name)) {
      sample_edges(name);
      prescan_network(TextReader(name, stop));
    }
    return std::make_shared<const Network>(read_network(open_text(name, ".topo", stop)));
  }
  if (unchanged(values, previous, {"network", "genes", "inhibitors"})) return previous->network;
  return std::make_shared<const Network>(
      random_network(static_cast<int>(values.integer("genes")), values.real("inhibitors")));
}

std::shared_ptr<const std::vector<float>> make_weights(const Network& network, std::optional<double> k) {
  std::vector<float> weights(network.edges(), static_cast<float>(k.value_or(0)));
  for (int list = 0; !k && list < network.lists(); ++list) {
    for (int edge = network.first[list]; edge < network.first[list + 1]; ++edge) {
      const bool given = !network.given.empty() && network.given[edge] != Network::no_weight;
      weights[edge] = given ? network.given[edge] : -1 / static_cast<float>(network.length(list));
    }
  }
  return std::make_shared<const std::vector<float>>(std::move(weights));
}

void warn_of_missing_weights(GenesProblem& problem) {
  const Network& network = *problem.network;
  const std::ptrdiff_t missing = std::ranges::count(network.given, Network::no_weight);
  if (problem.constants.k || problem.fit || missing == 0 || missing == network.edges()) return;
  const int first =
      *std::ranges::find(network.file_order, Network::no_weight, [&](int edge) { return network.given[edge]; });
  problem.warnings.push_back(
      fmt::format("{} of {} edges, such as that from {} to {}, {} no weight, so each run draws one",
                  format_count(missing), format_count(network.edges()), quote(network.names[network.source[first]]),
                  quote(network.names[network.target(first)]), missing == 1 ? "has" : "have"));
}

std::vector<std::filesystem::path> files_read(const GenesProblem& problem) {
  std::vector<std::filesystem::path> files;
  const auto add = [&](const std::string& name) {
    if (!name.starts_with(builtin)) files.emplace_back(name);
  };
  add(problem.settings.text("network"));
  if (problem.fit) add(problem.settings.text("fit"));
  return files;
}

std::vector<float> make_basal(const GenesProblem& problem) {
  const Constants& constants = problem.constants;
  const auto usual = static_cast<float>(std::pow(constants.e.value_or(Constants::usual_e), constants.n));
  std::vector<float> basal(problem.genes(), usual);
  for (int gene = 0; !constants.e && gene < problem.genes(); ++gene) {
    if (problem.network->length(gene) == 0) basal[gene] = 1;
  }
  for (const GeneLevel& hold : problem.holds) basal[hold.gene] = -1;
  return basal;
}

// Returns all the genes of a small network. Of a large one it returns the chosen genes, and then some of their
// regulators, breadth first. If those are too few, it goes on from the network's first genes.
std::vector<int> genes_to_watch(const Network& network, std::vector<int> chosen) {
  constexpr std::size_t most_watched = 256;
  constexpr std::size_t neighbourhood = 24;
  constexpr int regulators_a_list = 2;
  std::vector<int> watched;
  if (network.names.size() <= most_watched) {
    watched.resize(network.genes());
    std::iota(watched.begin(), watched.end(), 0);
    return watched;
  }
  const std::size_t wanted = std::clamp(chosen.size(), neighbourhood, most_watched);
  for (int next = 0, next_filler = 0; watched.size() < wanted; ++next) {
    if (next == std::ssize(chosen)) chosen.push_back(next_filler++);
    const int gene = chosen[next];
    if (std::ranges::count(watched, gene) > 0) continue;
    watched.push_back(gene);
    for (const int list : {gene, network.genes() + gene}) {
      const auto first = network.source.begin() + network.first[list];
      chosen.insert(chosen.end(), first, first + std::min(network.length(list), regulators_a_list));
    }
  }
  return watched;
}

double interval_of(const GenesProblem& problem) {
  const std::string& text = problem.settings.text("interval");
  const double decay_time = 1 / problem.constants.d;
  const double time = problem.end_time.value_or(0);
  if (text == "auto") return time > 0 ? time / (50 * std::ceil(time / 50 / (100 * decay_time))) : 0.05 * decay_time;
  const auto interval = parse_real(text);
  if (interval && *interval > 0) return *interval;
  throw BadInput(fmt::format("interval cannot be {}: give a time above 0, or auto", quote(text)));
}

void plan_steps(GenesProblem& problem, const GenesProblem* previous) {
  constexpr double most_steps = 1e9;
  constexpr double shortest_time = 1e-20;
  if (problem.settings.has("time")) problem.end_time = problem.settings.real("time");
  problem.interval = interval_of(problem);
  // The automatic interval depends on d. A live change of d must not change the time of the steps already taken, so the
  // interval is then fixed at its previous value.
  if (previous != nullptr && previous->interval > 0 && previous->interval != problem.interval &&
      previous->constants.d != problem.constants.d && problem.settings.text("interval") == "auto") {
    problem.interval = previous->interval;
    problem.settings.set("interval", to_text(problem.interval));
  }
  const double time = problem.end_time.value_or(problem.interval);
  if (std::min(problem.interval, time) * problem.constants.d > longest_step)
    throw BadInput("the interval is over the limit of 10,000/d; give a shorter --interval");
  if (time / problem.interval > most_steps || problem.interval < shortest_time)
    throw BadInput("that is over the limit of 10^9 steps, each at least 10^-20 long; change --time or --interval");
  if (problem.end_time) problem.last_step = std::llround(std::ceil(time / problem.interval * (1 - 1e-12)));
}

// A start is the mean of what was measured at an experiment's first time, unless --start or --hold gives it.
std::vector<double> starts_of_fit(const GenesProblem& problem, const Courses& courses) {
  const std::size_t genes = problem.genes();
  std::vector<double> starts(courses.experiments.size() * genes);
  std::vector<int> counts(starts.size());
  for (const Observation& each : courses.observations) {
    if (each.time_point != 0) continue;
    starts[each.experiment * genes + each.gene] += each.level;
    ++counts[each.experiment * genes + each.gene];
  }
  for (std::size_t i = 0; i < starts.size(); ++i)
    starts[i] = counts[i] == 0 ? -1 : std::clamp(starts[i] / counts[i], 0.0, highest_level);
  for (const auto* fixed : {&problem.starts, &problem.holds}) {
    for (const GeneLevel& each : *fixed) {
      for (std::size_t i = each.gene; i < starts.size(); i += genes) starts[i] = each.level;
    }
  }
  return starts;
}

void plan_fit(GenesProblem& problem, const GenesProblem* previous, const std::stop_token& stop) {
  constexpr int most_unknowns = 512;
  constexpr double most_levels = 1 << 27;
  const Values& values = problem.settings;
  const bool read_already = unchanged(values, previous, {"fit"}) && previous->network == problem.network;
  Fit fit{.courses = read_already && previous->fit
                         ? previous->fit->courses
                         : std::make_shared<const Courses>(
                               read_courses(open_text(values.text("fit"), ".csv", stop), *problem.network)),
          .population = static_cast<int>(values.integer("population"))};
  const double levels = static_cast<double>(fit.population) * fit.experiments() * fit.time_points() * problem.genes();
  if (levels > most_levels) {
    throw BadInput(
        "--fit: population × runs × times × genes is over the limit of 134,217,728; give a smaller "
        "--population, or fewer runs");
  }
  fit.starts = starts_of_fit(problem, *fit.courses);
  fit.unknowns = problem.network->edges() + static_cast<int>(std::ranges::count(fit.starts, -1));
  if (problem.network->edges() == 0) throw BadInput("--fit: the network has no edges, so there is no weight to fit");
  if (fit.unknowns > most_unknowns) {
    throw BadInput(
        fmt::format("--fit: {} weights and unmeasured starts are over the limit of {}; fit a smaller network",
                    format_count(fit.unknowns), most_unknowns));
  }
  if (fit.courses->times.back() * problem.constants.d > longest_step)
    throw BadInput("--fit: the courses last over the limit of 10,000/d; --set d in their unit of time");

  problem.warnings.insert(problem.warnings.end(), fit.courses->warnings.begin(), fit.courses->warnings.end());
  const auto out_of_reach = [&](const Observation& each) {
    const double start = fit.starts[each.experiment * problem.genes() + each.gene];
    return each.level > 1.5 * std::max(start, problem.constants.full_level());
  };
  if (std::ranges::any_of(fit.courses->observations, out_of_reach))
    problem.warnings.emplace_back("some measured levels are far above r/d, which no weights can reach; --set r and d");
  problem.runs = fit.population * fit.experiments();
  problem.last_step = values.integer("generations");
  problem.fit = std::move(fit);
}

// Near the border of a basin of attraction, rounding decides which state a run settles in, so a share `strays` of the
// levels may differ. To keep that from hiding a fault, a second field holds the levels after the first step. Those must
// agree in every run, if the step is too short for rounding errors to grow.
std::vector<Field> fields_of(const GenesProblem& problem, double strays) {
  const Field levels{"levels", ElementType::f32(), level_tolerance, level_tolerance};
  if (problem.activation_only) return {levels, {"activations", ElementType::f32(), 1e-6, 1e-4}};
  if (problem.fit) {
    return {{"first residuals", ElementType::f64(), level_tolerance, level_tolerance, strays},
            {"search", ElementType::f64(), HUGE_VAL}};
  }
  if (problem.runs * strays < 1) return {levels};
  const bool short_step = problem.interval * problem.constants.d < 1.001;
  return {{"levels", ElementType::f32(), level_tolerance, level_tolerance, strays},
          {"first step", ElementType::f32(), level_tolerance, level_tolerance, short_step ? 0 : strays}};
}

// Removes the settings that have no effect on this problem, since the window shows a control for each setting.
void drop_idle_settings(GenesProblem& problem, const Values& given) {
  const Values defaults = Values().with_defaults(parameters());
  const auto drop = [&](std::initializer_list<const char*> names, const char* reason) {
    for (const char* name : names) {
      if (reason != nullptr && given.has(name) && given.at(name) != defaults.at(name))
        problem.warnings.push_back(fmt::format("--{} is not used {}", name, reason));
      problem.settings.erase(name);
    }
  };
  if (problem.settings.text("network") != generated) drop({"genes", "inhibitors"}, "with this network");
  if (std::ssize(problem.watched) == problem.genes()) drop({"watch"}, nullptr);
  if (!given.has("strays")) drop({"strays"}, nullptr);
  if (problem.activation_only) {
    drop({"time", "interval", "fit"}, "with --op activation");
  } else {
    drop({"op"}, nullptr);
  }
  if (problem.fit) {
    drop({"time", "interval", "runs"}, "in a fit");
  } else {
    drop({"population", "generations"}, "without --fit");
  }
}

}  // namespace

void require_one_piece(const GenesProblem& problem) {
  const std::int64_t most_runs = 2'000'000'000 / std::max(problem.network->edges(), problem.network->lists());
  if (problem.runs > most_runs) {
    throw BadInput(
        fmt::format("{} runs are over the limit of {} for this network, when they are computed in one piece; run "
                    "fewer, with several seeds",
                    format_count(problem.runs), format_count(most_runs)));
  }
}

std::shared_ptr<const GenesProblem> make_problem(const Values& values, const GenesProblem* previous,
                                                 const std::stop_token& stop) {
  std::shared_ptr<const GenesProblem> problem = make_problem_of_any_size(values, previous, stop);
  require_one_piece(*problem);
  return problem;
}

std::shared_ptr<const GenesProblem> make_problem_of_any_size(const Values& values, const GenesProblem* previous,
                                                             const std::stop_token& stop) {
  const auto problem = std::make_shared<GenesProblem>();
  Values& settings = problem->settings = values.with_defaults(parameters());
  if (!values.has("time")) settings.erase("time");
  const Constants& constants = problem->constants = parse_constants(settings.text("set"));
  const Network& network = *(problem->network = load_network(settings, previous, stop));
  problem->warnings = network.warnings;
  problem->starts = parse_levels("start", settings.text("start"), network, constants);
  problem->holds = parse_levels("hold", settings.text("hold"), network, constants);
  problem->watched = genes_to_watch(network, parse_genes("watch", settings.text("watch"), network));
  problem->runs = static_cast<int>(settings.integer("runs"));
  problem->seed = settings.integer("seed");
  problem->activation_only = settings.text("op") == "activation";
  if (problem->activation_only) {
    problem->last_step = 1;
  } else if (settings.text("fit").empty()) {
    plan_steps(*problem, previous);
  } else {
    plan_fit(*problem, previous, stop);
  }
  problem->input_files = files_read(*problem);
  warn_of_missing_weights(*problem);

  const bool same_weights =
      previous != nullptr && previous->network == problem->network && previous->constants.k == constants.k;
  problem->weights = same_weights ? previous->weights : make_weights(network, constants.k);
  problem->basal = make_basal(*problem);
  problem->fields = fields_of(*problem, settings.real("strays"));
  problem->items_per_step =
      static_cast<double>(problem->items()) * (problem->fit ? problem->fit->time_points() - 1 : 1);
  problem->notes.push_back(fmt::format("{} gene{}, {} edge{}", format_count(network.genes()),
                                       network.genes() == 1 ? "" : "s", format_count(network.edges()),
                                       network.edges() == 1 ? "" : "s"));
  drop_idle_settings(*problem, values);
  return problem;
}

}  // namespace warpscope::genes
