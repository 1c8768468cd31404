#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "simulator/arithmetic/computation.hpp"
#include "simulator/memory/record.hpp"
#include "simulator/model/counters.hpp"
#include "simulator/program/local_arrays.hpp"

// A kernel in the form that the simulator runs. One PTX instruction becomes one operation, with helpers round it for
// operands that need converting.
namespace warpscope::simulator {

// A row of the frame, or if negative, constant number ~index of the kernel.
using RowIndex = std::int32_t;

enum class SpecialRegister : std::uint8_t {
  thread_index,  // these four have the axis in Operation::target
  block_size,
  block_index,
  grid_size,
  lane,
  warp,
  multiprocessor,
  lanes_equal,
  lanes_up_to,
  lanes_below,
  lanes_from,
  lanes_above,
  clock,
  dynamic_shared_bytes,
  total_shared_bytes,
  active_lanes,
  frame_address,  // the local address of position Operation::target. See LocalArrays
};

// clang-format off
enum class WarpSync : std::uint8_t {
  barrier,
  shuffle_up, shuffle_down, shuffle_xor, shuffle_index,
  vote_all, vote_any, vote_uniform, ballot,
  match_any, match_all,
  reduce_add, reduce_min, reduce_max, reduce_and, reduce_or, reduce_xor,  // Operation::options is 1 if signed
};
// clang-format on

enum class BarrierMode : std::uint8_t { sync, arrive, count, all, any };

// A load, a store or an atomic. Its first two inputs are the halves of the address.
struct Access {
  ptx::Space space = ptx::Space::generic;
  AccessKind kind = AccessKind::read;
  std::uint8_t part_bytes = 4;  // each part is one row of the data
  int parts = 1;
  bool is_signed = false;
  bool in_frame = false;        // it names a variable of its own frame, at `offset`
  bool may_be_padding = false;  // it is one of several loads from a structure
  bool acquires = false;
  bool releases = false;    // it has a fence of its own
  bool overwrites = false;  // an atomic that does not depend on the old value
  std::int64_t offset = 0;
  Combine combine_global = nullptr;
  Combine combine_shared = nullptr;

  [[nodiscard]] std::uint32_t bytes() const { return std::uint32_t{part_bytes} * parts; }
};

struct Operation {
  enum class Kind : std::uint8_t {
    compute,
    special,   // `mode` is a SpecialRegister
    argument,  // a load of the kernel's arguments, at access.offset
    load,
    store,
    atomic,
    fence,
    nothing,
    branch,        // to `target`
    branch_table,  // `target` is in Routine::tables
    call,          // `target` is in Routine::calls
    ret,
    exit,
    trap,
    barrier,    // `mode` is a BarrierMode. The inputs are its number, its count of threads or 0, and a predicate
    warp_sync,  // `mode` is a WarpSync. The first input is the mask
    refuse,     // `target` is in Routine::refusals
  };

  Kind kind = Kind::nothing;
  std::uint8_t mode = 0;
  bool counted = false;                     // false for a helper
  std::int64_t Counters::* unit = nullptr;  // the counter of its kind of arithmetic, if it has one
  bool guarded = false;
  bool guard_negated = false;
  int input_count = 0;
  int output_count = 0;
  RowIndex guard = 0;
  int line = 0;  // in Kernel::lines
  std::uint32_t options = 0;
  Compute compute = nullptr;
  std::array<RowIndex, most_input_rows> inputs{};
  std::array<RowIndex, most_output_rows> outputs{};
  int target = 0;
  int location = ptx::none;
  bool in_library = false;  // whatever line of the user's it was inlined into

  // For following values that were never written.
  Dependence dependence = Dependence::whole;
  std::uint8_t steering_inputs = 0;                        // a bit for each
  std::array<std::uint8_t, most_input_rows> input_bits{};  // how many of each row's are read

  Access access;

  [[nodiscard]] std::span<const RowIndex> read_rows() const { return std::span(inputs).first(input_count); }
  [[nodiscard]] std::span<const RowIndex> written_rows() const { return std::span(outputs).first(output_count); }
};

// Some bytes of a frame.
struct FrameRange {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct Call {
  enum class Callee : std::uint8_t { function, pointer, vprintf, assert_fail, malloc, free };

  Callee callee = Callee::function;
  int function = 0;  // in the module
  std::vector<FrameRange> arguments;
  std::vector<FrameRange> results;
};

// A row that some path reads before it writes it, as for a variable that was declared with no value.
struct UnsetRow {
  RowIndex row = 0;
  int line = 0;  // of its first reading, or 0 if that is a library's
};

// A function, ready to run. Its operations are ordered so that lanes meet again if those that are behind run first.
struct Routine {
  std::vector<Operation> operations;
  std::vector<std::vector<int>> tables;
  std::vector<Call> calls;
  std::vector<std::string> refusals;

  int rows = 0;
  std::vector<UnsetRow> unset_rows;

  // A thread's local memory and parameters. Those whose addresses are taken come first.
  std::uint32_t frame_bytes = 0;
  std::uint32_t addressable_bytes = 0;
  LocalArrays arrays;
  std::vector<FrameRange> parameters;
  std::vector<FrameRange> results;
};

}  // namespace warpscope::simulator
