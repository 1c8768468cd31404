#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "simulator/model/finding.hpp"

namespace warpscope::simulator {

// Where an event stands in a launch. This order is the same however the host's threads shared the work.
struct Moment {
  std::int64_t phase = 0;
  std::int64_t block = 0;
  std::int64_t step = 0;

  auto operator<=>(const Moment&) const = default;
};

// The findings of one host thread. Each keeps a count, and the words of the earliest of its gravest occurrences.
class FaultLog {
 public:
  // Faults with equal keys are one finding.
  struct Key {
    Code code;
    int line;            // in Kernel::lines
    int other_line = 0;  // or a negative number for something outside the kernel

    auto operator<=>(const Key&) const = default;
  };

  template <class Describe>
  void add(Key key, Moment moment, std::int64_t count, Describe describe, int gravity = 0) {
    Entry& entry = entries_[key];
    if (entry.count == 0 || gravity > entry.gravity || (gravity == entry.gravity && moment < entry.moment)) {
      entry = {moment, gravity, entry.count, describe()};
      entry.finding.code = key.code;
    }
    entry.count += count;
  }

  void merge(const FaultLog& other);
  // In the order of those occurrences.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct Entry {
    Moment moment;
    int gravity = 0;
    std::int64_t count = 0;
    Finding finding;
  };

  [[nodiscard]] bool is_in_a_race(int line) const;

  std::map<Key, Entry> entries_;
};

}  // namespace warpscope::simulator
