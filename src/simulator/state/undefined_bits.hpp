#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "simulator/model/launch.hpp"
#include "simulator/program/operation.hpp"

// Values that were never written are followed bit by bit, and each remembers the load that it came from.
namespace warpscope::simulator {

// How a finding names an array.
struct ArrayName {
  std::string text;  // "the shared array tile", or array_mark
  HostCall allocation = no_call;

  auto operator<=>(const ArrayName&) const = default;
};

// A load that found bytes that were never written, or the first use of a variable that was given no value.
struct Origin {
  int line = 0;
  ArrayName array;

  [[nodiscard]] bool is_variable() const { return array.text.empty(); }
  auto operator<=>(const Origin&) const = default;
};

// An origin's number among a block's, or 0 for none. The lowest bit is set while the value is a plain copy of something
// that was partly written, such as a structure with padding. Storing that in global memory is no fault.
using OriginId = std::uint32_t;
constexpr OriginId partly_written = 1;

class Origins {
 public:
  OriginId id_of(const Origin& origin) {
    const auto [found, is_new] = ids_.try_emplace(origin, static_cast<OriginId>(2 * (origins_.size() + 1)));
    if (is_new) origins_.push_back(origin);
    return found->second;
  }
  [[nodiscard]] const Origin& at(OriginId id) const { return origins_.at(id / 2 - 1); }

 private:
  std::map<Origin, OriginId> ids_;
  std::vector<Origin> origins_;
};

// The undefined bits in a frame's rows.
class UndefinedBits {
 public:
  void reset(int rows) {
    if (any() || std::ssize(lanes_) < rows) lanes_.assign(rows, 0);
    affected_rows_ = 0;
  }

  [[nodiscard]] bool any() const { return affected_rows_ > 0; }
  [[nodiscard]] LaneMask lanes(RowIndex row) const { return row < 0 ? 0 : lanes_[row]; }
  [[nodiscard]] std::uint32_t bits(RowIndex row, int lane) const {
    return has_lane(lanes(row), lane) ? bits_[row][lane] : 0;
  }
  // For a lane that has undefined bits.
  [[nodiscard]] OriginId origin(RowIndex row, int lane) const { return origins_[row][lane]; }

  void clear(RowIndex row, LaneMask lanes) { set_lanes(row, lanes_[row] & ~lanes); }
  void set(RowIndex row, LaneMask lanes, const Row& bits, const Row& origins) {
    bits_.resize(std::max(bits_.size(), lanes_.size()));
    origins_.resize(bits_.size());
    copy_lanes(bits_[row], bits, lanes);
    copy_lanes(origins_[row], origins, lanes);
    set_lanes(row, (lanes_[row] & ~lanes) | (lanes & lanes_where([&](int lane) { return bits[lane] != 0; })));
  }

 private:
  void set_lanes(RowIndex row, LaneMask lanes) {
    affected_rows_ += static_cast<int>(lanes != 0) - static_cast<int>(lanes_[row] != 0);
    lanes_[row] = lanes;
  }

  std::vector<LaneMask> lanes_;
  std::vector<Row> bits_;
  std::vector<Row> origins_;
  int affected_rows_ = 0;
};

// Shared or local memory. It starts as zeros that count as never written.
struct Scratchpad {
  std::vector<std::byte> data;
  std::vector<std::byte> defined;  // a set bit for each bit that has been written
  std::vector<OriginId> origins;   // for each word. Empty until an undefined value is stored

  void reset(std::size_t bytes) {
    data.assign(bytes, {});
    defined.assign(bytes, {});
    origins.clear();
  }
  [[nodiscard]] OriginId origin(std::size_t offset) const { return origins.empty() ? 0 : origins[offset / 4]; }
  void set_origin(std::size_t offset, OriginId origin) {
    origins.resize(data.size() / 4 + 1);
    origins[offset / 4] = origin;
  }
};

}  // namespace warpscope::simulator
