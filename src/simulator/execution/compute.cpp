#include "simulator/execution/compute.hpp"

#include "core/integers.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

using Results = std::array<Row, most_output_rows>;

void compute_into(Results& results, Rows rows, const Issue& issue) {
  for (int output = 0; output < issue.operation.output_count; ++output) rows.out[output] = &results[output];
  issue.operation.compute(rows, issue.lanes, issue.operation.options);
}

// The undefined bits of an operation's inputs.
struct UndefinedInputs {
  std::array<Row, most_input_rows> bits{};
  Row origins{};
  LaneMask wholly = 0;  // the lanes in which no bit of the result can be trusted

  explicit UndefinedInputs(const Issue& issue) {
    const Operation& operation = issue.operation;
    const UndefinedBits& undefined = issue.frame.undefined;
    for (int input = 0; input < operation.input_count; ++input) {
      const RowIndex row = operation.inputs[input];
      const bool spoils_all =
          operation.dependence == Dependence::whole || (operation.steering_inputs >> input & 1) != 0;
      for (const int lane : Lanes{undefined.lanes(row) & issue.lanes}) {
        bits[input][lane] =
            undefined.bits(row, lane) & static_cast<std::uint32_t>(low_bits(operation.input_bits[input]));
        if (bits[input][lane] == 0) continue;
        origins[lane] = undefined.origin(row, lane) & ~(spoils_all ? partly_written : 0);
        if (spoils_all) wholly |= lane_bit(lane);
      }
    }
  }
};

// An operation that only moves bits is run with the undefined ones clear, and again with them set. The bits of the
// result that differ are undefined.
Results moved_bits(const Issue& issue, const UndefinedInputs& undefined) {
  std::array<Results, 2> results;
  for (const bool set : {false, true}) {
    std::array<Row, most_input_rows> inputs;
    Rows rows{};
    for (int input = 0; input < issue.operation.input_count; ++input) {
      const Row& value = issue.input(input);
      const Row& bits = undefined.bits[input];
      inputs[input] = row_of([&](int lane) { return set ? value[lane] | bits[lane] : value[lane] & ~bits[lane]; });
      rows.in[input] = &inputs[input];
    }
    compute_into(results[set ? 1 : 0], rows, issue);
  }
  for (int output = 0; output < issue.operation.output_count; ++output)
    results[0][output] = row_of([&](int lane) { return results[0][output][lane] ^ results[1][output][lane]; });
  return results[0];
}

Results undefined_results(const Issue& issue, const UndefinedInputs& undefined) {
  const Operation& operation = issue.operation;
  Results bits = operation.dependence == Dependence::moves_bits ? moved_bits(issue, undefined) : Results{};
  if (operation.dependence == Dependence::same_bit) {
    for (int input = 0; input < operation.input_count && operation.output_count > 0; ++input) {
      Row& row = bits[input % operation.output_count];
      row = row_of([&](int lane) { return row[lane] | undefined.bits[input][lane]; });
    }
  }
  for (int output = 0; output < operation.output_count; ++output)
    copy_lanes(bits[output], broadcast(all_lanes), undefined.wholly);
  return bits;
}

std::uint32_t on_axis(Extent extent, int axis) { return std::array{extent.x, extent.y, extent.z}[axis]; }

Row special_value(const Issue& issue) {
  using enum SpecialRegister;
  const Grid& grid = issue.turn.grid;
  const int target = issue.operation.target;
  switch (static_cast<SpecialRegister>(issue.operation.mode)) {
    case thread_index: return grid.thread_indices[issue.warp.index][target];
    case block_size: return broadcast(on_axis(grid.launch.block, target));
    case block_index: return broadcast(issue.turn.block.coordinates[target]);
    case grid_size: return broadcast(on_axis(grid.launch.grid, target));
    case lane: return row_of([](int each) { return each; });
    case warp: return broadcast(issue.warp.index);
    case multiprocessor: return broadcast(static_cast<std::uint32_t>(issue.turn.block.index % multiprocessors));
    case lanes_equal: return lane_bits;
    case lanes_up_to: return row_of([](int each) { return 2 * lane_bits[each] - 1; });
    case lanes_below: return row_of([](int each) { return lane_bits[each] - 1; });
    case lanes_from: return row_of([](int each) { return ~(lane_bits[each] - 1); });
    case lanes_above: return row_of([](int each) { return ~(2 * lane_bits[each] - 1); });
    case dynamic_shared_bytes: return broadcast(static_cast<std::uint32_t>(grid.launch.dynamic_shared_bytes));
    case total_shared_bytes: return broadcast(grid.shared_bytes());
    case active_lanes: return broadcast(issue.lanes);
    case frame_address: return broadcast(local_slots.start(issue.frame.depth) + target);
    case clock: break;
  }
  return {};
}

}  // namespace

void compute_carefully(const Issue& issue) {
  const Operation& operation = issue.operation;
  UndefinedBits& undefined = issue.frame.undefined;
  Results results;
  compute_into(results, input_rows(issue), issue);

  LaneMask affected = 0;
  for (const RowIndex row : operation.read_rows()) affected |= undefined.lanes(row) & issue.lanes;
  if (affected == 0) {
    for (int output = 0; output < operation.output_count; ++output) issue.write(output, results[output]);
    return;
  }
  const UndefinedInputs inputs(issue);
  const Results bits = undefined_results(issue, inputs);
  for (int output = 0; output < operation.output_count; ++output) {
    issue.write(output, results[output]);
    undefined.set(operation.outputs[output], affected, bits[output], inputs.origins);
  }
}

void read_special_register(const Issue& issue) {
  if (static_cast<SpecialRegister>(issue.operation.mode) != SpecialRegister::clock) {
    issue.write(0, special_value(issue));
    return;
  }
  // The clock is no time. It only rises, and leaps at each look, so that a loop that waits on it soon ends.
  constexpr std::int64_t leap = 1000;
  Block& block = issue.turn.block;
  const std::int64_t clock = block.operations + leap * ++block.clock_reads;
  issue.write(0, broadcast(static_cast<std::uint32_t>(clock)));
  issue.write(1, broadcast(static_cast<std::uint32_t>(clock >> 32)));
  issue.warp.spin.paused();
}

}  // namespace warpscope::simulator
