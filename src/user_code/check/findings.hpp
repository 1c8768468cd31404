#pragma once

#include <span>
#include <string>
#include <vector>

#include "user_code/check/trial.hpp"

// From the evidence to words. It needs no GPU.
namespace warpscope::user_code {

struct Finding {
  std::string code;  // docs/own-kernel.md lists them
  std::string text;
  std::size_t trial = 0;  // one that shows it
};

// The likeliest cause first, and then what else was seen. Empty if no trial failed. `item` is "cell", or "ray".
std::vector<Finding> diagnose(std::span<const Trial> trials, const std::string& item);

// A sentence or two on a fault, with no other evidence.
std::string explain_fault(const Fault& fault);

}  // namespace warpscope::user_code
