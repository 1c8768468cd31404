#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "simulator/memory/record.hpp"

namespace warpscope::simulator {

// What the threads of a launch have published: accesses, then a fence, then an atomic or volatile store. Releases are
// numbered in the order in which they happen, and a warp that reads any flag acquires all so far. Ignoring which flag
// it read can hide a race but never invent one, and it keeps a warp's knowledge to one number.
class Releases {
 public:
  struct Release {
    int warp = 0;
    Time barrier = 0;  // it covers the block's accesses before this time,
    Time fence = 0;    // the warp's accesses before this one,
    Time store = 0;    // and the warp's atomics before this one, which include the store that released
    std::int64_t number = 0;
  };

  void add(std::int64_t block, Release release);
  [[nodiscard]] std::int64_t count() const { return count_; }

  // Whether one of the first `acquired` releases covers an access.
  [[nodiscard]] bool cover(std::int64_t acquired, std::int64_t block, int warp, Time time, AccessKind kind) const;

 private:
  std::unordered_map<std::int64_t, std::vector<Release>> of_block_;
  std::int64_t count_ = 0;
};

}  // namespace warpscope::simulator
