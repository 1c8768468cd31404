#include "simulator/program/local_arrays.hpp"

#include <algorithm>
#include <set>

namespace warpscope::simulator {
namespace {

// With the largest frame, this leaves room in its slot for an overrun of the last array.
constexpr std::uint32_t all_gaps_bytes = 256 << 10;
// A gap is a multiple of this, so that every array keeps its alignment.
constexpr std::uint32_t gap_alignment = 256;

// How a function uses the variable that holds all its arrays.
class DepotUses {
 public:
  DepotUses(ptx::Function& function, int depot) : depot_(depot) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (copies_whole(instruction)) registers_.insert(instruction.operands[0].index);
    }
    for (ptx::Instruction& instruction : function.instructions) note(instruction);
    const auto is_inside = [&](const std::int64_t* constant) {
      return *constant >= 0 && *constant < function.variables[depot].bytes;
    };
    are_understood = are_understood && std::ranges::all_of(constants, is_inside);
  }

  bool are_understood = true;
  std::vector<std::int64_t> starts;      // of arrays, within the depot
  std::vector<std::int64_t*> constants;  // all that are added to the depot's address

 private:
  [[nodiscard]] bool is_whole(const ptx::Operand& operand) const {
    return (operand.kind == ptx::Operand::Kind::frame_variable && operand.index == depot_) ||
           (operand.kind == ptx::Operand::Kind::reg && registers_.contains(operand.index));
  }

  // `mov.u64 %SPL, __local_depot0` and `cvta.local.u64 %SP, %SPL`
  [[nodiscard]] bool copies_whole(const ptx::Instruction& instruction) const {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    if (operands.size() != 2 || operands[0].kind != ptx::Operand::Kind::reg) return false;
    const bool is_variable = operands[1].kind == ptx::Operand::Kind::frame_variable;
    return instruction.opcode == (is_variable ? "mov" : "cvta") && is_whole(operands[1]) && operands[1].value == 0;
  }

  void note(ptx::Instruction& instruction) {
    if (copies_whole(instruction)) return;
    std::vector<ptx::Operand>& operands = instruction.operands;
    for (ptx::Operand& operand : operands) {
      if (std::ranges::any_of(operand.parts, [this](const auto& part) { return is_whole(part); }))
        are_understood = false;
      if (!is_whole(operand)) continue;
      if (operand.bracketed && operand.kind == ptx::Operand::Kind::reg) {
        constants.push_back(&operand.value);  // [%SP+8] may be in the middle of an array
      } else if (instruction.opcode == "add" && operands.size() == 3 && &operand == &operands[1] &&
                 operands[2].kind == ptx::Operand::Kind::integer) {
        starts.push_back(operands[2].value);
        constants.push_back(&operands[2].value);
      } else {
        are_understood = false;
      }
    }
  }

  int depot_;
  std::set<int> registers_;  // those that hold its address
};

}  // namespace

LocalArrays::LocalArrays(std::vector<std::uint32_t> starts, std::uint32_t bytes) {
  std::erase_if(starts, [&](std::uint32_t start) { return start == 0 || start >= bytes; });
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  if (!starts.empty())
    gap_ = static_cast<std::uint32_t>(all_gaps_bytes / gap_alignment / starts.size()) * gap_alignment;
  if (gap_ == 0) starts.clear();
  for (const std::uint32_t start : starts) {
    Array& last = arrays_.back();
    last.bytes = start - last.offset;
    arrays_.push_back({.offset = start, .position = last.position + last.bytes + gap_});
  }
  arrays_.back().bytes = bytes - arrays_.back().offset;
}

std::uint32_t LocalArrays::position_of(std::uint32_t offset) const {
  const Array& array = *std::prev(std::ranges::upper_bound(arrays_, offset, {}, &Array::offset));
  return array.position + offset - array.offset;
}

const LocalArrays::Array& LocalArrays::nearest(std::int32_t position) const {
  const auto ahead = static_cast<std::uint32_t>(std::max<std::int64_t>(std::int64_t{position} + gap_ / 2, 0));
  return *std::prev(std::ranges::upper_bound(arrays_, ahead, {}, &Array::position));
}

LocalArrays spread_local_arrays(ptx::Function& function, const std::vector<std::uint32_t>& offsets,
                                std::uint32_t addressable_bytes) {
  const std::vector<ptx::Variable>& variables = function.variables;
  const auto depot = std::ranges::find_if(
      variables, [](const ptx::Variable& variable) { return variable.name.starts_with("__local_depot"); });
  const auto is_too_aligned = [](const ptx::Variable& variable) { return variable.alignment > int{gap_alignment}; };
  if (depot == variables.end() || std::ranges::any_of(variables, is_too_aligned)) return {{}, addressable_bytes};
  const auto index = static_cast<int>(depot - variables.begin());
  const DepotUses uses(function, index);
  if (!uses.are_understood) return {{}, addressable_bytes};

  const auto offset_of = [&](std::int64_t constant) { return offsets[index] + static_cast<std::uint32_t>(constant); };
  std::vector<std::uint32_t> starts{offset_of(0)};
  for (const std::int64_t start : uses.starts) starts.push_back(offset_of(start));
  LocalArrays arrays(std::move(starts), addressable_bytes);
  for (std::int64_t* const constant : uses.constants)
    *constant = arrays.position_of(offset_of(*constant)) - arrays.position_of(offset_of(0));
  return arrays;
}

}  // namespace warpscope::simulator
