#include "simulator/arithmetic/awkward_values.hpp"

#include <algorithm>
#include <array>

#include "core/integers.hpp"
#include "core/random.hpp"

namespace warpscope::test::kernels {
namespace {

using ptx::Type;
using Word = std::uint64_t;

constexpr std::array column_types{Type::b8,  Type::b16,   Type::b32, Type::b64,
                                  Type::f16, Type::f16x2, Type::f32, Type::f64};
constexpr int columns_of_type = 4;
constexpr int special_values = 50;

// Random high bits, and then the bits of an exact case, of a halfway case, of a neighbour of one, or random ones.
Word random_digits(RandomSequence& random, int width) {
  const Word tail = low_bits(static_cast<int>(random.bits() % (width + 1)));
  const std::array<Word, 6> tails{0, tail, tail / 2, tail / 2 + 1, tail / 2 + 2, random.bits()};
  const Word head = random.one_in(4) ? ~Word{0} : random.bits();
  return ((head & ~tail) | (tails[random.bits() % tails.size()] & tail)) & low_bits(width);
}

struct IntegerFormat {
  int width = 0;

  [[nodiscard]] Word special(int index, int) const {
    const Word top = Word{1} << (width - 1);
    // clang-format off
    const std::array<Word, special_values / 2> values{
        0, 1, 2, 3, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 127, 255, 256, 0x7fff, 0xffff, 0x7fffff, 0x1000001, 0xffffffff,
        top - 1, top - 2, 0x9e3779b97f4a7c15};
    // clang-format on
    return index % 2 == 0 ? values[index / 2] : ~values[index / 2];
  }

  Word random_value(RandomSequence& random) const {
    if (random.one_in(4)) return random.bits() % 70;
    const Word digits = random_digits(random, random.one_in(2) ? width : 1 + static_cast<int>(random.bits() % width));
    return random.one_in(3) ? ~digits : digits;
  }
};

struct RealFormat {
  int width = 0;
  int digits = 0;  // after the point

  [[nodiscard]] int bias() const { return (1 << (width - digits - 2)) - 1; }
  [[nodiscard]] Word power(int exponent) const {
    return static_cast<Word>(std::clamp(exponent + bias(), 0, 2 * bias())) << digits;
  }

  // Each column's NaNs have payloads of their own.
  [[nodiscard]] Word special(int index, int column) const {
    const Word unit = Word{1} << digits;
    const Word one = power(0);
    const Word infinity = power(bias()) + unit;
    const Word payload = (unit / 16 + 1) * (column + 1);
    // clang-format off
    const std::array<Word, special_values / 2> magnitudes{
        0, 1, unit - 1, unit, unit + 1, power(-digits - 1), power(-1), one - 2, one - 1, one, one + 1, one + unit / 2,
        power(1) + unit / 4, power(1) + unit / 2, power(8) - unit / 256, power(15), power(16) - unit / 2048, power(31),
        power(32), power(63), power(64), infinity - 1, infinity, infinity + payload, infinity + unit / 2 + payload};
    // clang-format on
    return magnitudes[index / 2] | static_cast<Word>(index % 2) << (width - 1);
  }

  // Most are near 1, or near the limits of this type or of one that it converts to.
  Word random_value(RandomSequence& random) const {
    const std::array centres{0,  0,   0,   0,   0,    0,    7,      15,      23,         31,
                             63, 127, -15, -24, -127, -149, bias(), -bias(), -bias() / 2};
    const int centre = centres[random.bits() % centres.size()];
    const int step = random.one_in(2) ? 0 : static_cast<int>(random.bits() % 9) - 4;
    const Word sign = random.bits() % 2 << (width - 1);
    if (width == 64 && random.one_in(20))
      return sign | (power(-126) - (random.bits() % 10 << 27));  // nearly a normal float
    return sign | power((std::abs(centre) > bias() ? 0 : centre) + step) | random_digits(random, digits);
  }
};

template <class Format>
std::vector<Word> columns_for(Format format, std::uint64_t seed) {
  RandomSequence random{RandomStream(seed)};
  std::vector<Word> words;
  for (int column = 0; column < columns_of_type; ++column) {
    for (int row = 0; row < column_length; ++row) {
      int special = random.one_in(3) ? static_cast<int>(random.bits() % special_values) : -1;
      if (column < 2 && row < special_values * special_values) {
        special = column == 0 ? row % special_values : row / special_values;
      }
      const Word word = special < 0 ? format.random_value(random) : format.special(special, column);
      words.push_back(word & low_bits(format.width));
    }
  }
  return words;
}

std::vector<Word> columns_for(Type type) {
  const int width = 8 * ptx::bytes_of(type);
  if (!ptx::is_float(type)) return columns_for(IntegerFormat{width}, width);
  if (type == Type::f32) return columns_for(RealFormat{32, 23}, 1);
  if (type == Type::f64) return columns_for(RealFormat{64, 52}, 2);
  std::vector<Word> halves = columns_for(RealFormat{16, 10}, 3);
  if (type == Type::f16) return halves;
  std::vector<Word> pairs = halves;
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] |= halves[i ^ (column_length - 1)] << 16;
  return pairs;
}

}  // namespace

const std::vector<std::uint64_t>& awkward_values() {
  static const std::vector<Word> values = [] {
    std::vector<Word> words;
    for (const Type type : column_types) std::ranges::copy(columns_for(type), std::back_inserter(words));
    return words;
  }();
  return values;
}

int column_start(Type type, int column) {
  const auto* found = std::ranges::find_if(column_types, [&](Type each) {
    return ptx::is_float(type) ? each == type : ptx::bytes_of(each) == std::min(ptx::bytes_of(type), 8);
  });
  return (static_cast<int>(found - column_types.begin()) * columns_of_type + column % columns_of_type) * column_length;
}

}  // namespace warpscope::test::kernels
