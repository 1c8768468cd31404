#pragma once

#include <array>
#include <complex>
#include <vector>

#include "workloads/rays/model/problem.hpp"

namespace warpscope::rays {

constexpr std::array<const char*, channels> channel_names{"vv", "hh", "vh", "hv"};

// Decibels relative to a square metre. Zero has no logarithm, so it gives -300.
double to_dbsm(double square_metres);

// A copy on the host of the results of the directions that are done.
class Results {
 public:
  Results(std::vector<double> rows, std::size_t frequencies)
      : rows_(std::move(rows)), row_length_(2 * (frequencies * channels + 1)) {}

  [[nodiscard]] std::int64_t directions() const { return static_cast<std::int64_t>(rows_.size() / row_length_); }
  [[nodiscard]] std::complex<double> amplitude(std::int64_t direction, std::size_t frequency, int channel) const;
  [[nodiscard]] double dbsm(std::int64_t direction, std::size_t frequency, int channel) const;
  // Right-handed both ways, left-handed both ways, and one of each.
  [[nodiscard]] std::array<double, 3> circular_dbsm(std::int64_t direction, std::size_t frequency) const;
  [[nodiscard]] double rays_that_hit(std::int64_t direction) const { return rows_[(direction + 1) * row_length_ - 2]; }
  [[nodiscard]] double hits(std::int64_t direction) const { return rows_[(direction + 1) * row_length_ - 1]; }

 private:
  std::vector<double> rows_;
  std::size_t row_length_;
};

Results results_of(const Run& run);

}  // namespace warpscope::rays
