#pragma once

// Computes each operation's result from a sorted column, in double precision.
//
// The functions are templates, so that a column may be in any memory, or in the registers of several threads. A Column
// has a `type` and a `depth`. Its `key(place)` returns one key, and its `sum(begin, end, term)` adds up term(key) over
// a range of places.

#ifndef __CUDACC_RTC__
#include <cmath>
#endif

#include "workloads/stack/model/keys.hpp"

namespace warpscope::stack {

struct Operation {
  enum class Kind { sort, rank, median, mean, percentile, trimmed, clipped, robust, min, max, sum, std };

  Kind kind = Kind::median;
  double amount = 0;  // the operation's number: a rank, a percentage, a fraction to trim, or sigmas

  [[nodiscard]] HOST_DEVICE constexpr bool sorts() const { return kind == Kind::sort; }
  [[nodiscard]] HOST_DEVICE constexpr bool clips() const { return kind == Kind::clipped || kind == Kind::robust; }
  [[nodiscard]] HOST_DEVICE constexpr bool needs_order() const {
    return kind != Kind::mean && kind != Kind::sum && kind != Kind::std;
  }
  // Whether the result is one of the column's own values.
  [[nodiscard]] HOST_DEVICE constexpr bool selects() const {
    return kind == Kind::rank || kind == Kind::min || kind == Kind::max;
  }
  [[nodiscard]] HOST_DEVICE constexpr bool exact() const { return sorts() || selects(); }

  [[nodiscard]] HOST_DEVICE constexpr ElementType result_type(ElementType input) const {
    if (exact()) return input;
    return {ElementType::Kind::real, input.bytes == 8 || (input.bytes == 4 && !input.real()) ? 8 : 4};
  }
};

// The half-open range of places from `begin` to `end`.
struct Places {
  int begin = 0;
  int end = 0;

  [[nodiscard]] HOST_DEVICE constexpr int count() const { return end - begin; }
};

HOST_DEVICE inline double no_number() { return __builtin_bit_cast(double, 0x7ff8000000000000UL); }

template <class Column>
HOST_DEVICE double number_at_place(const Column& column, int place) {
  return to_number(column.type, column.key(place));
}

template <class Column, class Term>
HOST_DEVICE auto sum_numbers(const Column& column, Places places, Term term) {
  return column.sum(places.begin, places.end, [&](auto key) { return term(to_number(column.type, key)); });
}

// How many values are not NaN.
template <class Column>
HOST_DEVICE int count_numbers(const Column& column) {
  if (!column.type.real()) return column.depth;
  return column.sum(0, column.depth, [&](auto key) { return is_nan(column.type, key) ? 0 : 1; });
}

template <class Column>
HOST_DEVICE double interpolate(const Column& column, double position) {
  const int place = static_cast<int>(position);
  const double share = position - place;
  const double below = number_at_place(column, place);
  if (share == 0) return below;
  // A weighted sum gives infinity if one end is infinite, whereas below + share × (above - below) could give NaN.
  const double above = number_at_place(column, place + 1);
  return below == above ? below : below * (1 - share) + above * share;
}

// The place, which may be fractional, of a median or a percentile among `count` sorted values.
HOST_DEVICE inline double position_of(Operation operation, int count) {
  return operation.kind == Operation::Kind::median ? 0.5 * (count - 1) : (count - 1) * operation.amount / 100;
}

HOST_DEVICE inline Places without_ends(int count, double fraction) {
  const int cut = static_cast<int>(fraction * count);
  return {cut, count - cut};
}

// The places of `among` whose values are no further than `reach` from `centre`.
template <class Column>
HOST_DEVICE Places within(const Column& column, Places among, double centre, double reach) {
  return {among.begin + sum_numbers(column, among, [=](double value) { return centre - value > reach ? 1 : 0; }),
          among.end - sum_numbers(column, among, [=](double value) { return value - centre > reach ? 1 : 0; })};
}

// The standard deviation, from moments about the median. The mean is within one sigma of the median, so the subtraction
// loses no digits to cancellation.
template <class Column>
HOST_DEVICE double sigma_of(const Column& column, Places among, double median) {
  const double shift = sum_numbers(column, among, [=](double value) { return value - median; }) / among.count();
  const double squares = sum_numbers(column, among, [=](double value) { return (value - median) * (value - median); });
  return sqrt(squares / among.count() - shift * shift);
}

// How far from `centre` its `count` nearest values reach. They are neighbours in a sorted column, so a binary search
// finds the first of them, and the distances need no sort of their own.
template <class Column>
HOST_DEVICE double reach_of_nearest(const Column& column, Places among, double centre, int count) {
  int first = among.begin;
  for (int last = among.end - count; first < last;) {
    const int middle = (first + last) / 2;
    if (centre - number_at_place(column, middle) > number_at_place(column, middle + count) - centre) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  const double below = centre - number_at_place(column, first);
  const double above = number_at_place(column, first + count - 1) - centre;
  return below > above ? below : above;
}

// The median absolute deviation, scaled to equal the standard deviation of normal noise. Outliers do not widen it.
template <class Column>
HOST_DEVICE double robust_sigma_of(const Column& column, Places among, double median) {
  const int half = among.count() / 2;
  const double upper = reach_of_nearest(column, among, median, half + 1);
  const double lower = among.count() % 2 == 1 ? upper : reach_of_nearest(column, among, median, half);
  return 1.4826 * (lower / 2 + upper / 2);
}

// Sigma clipping. Returns the places that are kept, among the first `count`.
template <class Column>
HOST_DEVICE Places clip(const Column& column, int count, Operation operation) {
  constexpr int most_passes = 5;
  constexpr double largest_finite = 1.7976931348623157e308;
  constexpr double slack = 1 + 1e-9;  // keeps a value that lies on a bound, however the sums were rounded
  const Places finite = within(column, {0, count}, 0, largest_finite);
  Places kept = finite;
  double centre = 0;
  double reach = largest_finite;
  for (int pass = 0; pass < most_passes && kept.count() > 0; ++pass) {
    centre = interpolate(column, 0.5 * (kept.begin + kept.end - 1));
    const bool robust = operation.kind == Operation::Kind::robust;
    const double sigma = robust ? robust_sigma_of(column, kept, centre) : sigma_of(column, kept, centre);
    reach = slack * operation.amount * sigma;
    const Places next = within(column, kept, centre, reach);
    if (next.count() == kept.count()) break;
    kept = next;
  }
  return within(column, finite, centre, reach);
}

// The sum, the mean or the standard deviation of a column that need not be sorted. `count` of its values are not NaN.
template <class Column>
HOST_DEVICE double moment(const Column& column, int count, Operation::Kind kind) {
  const auto unless_nan = [&](auto key) { return is_nan(column.type, key) ? 0 : to_number(column.type, key); };
  const double total = column.sum(0, column.depth, unless_nan);
  if (kind == Operation::Kind::sum) return total;
  const double mean = total / count;
  if (kind == Operation::Kind::mean) return mean;
  const auto squared_distance = [&](auto key) {
    const double distance = to_number(column.type, key) - mean;
    return is_nan(column.type, key) ? 0 : distance * distance;
  };
  return sqrt(column.sum(0, column.depth, squared_distance) / count);
}

// The place of a sorted column that rank, min or max selects.
template <class Column>
HOST_DEVICE int selected_place(const Column& column, Operation operation) {
  if (operation.kind == Operation::Kind::rank) return static_cast<int>(operation.amount);
  if (operation.kind == Operation::Kind::min) return 0;
  const int count = count_numbers(column);
  return count == 0 ? 0 : count - 1;
}

// Computes any operation that is not exact. The column must be sorted if the operation needs order.
template <class Column>
HOST_DEVICE double statistic(const Column& column, Operation operation) {
  using Kind = Operation::Kind;
  const int count = count_numbers(column);
  if (count == 0) return no_number();
  if (operation.kind == Kind::median || operation.kind == Kind::percentile) {
    return interpolate(column, position_of(operation, count));
  }
  if (!operation.needs_order()) return moment(column, count, operation.kind);
  const Places kept = operation.clips() ? clip(column, count, operation) : without_ends(count, operation.amount);
  return kept.count() == 0 ? no_number() : sum_numbers(column, kept, [](double value) { return value; }) / kept.count();
}

// Reduces a column to one value, for any operation but sort. Returns the value's bits, in the result's type.
template <class Column>
HOST_DEVICE Key64 combine(const Column& column, Operation operation) {
  if (operation.selects()) return to_bits(column.type, column.key(selected_place(column, operation)));
  const double value = statistic(column, operation);
  if (operation.result_type(column.type).bytes == 8) return __builtin_bit_cast(Key64, value);
  return __builtin_bit_cast(Key32, static_cast<float>(value));
}

}  // namespace warpscope::stack
