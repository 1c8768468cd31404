#include "engine/session/reading_log.hpp"

#include <algorithm>

namespace warpscope {

void ReadingLog::record(std::int64_t step, const std::vector<double>& readings) {
  if (steps_.size() == capacity) thin();
  const auto kept = std::ranges::lower_bound(steps_, static_cast<double>(step)) - steps_.begin();
  steps_.resize(kept);
  steps_.push_back(static_cast<double>(step));
  series_.resize(readings.size());
  for (std::size_t i = 0; i < readings.size(); ++i) {
    series_[i].resize(kept);
    series_[i].push_back(readings[i]);
  }
}

void ReadingLog::thin() {
  const double spacing = (steps_.back() - steps_.front()) / (capacity / 2.0);
  std::size_t kept = 1;
  for (std::size_t i = 1; i < steps_.size(); ++i) {
    if (steps_[i] - steps_[kept - 1] < spacing) continue;
    steps_[kept] = steps_[i];
    for (auto& values : series_) values[kept] = values[i];
    ++kept;
  }
  steps_.resize(kept);
  for (auto& values : series_) values.resize(kept);
}

}  // namespace warpscope
