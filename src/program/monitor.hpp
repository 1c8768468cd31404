#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace warpscope::program {

// How long work says how far it is, and learns that it is no longer wanted. It then throws Cancelled.
struct Monitor {
  std::stop_token stop;
  std::function<void(const std::string& activity, std::optional<double> share)> on_progress = [](auto&&...) {};
};

}  // namespace warpscope::program
