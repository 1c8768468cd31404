#pragma once

#include <string>
#include <vector>

#include "workloads/life/model/pattern.hpp"

namespace warpscope::life {

// What a file says about its pattern, without any format's prefixes, such as "#N" or "!Name:".
struct Credits {
  std::string name;
  std::string author;
  std::vector<std::string> comments;
};

Credits credits_of(const Pattern& pattern);

}  // namespace warpscope::life
