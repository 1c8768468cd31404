#include "simulator/program/operand_rows.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/integers.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

using OperandKind = ptx::Operand::Kind;

constexpr std::int64_t most_frame_bytes = 512 << 10;  // as on a card

int rows_in(ptx::Type type) { return std::max(ptx::bytes_of(type) / 4, 1); }

void invert_row(const Rows& rows, LaneMask /*active*/, std::uint32_t /*options*/) {
  *rows.out[0] = row_of([&](int lane) { return ~(*rows.in[0])[lane]; });
}

void sign_of_row(const Rows& rows, LaneMask /*active*/, std::uint32_t /*options*/) {
  *rows.out[0] = row_of([&](int lane) { return static_cast<std::int32_t>((*rows.in[0])[lane]) >> 31; });
}

Operation one_row_helper(Compute compute, RowIndex from, RowIndex to) {
  return {.kind = Operation::Kind::compute,
          .input_count = 1,
          .output_count = 1,
          .options = 1,
          .compute = compute,
          .inputs = {from},
          .outputs = {to},
          .dependence = Dependence::moves_bits,
          .input_bits = {32}};
}

std::uint64_t constant_bits(const ptx::Operand& operand, ptx::Type type) {
  const auto bits = static_cast<std::uint64_t>(operand.value);
  if (type == ptx::Type::pred) return bits != 0 ? ~std::uint64_t{0} : 0;
  if (operand.kind == OperandKind::f64 && type == ptx::Type::f32)
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
  if (operand.kind == OperandKind::f32 && type == ptx::Type::f64)
    return std::bit_cast<std::uint64_t>(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
  return bits;
}

// Local variables, and the parameters whose addresses are taken.
std::vector<bool> addressable_variables(const ptx::Function& function) {
  std::vector<bool> addressable(function.variables.size());
  for (const ptx::Instruction& instruction : function.instructions) {
    for (const ptx::Operand& operand : instruction.operands) {
      if (operand.kind != OperandKind::frame_variable) continue;
      if (!operand.bracketed || function.variables[operand.index].space == ptx::Space::local)
        addressable[operand.index] = true;
    }
  }
  return addressable;
}

}  // namespace

void copy_rows(const Rows& rows, LaneMask /*active*/, std::uint32_t options) {
  for (std::uint32_t row = 0; row < options; ++row) *rows.out[row] = *rows.in[row];
}

OperandRows::OperandRows(ptx::Function& function, KernelBuilder& kernel, Routine& routine)
    : function_(function), kernel_(kernel), routine_(routine), carry_row_(new_row()) {
  for (const ptx::Type type : function.registers) {
    first_rows_.push_back(routine.rows);
    routine.rows += rows_in(type);
  }
  lay_out_frame();
  std::vector<std::uint32_t> offsets(placements_.size());
  std::ranges::transform(placements_, offsets.begin(), [](const Placement& each) { return each.range.offset; });
  routine.arrays = spread_local_arrays(function, offsets, routine.addressable_bytes);
  if (function.is_kernel) return;
  for (const ptx::Operand& parameter : function.parameters) routine.parameters.push_back(range_of(parameter));
  for (const ptx::Operand& result : function.results) routine.results.push_back(range_of(result));
}

void OperandRows::lay_out_frame() {
  placements_.resize(function_.variables.size());
  if (function_.is_kernel) {
    auto argument = kernel_.facts().parameters.begin();
    for (const ptx::Operand& parameter : function_.parameters) {
      if (parameter.kind != OperandKind::frame_variable) throw NotSimulated("a parameter in a register");
      placements_[parameter.index] = {
          {static_cast<std::uint32_t>(argument->offset), static_cast<std::uint32_t>(argument->bytes)}, true};
      ++argument;
    }
  }

  const std::vector<bool> addressable = addressable_variables(function_);
  std::int64_t end = 0;
  for (const bool wanted : {true, false}) {
    for (std::size_t index = 0; index < placements_.size(); ++index) {
      if (placements_[index].is_argument || addressable[index] != wanted) continue;
      const ptx::Variable& variable = function_.variables[index];
      const std::int64_t offset = round_up(end, variable.alignment);
      end = offset + variable.bytes;
      if (end > most_frame_bytes) throw NotSimulated("more than 512 KiB of local memory for a thread");
      placements_[index].range = {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.bytes)};
    }
    if (wanted) routine_.addressable_bytes = static_cast<std::uint32_t>(end);
  }
  routine_.frame_bytes = static_cast<std::uint32_t>(round_up(end, 16));
}

FrameRange OperandRows::range_of(const ptx::Operand& parameter) const {
  if (parameter.kind != OperandKind::frame_variable || placements_[parameter.index].is_argument)
    throw NotSimulated("a parameter that is not in the param space");
  return placements_[parameter.index].range;
}

OperandRows::ValueRows OperandRows::constant_rows(std::uint64_t value) {
  const RowIndex zero = kernel_.constant(0);
  return {kernel_.constant(static_cast<std::uint32_t>(value)),
          kernel_.constant(static_cast<std::uint32_t>(value >> 32)), zero, zero};
}

OperandRows::ValueRows OperandRows::register_rows(int reg) {
  ValueRows rows = constant_rows(0);
  for (int row = 0; row < rows_in(function_.registers[reg]); ++row) rows[row] = first_rows_[reg] + row;
  return rows;
}

OperandRows::ValueRows OperandRows::helper_rows(SpecialRegister special, int target) {
  Operation helper{.kind = Operation::Kind::special, .mode = static_cast<std::uint8_t>(special), .target = target};
  ValueRows rows = constant_rows(0);
  helper.output_count = special == SpecialRegister::clock ? 2 : 1;
  for (int row = 0; row < helper.output_count; ++row) rows[row] = helper.outputs[row] = new_row();
  helpers_before.push_back(helper);
  return rows;
}

OperandRows::ValueRows OperandRows::special_rows(const std::string& name) {
  using enum SpecialRegister;
  static const std::map<std::string, SpecialRegister, std::less<>> vectors{
      {"%tid", thread_index}, {"%ntid", block_size}, {"%ctaid", block_index}, {"%nctaid", grid_size}};
  static const std::map<std::string, SpecialRegister, std::less<>> scalars{{"%laneid", lane},
                                                                           {"%warpid", warp},
                                                                           {"%smid", multiprocessor},
                                                                           {"%lanemask_eq", lanes_equal},
                                                                           {"%lanemask_le", lanes_up_to},
                                                                           {"%lanemask_lt", lanes_below},
                                                                           {"%lanemask_ge", lanes_from},
                                                                           {"%lanemask_gt", lanes_above},
                                                                           {"%clock", clock},
                                                                           {"%clock64", clock},
                                                                           {"%globaltimer", clock},
                                                                           {"%globaltimer_lo", clock},
                                                                           {"%dynamic_smem_size", dynamic_shared_bytes},
                                                                           {"%total_smem_size", total_shared_bytes}};

  if (name == carry_register) return {carry_row_};
  if (name == "%nsmid") return constant_rows(multiprocessors);
  if (name == "%nwarpid") return constant_rows(warp_size);
  if (const auto scalar = scalars.find(name); scalar != scalars.end()) return helper_rows(scalar->second, 0);
  const auto vector = vectors.find(std::string_view(name).substr(0, name.size() - 2));
  if (vector != vectors.end() && name.back() >= 'x' && name.back() <= 'z')
    return helper_rows(vector->second, name.back() - 'x');
  throw NotSimulated(name.starts_with("%envreg") ? "a cooperative group of the whole grid" : "the register " + name);
}

RowIndex OperandRows::converted(Compute compute, RowIndex from) {
  helpers_before.push_back(one_row_helper(compute, from, new_row()));
  return helpers_before.back().outputs[0];
}

OperandRows::ValueRows OperandRows::rows_of(const ptx::Operand& operand, ptx::Type type) {
  switch (operand.kind) {
    case OperandKind::reg:
      if (operand.value != 0 && !operand.bracketed) break;
      return operand.negated ? ValueRows{converted(invert_row, first_rows_[operand.index])}
                             : register_rows(operand.index);
    case OperandKind::integer:
    case OperandKind::f32:
    case OperandKind::f64: return constant_rows(constant_bits(operand, type));
    case OperandKind::special: return special_rows(operand.name);
    case OperandKind::function:
      if (kernel_.module().functions[operand.index].is_kernel) throw NotSimulated("a launch from the device");
      return constant_rows(function_address(operand.index));
    case OperandKind::module_variable:
      if (const auto address = kernel_.address_of(operand.index)) return constant_rows(*address + operand.value);
      throw NotSimulated("the variable " + ptx::readable_name(kernel_.module().variables[operand.index].name) +
                         ", which is too large or is defined in another file");
    case OperandKind::frame_variable: {
      const Placement& placement = placements_[operand.index];
      const auto added = static_cast<std::uint32_t>(operand.value);
      if (placement.is_argument) return constant_rows(arguments_start + placement.range.offset + added);
      return helper_rows(SpecialRegister::frame_address,
                         static_cast<int>(routine_.arrays.position_of(placement.range.offset) + added));
    }
    default: break;
  }
  throw NotSimulated();
}

void OperandRows::add_input(Operation& operation, const Use& use) {
  if (use.operand.bracketed || operation.input_count + rows_in(use.type) > most_input_rows) throw NotSimulated();
  const ValueRows rows = rows_of(use.operand, use.type);
  for (int row = 0; row < rows_in(use.type); ++row) {
    if (use.steers) operation.steering_inputs |= static_cast<std::uint8_t>(1 << operation.input_count);
    operation.input_bits[operation.input_count] = static_cast<std::uint8_t>(std::min(8 * ptx::bytes_of(use.type), 32));
    operation.inputs[operation.input_count++] = rows[row];
  }
}

void OperandRows::add_input(Operation& operation, std::uint32_t constant) {
  add_input(operation, Use{.operand = {.kind = OperandKind::integer, .value = constant}});
}

void OperandRows::add_output(Operation& operation, const Use& use) {
  const ptx::Operand& operand = use.operand;
  const int count = rows_in(use.type);
  if (operand.bracketed || operation.output_count + count > most_output_rows) throw NotSimulated();
  if (operand.kind == OperandKind::special && operand.name == carry_register) {
    operation.outputs[operation.output_count++] = carry_row_;
    return;
  }
  if (operand.kind != OperandKind::reg && operand.kind != OperandKind::sink) throw NotSimulated();

  const int held = operand.kind == OperandKind::reg ? rows_in(function_.registers[operand.index]) : 0;
  for (int row = 0; row < count; ++row)
    operation.outputs[operation.output_count++] = row < held ? first_rows_[operand.index] + row : new_row();
  for (int row = count; row < held; ++row) {
    const RowIndex to = first_rows_[operand.index] + row;
    helpers_after.push_back(ptx::is_signed(use.type) ? one_row_helper(sign_of_row, to - 1, to)
                                                     : one_row_helper(copy_rows, kernel_.constant(0), to));
  }
}

void OperandRows::add_guard(Operation& operation, const ptx::Operand& guard) const {
  if (guard.kind != OperandKind::reg) throw NotSimulated();
  operation.guarded = true;
  operation.guard = first_rows_[guard.index];
  operation.guard_negated = guard.negated;
}

void OperandRows::add_address(Operation& operation, const ptx::Operand& address) {
  Access& access = operation.access;
  if (!address.bracketed) throw NotSimulated();
  if (address.kind == OperandKind::frame_variable) {
    const Placement& placement = placements_[address.index];
    if (address.value >= 0 && address.value <= std::int64_t{placement.range.bytes} - access.bytes()) {
      if (placement.is_argument && operation.kind != Operation::Kind::load) throw NotSimulated();
      if (placement.is_argument) operation.kind = Operation::Kind::argument;
      access.space = ptx::Space::local;
      access.in_frame = true;
      access.offset = placement.range.offset + address.value;
      operation.inputs = {kernel_.constant(0), kernel_.constant(0)};
      operation.input_count = 2;
      return;
    }
    access.space = placement.is_argument ? ptx::Space::param : ptx::Space::local;
  }
  if (address.kind == OperandKind::module_variable) access.space = kernel_.module().variables[address.index].space;
  // The address of a function's parameter is a local one.
  if (access.space == ptx::Space::param && !function_.is_kernel) access.space = ptx::Space::local;

  const ValueRows rows = rows_of(address, ptx::Type::u64);
  operation.inputs = {rows[0], rows[1]};
  operation.input_count = 2;
  if (address.kind == OperandKind::reg) access.offset = address.value;
}

}  // namespace warpscope::simulator
