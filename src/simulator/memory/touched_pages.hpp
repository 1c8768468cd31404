#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "simulator/model/launch.hpp"

namespace warpscope::simulator {

// A list of pages' addresses, to which the threads of a launch add at once.
class TouchedPages {
 public:
  void add(Address page) {
    const std::scoped_lock lock(mutex_);
    pages_.push_back(page);
  }
  // Only between works.
  std::vector<Address> take() { return std::exchange(pages_, {}); }

 private:
  std::mutex mutex_;
  std::vector<Address> pages_;
};

}  // namespace warpscope::simulator
