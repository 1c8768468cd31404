#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace warpscope {

// Union-find over the numbers from 0 up to `count`. A set's root is its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(int count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  int root_of(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(int a, int b) {
    const auto [lower, higher] = std::minmax({root_of(a), root_of(b)});
    parents_[higher] = lower;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace warpscope
