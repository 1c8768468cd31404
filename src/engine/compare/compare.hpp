#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/compare/mismatch.hpp"
#include "engine/data/context.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// How the fields of two runs differ. A field may allow a small share of its elements to differ (Field::strays). If no
// more than that do, they are counted as strays, and the field still agrees.
struct Difference {
  std::int64_t count = 0;  // the differing elements in all fields, not counting strays
  // Where the first differing element is, in reading order. If `count` is 0, this is the first stray, if there is one.
  std::string field;
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::vector<Mismatch> largest;  // the largest mismatch in each field
  std::int64_t strays = 0;        // the differing elements in fields that still agree
};

// Compares every element, on the device if either run is there. NaN agrees only with NaN.
Difference compare(const Problem& problem, const Run& a, const Run& b, Context& context);

// "3 elements differ, the first in cells at (4, 7)"
std::string describe(const Difference& difference);

// Identifies one element of a field. `field` indexes Problem::fields.
struct ElementAt {
  std::size_t field = 0;
  Point at;
  friend bool operator==(const ElementAt&, const ElementAt&) = default;
};

// Reads one element to the host. Empty if the run has no such element.
std::optional<double> value_of(const ElementAt& element, const Problem& problem, const Run& run, Context& context);

}  // namespace warpscope
