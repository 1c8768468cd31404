#include "workloads/genes/user_kernel.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/random.hpp"
#include "user_code/live/user_implementation.hpp"
#include "workloads/genes/impl/implementations.hpp"
#include "workloads/genes/model/embedded.hpp"

namespace warpscope::genes {
namespace {

void plain_activation(const int* first, const int* source, const float* weight, const float* level, float* activation,
                      int genes, int /*edges*/, float exponent) {
  for (int gene = 0; gene < genes; ++gene) {
    double sum = 0;
    for (int edge = first[gene]; edge < first[gene + 1]; ++edge) sum += double{weight[edge]} * level[source[edge]];
    activation[gene] = static_cast<float>(std::pow(sum, exponent));
  }
}

// Each of these three returns the number of a gene's activators, for one kind of test network.
int few_activators(int gene) { return 1 + static_cast<int>(8 * RandomStream(1).uniform_float(gene)); }
int sometimes_none(int gene) {
  return gene % 7 == 3 || gene % 256 == 0 || gene % 256 == 255 ? 0 : few_activators(gene);
}
int with_hubs(int gene) { return gene % 100 == 42 ? 33 + 3 * gene : few_activators(gene); }

user_code::Case network_case(int genes, int (*length_of)(int), const user_code::Variation& variation = {},
                             const char* remark = "", float exponent = 4) {
  std::vector<int> first{0};
  for (int gene = 0; gene < genes; ++gene) first.push_back(first.back() + length_of(gene));
  const int edges = first.back();
  std::vector<int> source(edges);
  std::vector<float> weight(edges);
  std::vector<float> level(genes);
  for (int edge = 0; edge < edges; ++edge) {
    source[edge] = static_cast<int>(double{RandomStream(2).uniform_float(edge)} * genes);
    weight[edge] = 0.5F + RandomStream(3).uniform_float(edge);
  }
  for (int gene = 0; gene < genes; ++gene) level[gene] = 0.25F + RandomStream(4).uniform_float(gene);
  return {fmt::format("{} gene{}{}", genes, genes == 1 ? "" : "s", remark),
          {genes, 1},
          {{user_code::input_of("first", std::move(first), {genes + 1}),
            user_code::input_of("source", std::move(source), {edges}),
            user_code::input_of("weight", std::move(weight), {edges}),
            user_code::input_of("level", std::move(level), {genes}),
            user_code::output_of<float>("activation", {genes}, 0, 1e-4)},
           user_code::words_of(genes, edges, exponent)},
          variation};
}

std::vector<user_code::Case> network_cases() {
  const user_code::Variation none{
      "no-activators", "some genes have no activators",
      "Such a gene needs a 0 of its own. A keyed reduction gives it nothing, and the later sums move up."};
  const user_code::Variation hubs{"long-lists", "some genes have more than 32 activators",
                                  "A list may be longer than a warp, a block or a fixed array."};
  const user_code::Variation power{"exponent", "the exponent is not 4", "It need not be a whole number."};
  std::vector<user_code::Case> cases;
  for (const std::int64_t genes : user_code::awkward_counts())
    cases.push_back(network_case(static_cast<int>(genes), few_activators));
  cases.push_back(network_case(1024, sometimes_none, none, ", some with no activators"));
  cases.push_back(network_case(1024, with_hubs, hubs, ", some with long lists"));
  cases.push_back(network_case(1024, few_activators, power, ", to the power 2.5", 2.5F));
  return cases;
}

class UserActivationRun final : public user_code::UserRun<StageByStageRun> {
 public:
  UserActivationRun(std::shared_ptr<const Problem> problem, std::shared_ptr<user_code::Channel> channel,
                    Context& context)
      : UserRun(std::move(problem), std::move(channel), context) {
    // Saving the time courses starts a second run of the problem. That run computes no activations, so it can be the
    // reference's.
    maker = [](std::shared_ptr<const Problem> again, const Values& knobs, Context& machine) {
      return std::unique_ptr<EnsembleRun>(
          static_cast<EnsembleRun*>(reference_implementation().start(std::move(again), knobs, machine).release()));
    };
  }

 private:
  void compute(const Stage& stage) override {
    const Model& model = stage.model;
    const int edges = model.first[model.genes];
    kernel().call(
        {{user_code::array_at("first", model.first, {model.genes + 1}),
          user_code::array_at("source", model.source, {edges}), user_code::array_at("weight", model.weights, {edges}),
          user_code::array_at("level", stage.trial, {model.genes}),
          user_code::array_at("activation", stage.activations, {model.genes})},
         user_code::words_of(model.genes, edges, model.kinetics.exponent)});
  }

  [[nodiscard]] Decomposition decompose() const override { return kernel().decomposition(problem().shape()); }
};

}  // namespace

user_code::Contract kernel_contract() {
  return {.workload = "genes",
          .files = embedded_files(),
          .kernel = "activate_genes",
          .parameters =
              "const int* first, const int* source, const float* weight, const float* level, float* activation, "
              "int genes, int edges, float exponent",
          .sizes = "int genes, int edges",
          .item = "gene",
          .solve = [](const user_code::Words& words) { user_code::call_with(plain_activation, words); },
          .cases = network_cases,
          .timed_case = [] { return network_case(1 << 21, sometimes_none); },
          .fallback_settings = {{"network", "builtin:random"}, {"genes", std::int64_t{1} << 16}, {"op", "activation"}},
          .simulated_settings = {{"network", "builtin:random"}, {"genes", std::int64_t{512}}, {"op", "activation"}},
          .refusal = [](const Problem& problem) -> std::string {
            const GenesProblem& genes = as_genes(problem);
            return genes.activation_only && genes.runs == 1 ? "" : "takes only `--op activation`, with one run";
          },
          .memory_bytes = EnsembleRun::memory_bytes,
          .start = user_code::start_run<UserActivationRun>};
}

}  // namespace warpscope::genes
