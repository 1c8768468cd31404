// A gene's production, as a share of its most, by a Hill function.
struct Express {
  float* out;
  int runs;

  __host__ __device__ bool is_active(int) const { return true; }
  __host__ __device__ void operator()(int gene, int run, float activators,
                                      float inhibitors) const {
    const float on = activators * activators;
    out[gene * runs + run] = on / (1 + on + inhibitors * inhibitors);
  }
};

// SIZE is the number of runs of a random network.
int main(int argc, char** argv) {
  const int runs = size_argument(argc, argv, 20000, 200000), genes = 101;
  std::mt19937 random(1);
  std::vector<int> first{0}, source, list_of_edge;
  for (int list = 0; list < 2 * genes; ++list) {
    for (int length = random() % 7; length > 0; --length) {
      source.push_back(random() % genes);
      list_of_edge.push_back(list);
    }
    first.push_back(source.size());
  }
  std::uniform_real_distribution<float> fraction(0, 1);
  std::vector<float> weight(source.size() * runs), level(genes * runs);
  for (float& each : weight) each = fraction(random);
  for (float& each : level) each = fraction(random);

  const DeviceArray<int> firsts(first), sources(source);
  const DeviceArray<float> weights(weight), levels(level), out(level.size());
#ifdef NEEDS_WORKSPACE
  const DeviceArray<int> lists(list_of_edge), keys(2 * level.size());
  const DeviceArray<double> packed(keys.count);
  const DeviceArray<float> sums(keys.count);
  const Workspace work{int(source.size()), lists.data, keys.data, packed.data,
                       sums.data};
#endif
  const auto launch = [&] {
    sum_lists(firsts.data, sources.data, weights.data, levels.data, genes, runs,
              Express{out.data, runs}
#ifdef NEEDS_WORKSPACE
              ,
              work
#endif
    );
  };
  launch();

  const std::vector<float> found = out.download();
  size_t wrong = 0;
  for (int i = 0; i < genes * runs; ++i) {
    const auto sum_of = [&](int list) {
      double sum = 0;
      for (int edge = first[list]; edge < first[list + 1]; ++edge)
        sum += weight[edge * runs + i % runs] *
               level[source[edge] * runs + i % runs];
      return sum;
    };
    const double on = std::pow(sum_of(i / runs), 2);
    const double off = std::pow(sum_of(genes + i / runs), 2);
    wrong += !(std::abs(found[i] - on / (1 + on + off)) <= 1e-5);
  }
  return finish(wrong, found.size(), launch);
}
