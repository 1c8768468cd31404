#include "engine/model/guest.hpp"

namespace warpscope {

const Implementation& absent_guest() {
  static const Implementation implementation{
      .name = Guest::row_name,
      .where = Where::device,
      .knobs = {{.name = "name", .initial = ""}, {.name = "source", .initial = ""}},
      .refusal = [](const Problem& /*problem*/) -> std::string { return "runs only in the window"; },
      // NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is given
      .start = [](std::shared_ptr<const Problem>, const Values&, Context&) { return std::unique_ptr<Run>(); }};
  return implementation;
}

}  // namespace warpscope
