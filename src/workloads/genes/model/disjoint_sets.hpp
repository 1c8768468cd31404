#pragma once

#include <numeric>
#include <vector>

namespace warpscope::genes {

// Union-find over the numbers from 0 up to `count`.
class DisjointSets {
 public:
  explicit DisjointSets(int count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  int root_of(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(int a, int b) { parents_[root_of(a)] = root_of(b); }

 private:
  std::vector<int> parents_;
};

}  // namespace warpscope::genes
