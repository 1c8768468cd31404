#include "workloads/stack/arrays.hpp"

#include "core/files/npy.hpp"

namespace warpscope::test {

std::string npy_of(ElementType type, const stack::Shape& shape, const Numbers& numbers) {
  std::string bytes = npy_header(type, shape);
  stack::with_type(type, [&]<class T>(T) {
    for (const double number : numbers) {
      const auto value = static_cast<T>(number);
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  });
  return bytes;
}

Numbers result_of(const Runner& runner, Context& context) {
  const stack::StackRun& run = stack::as_stack(runner.run());
  const Memory copy(Where::host, run.problem().result_bytes());
  context.copy(run.arrays_where(), copy.data(), run.result().values, copy.bytes());
  context.finish(run.arrays_where());
  return numbers_in(copy.data(), run.result().type, stack::count_of(run.problem().result_shape()));
}

}  // namespace warpscope::test
