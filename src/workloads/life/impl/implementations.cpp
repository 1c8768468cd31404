#include "workloads/life/impl/implementations.hpp"

#include "workloads/life/runs/growing_run.hpp"

namespace warpscope::life {

std::vector<Implementation> implementations() {
  return {growing(reference_implementation()), growing(thrust_cpu_implementation()), growing(cpu_implementation()),
          sparse_cpu_implementation(),         growing(two_pass_implementation()),   growing(global_implementation()),
          growing(streams_implementation()),   growing(shared_implementation()),     growing(deep_implementation()),
          growing(thrust_implementation()),    growing(column_implementation()),     growing(words_implementation()),
          growing(bits_implementation()),      growing(tuned_implementation()),      sparse_implementation()};
}

}  // namespace warpscope::life
