#include "workloads/nearest/paint/look.hpp"

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

const std::vector<Parameter>& look_parameters() {
  static const std::vector<Parameter> all = {
      {.name = "show", .initial = "distance", .choices = {"distance", "cells"}},
      {.name = "dots", .initial = "on", .choices = {"on", "off"}},
      {.name = "chosen", .initial = std::int64_t{-1}, .min = -1, .max = most_samples},
  };
  return all;
}

}  // namespace warpscope::nearest
