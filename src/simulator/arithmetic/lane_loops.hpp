#pragma once

#include <array>
#include <cfenv>
#include <tuple>
#include <utility>

#include "simulator/arithmetic/computation.hpp"
#include "simulator/arithmetic/values.hpp"

// Turns an operation, which is a plain function of one lane's values, into a loop over a warp's rows. An operation may
// take Options before its operands, and may return a tuple.
namespace warpscope::simulator::arithmetic {

// The host rounds as the options say while this lives. Rounding to an integer is left to the operation.
class Rounding {
 public:
  explicit Rounding(Options options)
      : is_directed_(options.has(Options::towards_zero | Options::downwards | Options::upwards) &&
                     !options.has(Options::to_integer)) {
    if (!is_directed_) return;
    if (options.has(Options::towards_zero)) std::fesetround(FE_TOWARDZERO);
    if (options.has(Options::downwards)) std::fesetround(FE_DOWNWARD);
    if (options.has(Options::upwards)) std::fesetround(FE_UPWARD);
  }
  Rounding(const Rounding&) = delete;
  Rounding& operator=(const Rounding&) = delete;
  ~Rounding() {
    if (is_directed_) std::fesetround(FE_TONEAREST);
  }

 private:
  bool is_directed_;
};

template <class T>
constexpr int rows_in = (sizeof(T) + 3) / 4;

template <class T>
T read_lane(const Row* const* rows, int lane) {
  if constexpr (std::is_class_v<T>) {
    return {(*rows[0])[lane], (*rows[1])[lane]};
  } else if constexpr (rows_in<T> == 1) {
    return from_bits<T>((*rows[0])[lane]);
  } else if constexpr (rows_in<T> == 2) {
    return from_bits<T>((*rows[0])[lane] | u64{(*rows[1])[lane]} << 32);
  } else {
    return read_lane<u64>(rows, lane) | u128{read_lane<u64>(rows + 2, lane)} << 64;
  }
}

template <class T>
void write_lane(Row* rows, int lane, T value) {
  for (int row = 0; row < rows_in<T>; ++row) rows[row][lane] = static_cast<u32>(to_bits(value) >> 32 * row);
}

template <class T>
void write_lane(Row* rows, int lane, Words<T> value) {
  rows[0][lane] = value.low;
  rows[1][lane] = value.high;
}

// An instruction's inputs, or its outputs.
template <class... Ts>
struct Values {
  static constexpr int rows = (rows_in<Ts> + ...);
  static constexpr std::array types{type_of<Ts>...};
  static constexpr bool has_carry = (std::same_as<Ts, Carry> || ...);

  static std::tuple<Ts...> read(const Row* const* from, int lane) {
    return {read_lane<Ts>(std::exchange(from, from + rows_in<Ts>), lane)...};
  }
  static void write(Row* to, int lane, Ts... values) {
    (write_lane(std::exchange(to, to + rows_in<Ts>), lane, values), ...);
  }
};

template <class... Ts>
struct Values<std::tuple<Ts...>> : Values<Ts...> {
  static void write(Row* to, int lane, const std::tuple<Ts...>& values) {
    std::apply([&](Ts... each) { Values<Ts...>::write(to, lane, each...); }, values);
  }
};

template <class Function>
struct Signature;

template <class Result, class... Operands>
struct Signature<Result (*)(Operands...)> {
  using Inputs = Values<Operands...>;
  using Outputs = Values<Result>;
  static constexpr bool takes_options = false;
};

template <class Result, class... Operands>
struct Signature<Result (*)(Options, Operands...)> : Signature<Result (*)(Operands...)> {
  static constexpr bool takes_options = true;
};

template <auto operation>
struct LaneLoop : Signature<decltype(operation)> {
  using Base = Signature<decltype(operation)>;
  using typename Base::Inputs;
  using typename Base::Outputs;
  static_assert(Inputs::rows <= most_input_rows && Outputs::rows <= most_output_rows);

  // For operations that do not branch, which the compiler vectorises.
  static void on_all(const Rows& rows, LaneMask, u32 options) {
    // The usual case gets a loop of its own, with all tests of the options compiled away.
    if (!Base::takes_options || options == 0) {
      compute_all(rows, {});
    } else {
      const Rounding rounding({options});
      compute_all(rows, {options});
    }
  }

  static void on_active(const Rows& rows, LaneMask active, u32 options) {
    const Rounding rounding({options});
    Row results[Outputs::rows]{};
    for (const int lane : Lanes{active}) compute(rows, results, lane, {options});
    deliver(results, rows);
  }

 private:
  static void compute(const Rows& rows, Row* results, int lane, Options options) {
    const auto call = [&](auto... operands) {
      if constexpr (Base::takes_options) {
        return operation(options, operands...);
      } else {
        return operation(operands...);
      }
    };
    Outputs::write(results, lane, std::apply(call, Inputs::read(rows.in, lane)));
  }

  static void compute_all(const Rows& rows, Options options) {
    Row results[Outputs::rows];  // apart from the outputs, which may be inputs too
    for (int lane = 0; lane < warp_size; ++lane) compute(rows, results, lane, options);
    deliver(results, rows);
  }

  static void deliver(const Row* results, const Rows& rows) {
    for (int row = 0; row < Outputs::rows; ++row) {
      Row& output = *rows.out[row];
      for (int lane = 0; lane < warp_size; ++lane) output[lane] = results[row][lane];
    }
  }
};

}  // namespace warpscope::simulator::arithmetic
