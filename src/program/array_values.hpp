#pragma once

#include <string>
#include <vector>

#include "program/recording.hpp"

namespace warpscope::program {

// So many of the elements that a picture marks are also listed, so that each shows however small it is drawn.
constexpr std::size_t most_listed = 20'000;

// An array before or after a launch, read as numbers.
class ArrayValues {
 public:
  ArrayValues(const Recording& recording, const simulator::ArrayState& state, const ArrayLayout& read_as);

  [[nodiscard]] double at(std::int64_t index) const;
  // With all its digits.
  [[nodiscard]] std::string text_at(std::int64_t index) const;
  [[nodiscard]] bool is_written(std::int64_t index) const;

  ArrayLayout layout;
  // These leave out the padding. The range is of the finite values that have been written.
  double least = 0;
  double most = 0;
  std::int64_t unwritten_count = 0;
  std::vector<std::int64_t> unwritten;  // the first indices

 private:
  template <class Visit>
  auto visit_at(std::int64_t index, const Visit& visit) const;

  std::vector<std::byte> bytes_;
  std::vector<std::byte> written_;
};

// How an array differs from another of as many elements, padding apart.
struct ArrayDifference {
  enum class Mark : std::uint8_t { same, close, different };

  bool is_comparable = false;
  std::vector<Mark> marks;  // by the array's own indices
  std::int64_t close_count = 0;
  std::int64_t different_count = 0;
  std::vector<std::int64_t> different;  // the first indices
};

// Real numbers are close if they are apart by no more than rounding explains: 10⁻⁵ of the larger for a float, 10⁻¹² for
// a double and 10⁻³ for a half. NaN equals NaN, and an element that was never written equals only another such.
ArrayDifference compare(const ArrayValues& values, const ArrayValues& baseline);

}  // namespace warpscope::program
