#pragma once

#include "workloads/life/rules/rule.hpp"

// Life for 32 cells at once, in three-input logic instructions. NVRTC reads this file, so it includes no standard
// header.
namespace warpscope::life {

// Bit 4a + 2b + c of `table` is the result for the input bits a, b and c. On the GPU this is one instruction.
template <unsigned table>
HOST_DEVICE inline unsigned lop3(unsigned a, unsigned b, unsigned c) {
  unsigned result = 0;
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table));
#else
  for (unsigned row = 0; row < 8; ++row) {
    const auto literal = [row](unsigned word, unsigned bit) { return (row & bit) != 0 ? word : ~word; };
    if ((table >> row & 1) != 0) result |= literal(a, 4) & literal(b, 2) & literal(c, 1);
  }
#endif
  return result;
}

HOST_DEVICE inline unsigned select(unsigned condition, unsigned if_set, unsigned if_clear) {
  return lop3<0xca>(condition, if_set, if_clear);
}

// A number from 0 to 3 for each of 32 cells, as one word for each of its two binary digits.
struct Sum {
  unsigned ones = 0;
  unsigned twos = 0;
};

HOST_DEVICE inline Sum add_three(unsigned a, unsigned b, unsigned c) {
  return {lop3<0x96>(a, b, c), lop3<0xe8>(a, b, c)};
}

// Returns a lop3() table that gives a cell's next state from three bits that are worth 2, 2 and 4. The cell's state is
// `alive`, and the number of live cells in its 3×3 block is the sum of those bits plus `one`.
HOST_DEVICE constexpr unsigned block_table(CountRule rule, unsigned alive, unsigned one) {
  unsigned table = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const unsigned block = one + 2 * (row >> 2) + 2 * (row >> 1 & 1) + 4 * (row & 1);
    if (block >= alive && block - alive <= 8) table |= rule.next(alive, block - alive) << row;
  }
  return table;
}

// Returns the next state of 32 cells. Each Sum counts three adjacent cells: in the row above, in the cells' own row,
// and in the row below.
template <unsigned rule>
HOST_DEVICE inline unsigned next_cells(Sum above, Sum middle, Sum below, unsigned alive) {
  // The block of nine adds up to low.ones + 2 low.twos + 2 high.ones + 4 high.twos.
  const Sum low = add_three(above.ones, middle.ones, below.ones);
  const Sum high = add_three(above.twos, middle.twos, below.twos);
  if constexpr (rule == conway.table) {
    // Conway's rule has a circuit of three gates.
    return lop3<0x54>(low.ones, alive, lop3<0xd6>(high.ones, high.twos, lop3<0x16>(low.ones, low.twos, high.twos)));
  } else {
    // Any other rule takes seven gates: four tables, one for each combination of the cell's state and the sum's lowest
    // bit, and three selections among their results.
    const unsigned dead_even = lop3<block_table({rule}, 0, 0)>(low.twos, high.ones, high.twos);
    const unsigned dead_odd = lop3<block_table({rule}, 0, 1)>(low.twos, high.ones, high.twos);
    const unsigned live_even = lop3<block_table({rule}, 1, 0)>(low.twos, high.ones, high.twos);
    const unsigned live_odd = lop3<block_table({rule}, 1, 1)>(low.twos, high.ones, high.twos);
    return select(alive, select(low.ones, live_odd, live_even), select(low.ones, dead_odd, dead_even));
  }
}

// Two consecutive rows have two of their three row sums in common. For Conway's rule, four gates on those two sums
// serve both rows, and each row then needs four more. That makes six gates for a row instead of seven. The gates were
// found by a search, so the wires have no simple meaning.
struct ConwayPair {
  unsigned wires[4] = {};

  ConwayPair() = default;
  HOST_DEVICE ConwayPair(Sum upper, Sum lower) {
    const unsigned inner = lop3<0x7f>(lower.twos, upper.ones, upper.twos);
    wires[0] = lop3<0x78>(upper.ones, inner, lower.ones);
    wires[1] = lop3<0x7c>(upper.ones, inner, lower.ones);
    wires[2] = upper.twos;
    wires[3] = lop3<0x61>(wires[1], lower.twos, upper.twos);
  }

  // Returns the next state of whichever row of the pair is adjacent to the row whose sum is `third`.
  [[nodiscard]] HOST_DEVICE unsigned next_cells(Sum third, unsigned alive) const {
    const unsigned first = lop3<0x25>(wires[0], alive, third.ones);
    const unsigned second = lop3<0xe5>(third.twos, lop3<0x23>(wires[1], first, wires[2]), wires[3]);
    return lop3<0x85>(second, alive, first);
  }
};

// Whether a row is pushed alone, or as the first or second of two that share a ConwayPair.
enum class Pairing { alone, first, second };

// ByCounts and ByCircuit are the two "logics" that a kernel can be compiled with. A logic moves down 32 columns, and
// remembers the last two rows. push() takes the next row, as its cells and their west and east neighbours. It returns
// the cells of the previous row that are born or survive.
//
// ByCounts is for a rule that depends only on the number of neighbours. `rule` is a CountRule's table.
template <unsigned rule>
struct ByCounts {
  Sum above;
  Sum middle;
  unsigned alive = 0;
  ConwayPair pair;

  HOST_DEVICE unsigned push(unsigned west, unsigned centre, unsigned east, Pairing pairing = Pairing::alone) {
    return push_sums(add_three(west, centre, east), centre, pairing);
  }

  HOST_DEVICE unsigned push_sums(Sum sums, unsigned centre, Pairing pairing) {
    if (pairing == Pairing::first) pair = ConwayPair(middle, sums);
    const unsigned next = rule == conway.table && pairing != Pairing::alone
                              ? pair.next_cells(pairing == Pairing::first ? above : sums, alive)
                              : next_cells<rule>(above, middle, sums, alive);
    above = middle;
    middle = sums;
    alive = centre;
    return next;
  }
};

// The logic for any rule of the 3×3 block. From the highest, a gate's four bytes are its three input wires and its
// truth table. rules/circuit.hpp says how the wires are numbered.
template <int result, unsigned... gates>
struct ByCircuit {
  unsigned rows[6] = {};

  HOST_DEVICE unsigned push(unsigned west, unsigned centre, unsigned east, Pairing /*pairing*/ = Pairing::alone) {
    unsigned wires[11 + sizeof...(gates)] = {east,    centre,  west,    rows[0], rows[1], rows[2],
                                             rows[3], rows[4], rows[5], 0,       ~0U};
    [[maybe_unused]] int next = 11;
    ((wires[next++] = lop3<gates & 0xff>(wires[gates >> 24], wires[gates >> 16 & 0xff], wires[gates >> 8 & 0xff])),
     ...);
    for (int i = 0; i < 6; ++i) rows[i] = wires[i];
    return wires[result];
  }
};

HOST_DEVICE constexpr int planes_for(int states) {
  int planes = 1;
  while (1 << planes < states) ++planes;
  return planes;
}

// The states of 32 cells, as bit planes: one word for each binary digit of the state.
template <int states>
struct States {
  static constexpr int planes = planes_for(states);
  unsigned plane[planes] = {};

  [[nodiscard]] HOST_DEVICE unsigned dying() const {
    unsigned any = 0;
    for (int i = 1; i < planes; ++i) any |= plane[i];
    return any;
  }
  [[nodiscard]] HOST_DEVICE unsigned alive() const { return plane[0] & ~dying(); }

  [[nodiscard]] HOST_DEVICE States within(unsigned columns, unsigned rows) const {
    States kept;
    for (int i = 0; i < planes; ++i) kept.plane[i] = lop3<0x80>(plane[i], columns, rows);
    return kept;
  }

  // next_state() for 32 cells. A cell's state goes up by one if the cell is born, fails to survive, or is dying
  // already. The last state is followed by 0.
  [[nodiscard]] HOST_DEVICE States next(unsigned lives) const {
    if constexpr (states == 2) {
      return {{lives}};
    } else {
      unsigned carry = dying() | (plane[0] ^ lives);
      // No higher state exists, so a cell is in the last state if it has all the bits that are set in that state.
      unsigned in_last = ~0U;
      for (int i = 0; i < planes; ++i) in_last &= ((states - 1) >> i & 1) != 0 ? plane[i] : ~0U;
      States result;
      for (int i = 0; i < planes; ++i) {
        result.plane[i] = (plane[i] ^ carry) & ~in_last;
        carry &= plane[i];
      }
      return result;
    }
  }
};

// 64 cells of a row, split into the even cells and the odd cells. One of a cell's two neighbours is then the same bit
// of the other word, and needs no shift. So the row sums of 64 cells take two shifts instead of four.
struct alignas(8) Deinterleaved {
  unsigned even = 0;  // bit b is cell 2b
  unsigned odd = 0;   // bit b is cell 2b + 1
};

// Swaps the bits under `mask` with those `distance` places above them.
HOST_DEVICE constexpr unsigned long long swap_bits(unsigned long long word, unsigned long long mask, int distance) {
  const unsigned long long differing = (word ^ word >> distance) & mask;
  return word ^ differing ^ differing << distance;
}

HOST_DEVICE constexpr Deinterleaved deinterleave(unsigned long long cells) {
  cells = swap_bits(cells, 0x2222222222222222, 1);
  cells = swap_bits(cells, 0x0c0c0c0c0c0c0c0c, 2);
  cells = swap_bits(cells, 0x00f000f000f000f0, 4);
  cells = swap_bits(cells, 0x0000ff000000ff00, 8);
  cells = swap_bits(cells, 0x00000000ffff0000, 16);
  return {static_cast<unsigned>(cells), static_cast<unsigned>(cells >> 32)};
}

HOST_DEVICE constexpr unsigned long long interleave(Deinterleaved split) {
  unsigned long long cells = static_cast<unsigned long long>(split.odd) << 32 | split.even;
  cells = swap_bits(cells, 0x00000000ffff0000, 16);
  cells = swap_bits(cells, 0x0000ff000000ff00, 8);
  cells = swap_bits(cells, 0x00f000f000f000f0, 4);
  cells = swap_bits(cells, 0x0c0c0c0c0c0c0c0c, 2);
  return swap_bits(cells, 0x2222222222222222, 1);
}

}  // namespace warpscope::life
