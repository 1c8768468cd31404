#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

Shape StackProblem::result_shape() const {
  Shape shape = cube->shape;
  if (!operation.sorts()) shape.erase(shape.begin() + z_axis());
  return shape;
}

}  // namespace warpscope::stack
