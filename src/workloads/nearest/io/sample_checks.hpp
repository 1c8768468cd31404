#pragma once

#include <cmath>
#include <filesystem>
#include <string_view>

#include "core/error.hpp"
#include "workloads/nearest/model/samples.hpp"

// What the readers of arrays and of tables both refuse.
namespace warpscope::nearest {

BadInput file_refusal(const std::filesystem::path& path, std::string_view cause);
BadInput too_many_samples(const std::filesystem::path& path);

// The range of a third coordinate, which may be ignored only if it is constant.
struct KzRange {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void include(double kz);
  // Whether it is constant within rounding, at the scale of these samples.
  [[nodiscard]] bool is_flat(const Samples& samples) const;
  // `subject` names the coordinate in the message.
  [[nodiscard]] BadInput refusal(const std::filesystem::path& path, std::string_view subject) const;
};

}  // namespace warpscope::nearest
