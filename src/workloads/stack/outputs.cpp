#include "workloads/stack/outputs.hpp"

#include "core/error.hpp"
#include "workloads/stack/io/formats.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {
namespace {

void check_output_name(const std::filesystem::path& path) { static_cast<void>(format_to_write(path)); }

void save_result(const Problem& problem, const Run& run, const std::filesystem::path& path, Context& context) {
  const StackProblem& stack = as_stack(problem);
  const StackRun& source = as_stack(run);
  if (run.step() == 0) throw BadInput("the result is not complete yet; let it run, and then save it");
  const auto fetch = [&](Index first, Index count, void* out) {
    const Index bytes = stack.result_type().bytes;
    context.copy(source.arrays_where(), out, static_cast<const std::byte*>(source.result().values) + first * bytes,
                 count * bytes);
    context.finish(source.arrays_where());
  };
  const Result result{.type = stack.result_type(),
                      .shape = stack.result_shape(),
                      .channels = stack.channels,
                      .input_type = stack.type(),
                      .operation = stack.settings.text("op"),
                      .fetch = fetch};
  format_to_write(path).write(result, path);
}

}  // namespace

std::vector<Output> outputs() { return {{.check_name = check_output_name, .save = save_result}}; }

}  // namespace warpscope::stack
