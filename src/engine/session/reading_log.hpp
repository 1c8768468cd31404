#pragma once

#include <cstdint>
#include <vector>

namespace warpscope {

// A pane's readings at each step, for the plot. When the log is full it drops entries evenly, so its size is bounded.
class ReadingLog {
 public:
  static constexpr std::size_t capacity = 1024;

  // Replaces whatever was recorded at or after `step`.
  void record(std::int64_t step, const std::vector<double>& readings);

  [[nodiscard]] const std::vector<double>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<std::vector<double>>& series() const { return series_; }  // one for each reading

 private:
  void thin();

  std::vector<double> steps_;
  std::vector<std::vector<double>> series_;
};

}  // namespace warpscope
