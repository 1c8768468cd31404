#include "user_code/contract/saved_kernel.hpp"

namespace warpscope::user_code {

const Implementation& saved_kernel() {
  static const Implementation stand_in{.name = implementation_name,
                                       .where = Where::device,
                                       .knobs = {{.name = "name", .initial = ""}, {.name = "source", .initial = ""}},
                                       .refusal = [](const Problem& /*problem*/) { return "runs only in the window"; }};
  return stand_in;
}

}  // namespace warpscope::user_code
