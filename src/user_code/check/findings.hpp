#pragma once

#include <span>
#include <string>
#include <vector>

#include "user_code/check/trial.hpp"

// Works out the likely cause of a kernel's failures from its trials, and puts it into words. None of this needs a GPU.
namespace warpscope::user_code {

struct Finding {
  std::string code;  // docs/own-kernel.md lists them
  std::string text;
  std::size_t trial = 0;   // the index of a trial that shows the mistake
  std::vector<int> lines;  // of the user's text, the main one first; empty if none is known
};

// Returns the likeliest cause first, and then whatever else was seen. The list is empty if no trial failed. `item` is
// Contract::item, such as "cell".
std::vector<Finding> diagnose(std::span<const Trial> trials, const std::string& item);

// Explains a fault in a sentence or two, without the evidence of any trials.
std::string explain_fault(const Fault& fault);

}  // namespace warpscope::user_code
