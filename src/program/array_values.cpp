#include "program/array_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace warpscope::program {
namespace {

template <class Number>
Number load_number(const std::byte* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

double closeness_of(ElementType type) {
  if (!type.real()) return 0;
  if (type.bytes == 2) return 1e-3;
  return type.bytes == 4 ? 1e-5 : 1e-12;
}

ArrayDifference::Mark mark_of(const ArrayValues& values, std::int64_t own, const ArrayValues& baseline,
                              std::int64_t other) {
  using enum ArrayDifference::Mark;
  if (!values.is_written(own) || !baseline.is_written(other))
    return values.is_written(own) == baseline.is_written(other) ? same : different;
  const double closeness = std::max(closeness_of(values.layout.type), closeness_of(baseline.layout.type));
  const double a = values.at(own);
  const double b = baseline.at(other);
  // A double cannot tell large whole numbers apart.
  if (closeness == 0 && a == b && std::abs(a) >= 0x1p53)
    return values.text_at(own) == baseline.text_at(other) ? same : different;
  if (a == b || (std::isnan(a) && std::isnan(b))) return same;
  return std::isfinite(a - b) && std::abs(a - b) <= closeness * std::max(std::abs(a), std::abs(b)) ? close : different;
}

}  // namespace

template <class Visit>
auto ArrayValues::visit_at(std::int64_t index, const Visit& visit) const {
  const ElementType type = layout.type;
  const std::byte* const bytes = &bytes_[index * type.bytes];
  if (type.real()) {
    if (type.bytes == 8) return visit(load_number<double>(bytes));
    return visit(type.bytes == 4 ? load_number<float>(bytes) : static_cast<float>(load_number<_Float16>(bytes)));
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type.bytes);
  if (type.kind == ElementType::Kind::unsigned_integer) return visit(bits);
  const int unused_bits = 64 - 8 * type.bytes;
  return visit(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits);
}

ArrayValues::ArrayValues(const Recording& recording, const simulator::ArrayState& state, const ArrayLayout& read_as)
    : layout(read_as), bytes_(read_as.count * read_as.type.bytes), written_(state.written < 0 ? 0 : bytes_.size()) {
  recording.read(state.contents, 0, bytes_);
  if (state.written >= 0) recording.read(state.written, 0, written_);

  least = std::numeric_limits<double>::infinity();
  most = -least;
  for (std::int64_t row = 0; row < layout.count; row += layout.pitch) {
    for (std::int64_t index = row; index < std::min(row + layout.width, layout.count); ++index) {
      if (!is_written(index)) {
        if (std::cmp_less_equal(++unwritten_count, most_listed)) unwritten.push_back(index);
      } else if (const double value = at(index); std::isfinite(value)) {
        least = std::min(least, value);
        most = std::max(most, value);
      }
    }
  }
  if (least > most) least = most = 0;
}

double ArrayValues::at(std::int64_t index) const {
  return visit_at(index, [](auto number) { return static_cast<double>(number); });
}

std::string ArrayValues::text_at(std::int64_t index) const {
  return visit_at(index, [](auto number) { return fmt::format("{}", number); });
}

bool ArrayValues::is_written(std::int64_t index) const {
  if (written_.empty()) return true;
  return std::ranges::all_of(std::span(written_).subspan(index * layout.type.bytes, layout.type.bytes),
                             [](std::byte bits) { return bits == std::byte{0xff}; });
}

ArrayDifference compare(const ArrayValues& values, const ArrayValues& baseline) {
  using Mark = ArrayDifference::Mark;
  const std::int64_t count = values.layout.used_count();
  if (count != baseline.layout.used_count()) return {};
  ArrayDifference difference{.is_comparable = true, .marks = std::vector<Mark>(values.layout.count)};
  for (std::int64_t nth = 0; nth < count; ++nth) {
    const std::int64_t index = values.layout.used_index(nth);
    const Mark mark = difference.marks[index] = mark_of(values, index, baseline, baseline.layout.used_index(nth));
    if (mark == Mark::close) ++difference.close_count;
    if (mark == Mark::different && std::cmp_less_equal(++difference.different_count, most_listed))
      difference.different.push_back(index);
  }
  return difference;
}

}  // namespace warpscope::program
