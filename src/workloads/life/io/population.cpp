#include "workloads/life/io/population.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files/output_file.hpp"
#include "core/random.hpp"
#include "engine/model/availability.hpp"
#include "engine/run/runner.hpp"
#include "workloads/life/runs/cells.hpp"

namespace warpscope::life {
namespace {

std::uint64_t fingerprint(const Run& run, Context& context) {
  std::uint64_t sum = 0;
  for_each_run(run, run.bounds(0), context, [&](Point start, std::int64_t length, int state) {
    sum += scramble((length << 8 | state) ^ scramble(scramble(start.y) + start.x));
  });
  return sum;
}

}  // namespace

void write_population(const Workload& life, const LifeProblem& problem, const Run& run,
                      const std::filesystem::path& path, Context& context) {
  Runner again(life, {&fastest(life, problem, context.probe())}, std::make_shared<const LifeProblem>(problem), context);
  again.rewind();
  OutputFile file(path);
  file.write("generation,population\n");
  for (std::int64_t generation = problem.first_step; generation <= run.step(); ++generation) {
    again.advance_to(generation);
    file.write(fmt::format("{},{:.0f}\n", generation, life.take_readings(again.run(), context).front()));
  }
  if (fingerprint(again.run(), context) != fingerprint(run, context)) {
    throw BadInput(
        fmt::format("{}: the board was drawn on, or its rule or edge changed, so its past cannot be run "
                    "again; save the board, open it, and run on from there",
                    path.string()));
  }
  file.commit();
}

}  // namespace warpscope::life
