#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/compare/mismatch.hpp"
#include "engine/data/context.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

struct Difference {
  std::int64_t count = 0;  // of elements, in all fields
  // The first of them in reading order, or else the first stray, if there is one.
  std::string field;
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::vector<Mismatch> largest;  // in each field
  std::int64_t strays = 0;        // that differ, but are few enough for their field to agree; not in `count`
};

// Compares every element, on the device if either run is there. NaN agrees only with NaN.
Difference compare(const Problem& problem, const Run& a, const Run& b, Context& context);

// "3 elements differ, the first in cells at (4, 7)"
std::string describe(const Difference& difference);

struct ElementAt {
  std::size_t field = 0;
  Point at;
  friend bool operator==(const ElementAt&, const ElementAt&) = default;
};

// Empty if the run has no such element.
std::optional<double> value_of(const ElementAt& element, const Problem& problem, const Run& run, Context& context);

}  // namespace warpscope
