#include "workloads/life/outputs.hpp"

#include "workloads/life/io/population.hpp"
#include "workloads/life/io/writers.hpp"

namespace warpscope::life {

std::vector<Output> outputs(const Workload& life) {
  using Path = std::filesystem::path;
  const auto save_board = [](const Problem& problem, const Run& run, const Path& path, Context& context) {
    writer_for(path)(as_life(problem), run, path, context);
  };
  const auto save_population = [&life](const Problem& problem, const Run& run, const Path& path, Context& context) {
    write_population(life, as_life(problem), run, path, context);
  };
  return {{.check_name = [](const Path& path) { writer_for(path); }, .save = save_board},
          {.flag = "population", .help = "Save the population at each generation as CSV", .save = save_population}};
}

}  // namespace warpscope::life
