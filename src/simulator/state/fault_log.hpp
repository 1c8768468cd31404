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

// The findings of one host thread. Each keeps the words of its earliest occurrence, and a count.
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
  void add(Key key, Moment moment, std::int64_t count, Describe describe) {
    Entry& entry = entries_[key];
    if (entry.count == 0 || moment < entry.moment) {
      entry.finding = describe();
      entry.finding.code = key.code;
      entry.moment = moment;
    }
    entry.count += count;
  }

  void merge(const FaultLog& other);
  // In the order in which they first happened.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct Entry {
    Moment moment;
    std::int64_t count = 0;
    Finding finding;
  };

  [[nodiscard]] bool is_in_a_race(int line) const;

  std::map<Key, Entry> entries_;
};

}  // namespace warpscope::simulator
