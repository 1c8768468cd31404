#pragma once

#include <cmath>

#include "engine/run/verify.hpp"
#include "support/fixtures.hpp"
#include "workloads/stack/io/inputs.hpp"
#include "workloads/stack/runs/stack_run.hpp"
#include "workloads/stack/stack.hpp"

namespace warpscope::test {

using Numbers = std::vector<double>;

inline std::string stack_case(const std::string& name) {
  return (source_folder() / "tests/workloads/stack/cases" / name).string();
}

inline Numbers numbers_in(const void* values, ElementType type, std::int64_t count) {
  Numbers numbers;
  stack::with_type(
      type, [&]<class T>(T) { numbers.assign(static_cast<const T*>(values), static_cast<const T*>(values) + count); });
  return numbers;
}

inline Numbers numbers_in(const stack::Cube& cube) {
  return numbers_in(cube.values.data(), cube.type, stack::count_of(cube.shape));
}

inline Numbers numbers_in(const std::string& path) { return numbers_in(stack::read_inputs(path, {})); }

inline auto same_numbers(const Numbers& expected) {
  return ::testing::Pointwise(::testing::NanSensitiveDoubleEq(), expected);
}

// An .npy file's bytes.
std::string npy_of(ElementType type, const stack::Shape& shape, const Numbers& numbers);

// The whole result of a run, in C order.
Numbers result_of(const Runner& runner, Context& context);

}  // namespace warpscope::test
