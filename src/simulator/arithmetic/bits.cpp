// Logic, shifts, bit fields and permutations of bytes.

#include "core/integers.hpp"
#include "simulator/arithmetic/forms.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

// clang-format off
template <class T> T both(T a, T b) { return from_bits<T>(to_bits(a) & to_bits(b)); }
template <class T> T either(T a, T b) { return from_bits<T>(to_bits(a) | to_bits(b)); }
template <class T> T just_one(T a, T b) { return from_bits<T>(to_bits(a) ^ to_bits(b)); }
template <class T> T complement(T a) { return from_bits<T>(~to_bits(a)); }
template <class T> T is_zero(T a) { return a == 0; }
template <class T> u32 population(T a) { return std::popcount(a); }
template <class T> u32 leading_zeros(T a) { return std::countl_zero(a); }
// clang-format on

template <auto operation, class... Operands>
Words<u64> on_words(Operands... operands) {
  return {operation(operands.low...), operation(operands.high...)};
}

u32 look_up_bits(u32 a, u32 b, u32 c, u32 table) {
  const auto pick = [](u32 chooser, u32 one, u32 zero) { return (chooser & one) | (~chooser & zero); };
  const auto by_c = [&](int row) { return pick(c, 0 - (table >> (row + 1) & 1), 0 - (table >> row & 1)); };
  return pick(a, pick(b, by_c(6), by_c(4)), pick(b, by_c(2), by_c(0)));
}

template <class T>
T shift_left(T a, u32 count) {
  const auto shifted = static_cast<T>(to_bits(a) << count % bits_in<T>);
  return count < bits_in<T> ? shifted : 0;
}

template <class T>
T shift_right(T a, u32 count) {
  const auto shifted = static_cast<T>(a >> std::min<u32>(count, bits_in<T> - 1));
  return std::is_signed_v<T> || count < bits_in<T> ? shifted : 0;
}

Words<u64> shift_words_left(Words<u64> a, u32 count) {
  // A count that wraps round shifts everything out.
  return {shift_left(a.low, count),
          shift_left(a.high, count) | shift_right(a.low, 32 - count) | shift_left(a.low, count - 32)};
}

// The modifiers .clamp and .wrap.
u32 clamp_count(u32 count) { return std::min(count, 32U); }
u32 wrap_count(u32 count) { return count % 32; }

template <auto limit>
u32 funnel_left(u32 low, u32 high, u32 count) {
  return shift_left(high, limit(count)) | shift_right(low, 32 - limit(count));
}

template <auto limit>
u32 funnel_right(u32 low, u32 high, u32 count) {
  return shift_right(low, limit(count)) | shift_left(high, 32 - limit(count));
}

template <auto limit>
u32 bit_mask(u32 start, u32 length) {
  return static_cast<u32>(bit_range(limit(start), limit(start) + limit(length)));
}

// Of a field's start and length, the card reads eight bits for a 32-bit word, and all for a 64-bit one.
template <class T>
u32 field_number(u32 number) {
  return sizeof(T) == 4 ? number % 256 : number;
}

template <class T>
T extract_field(T a, u32 start, u32 length) {
  const u32 unused = bits_in<T> - std::min<u32>(field_number<T>(length), bits_in<T>);
  return shift_right(shift_left(shift_right(a, field_number<T>(start)), unused), unused);
}

template <class T, auto limit>
T extend_field(T a, u32 length) {
  return extract_field(a, 0, limit(length));
}

template <class T>
T insert_field(T field, T base, u32 start, u32 length) {
  const T mask = shift_left<T>(~shift_left(~T{0}, field_number<T>(length)), field_number<T>(start));
  return (base & ~mask) | (shift_left(field, field_number<T>(start)) & mask);
}

template <class T>
T reversed(T a) {
  T mask = ~T{0};
  for (int width = bits_in<T> / 2; width > 0; width /= 2) {
    mask ^= mask << width;
    a = (a >> width & mask) | (a & mask) << width;
  }
  return a;
}

// The highest bit that differs from the sign.
template <class T, bool as_shift>
u32 highest_bit(T a) {
  const auto word = to_bits(std::cmp_less(a, 0) ? ~a : a);
  if (word == 0) return ~0U;
  return as_shift ? std::countl_zero(word) : bits_in<T> - 1 - std::countl_zero(word);
}

// The place of the nth set bit from `base`, upwards or downwards by the sign of `nth`.
u32 nth_set_bit(u32 mask, u32 base, s32 nth) {
  if (nth == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  if (nth == INT32_MIN) return 0;  // as on the card
  const int step = nth > 0 ? 1 : -1;
  for (u32 place = base; place < 32; place += step) {
    if ((mask >> place & 1) != 0) nth -= step;
    if (nth == 0) return place;
  }
  return ~0U;
}

// Each nibble of `selector` picks one of eight bytes, or with its top bit that byte's sign.
u32 permute(u32 a, u32 b, u32 selector) {
  const auto byte = [&](int index) {
    const u32 nibble = selector >> 4 * index;
    const u32 picked = ((nibble & 4) != 0 ? b : a) >> 8 * (nibble & 3) & 255;
    return ((nibble & 8) != 0 ? (picked >> 7) * 255 : picked) << 8 * index;
  };
  return byte(0) | byte(1) | byte(2) | byte(3);
}

// A mode of prmt is a choice of four selectors.
template <u64 selectors>
u32 permute_in_mode(u32 a, u32 b, u32 choice) {
  return permute(a, b, static_cast<u16>(selectors >> 16 * (choice % 4)));
}

template <class T>
void add_logic(Forms& forms, const std::string& type) {
  forms.add<both<T>>("and" + type, moves_bits);
  forms.add<either<T>>("or" + type, moves_bits);
  forms.add<just_one<T>>("xor" + type, same_bit);
  forms.add<complement<T>>("not" + type, moves_bits);
}

template <class T>
void add_forms_of_word(Forms& forms) {
  using Signed = std::make_signed_t<T>;
  const std::string type = bits_suffix<T>();
  const std::string unsigned_type = suffix_of(type_of<T>);
  const std::string signed_type = suffix_of(type_of<Signed>);
  forms.add_scalar<is_zero<T>>("cnot" + type);
  forms.add<shift_right<T>>("shr{" + type + "," + unsigned_type + "}", moves_bits_of_first(1));
  forms.add<shift_right<Signed>>("shr" + signed_type, moves_bits_of_first(1));
  if constexpr (sizeof(T) >= 4) {
    forms.add<population<T>>("popc" + type);
    forms.add<leading_zeros<T>>("clz" + type);
    forms.add_scalar<reversed<T>>("brev" + type, moves_bits);
    forms.add<insert_field<T>>("bfi" + type, moves_bits_of_first(2));
    forms.add<extract_field<T>>("bfe" + unsigned_type, moves_bits_of_first(1));
    forms.add<extract_field<Signed>>("bfe" + signed_type, moves_bits_of_first(1));
    forms.add_scalar<highest_bit<T, false>>("bfind" + unsigned_type);
    forms.add_scalar<highest_bit<Signed, false>>("bfind" + signed_type);
    forms.add_scalar<highest_bit<T, true>>("bfind.shiftamt" + unsigned_type);
    forms.add_scalar<highest_bit<Signed, true>>("bfind.shiftamt" + signed_type);
  }
}

template <auto limit>
void add_forms_with_limit(Forms& forms, const std::string& mode) {
  forms.add<funnel_left<limit>>("shf.l" + mode + ".b32", moves_bits_of_first(2));
  forms.add<funnel_right<limit>>("shf.r" + mode + ".b32", moves_bits_of_first(2));
  forms.add_scalar<bit_mask<limit>>("bmsk" + mode + ".b32");
  forms.add_scalar<extend_field<u32, limit>>("szext" + mode + ".u32", moves_bits_of_first(1));
  forms.add_scalar<extend_field<s32, limit>>("szext" + mode + ".s32", moves_bits_of_first(1));
}

}  // namespace

void add_bit_forms(Forms& forms) {
  add_logic<bool>(forms, ".pred");
  add_logic<u16>(forms, ".b16");
  add_logic<u32>(forms, ".b32");
  using Long = Words<u64>;
  forms.add<on_words<both<u32>, Long, Long>>("and.b64", moves_bits);
  forms.add<on_words<either<u32>, Long, Long>>("or.b64", moves_bits);
  forms.add<on_words<just_one<u32>, Long, Long>>("xor.b64", same_bit);
  forms.add<on_words<complement<u32>, Long>>("not.b64", moves_bits);
  forms.add<shift_left<u16>>("shl.b16", moves_bits_of_first(1));
  forms.add<shift_left<u32>>("shl.b32", moves_bits_of_first(1));
  forms.add<shift_words_left>("shl.b64", moves_bits_of_first(1));

  add_forms_of_word<u16>(forms);
  add_forms_of_word<u32>(forms);
  add_forms_of_word<u64>(forms);
  add_forms_with_limit<clamp_count>(forms, ".clamp");
  add_forms_with_limit<wrap_count>(forms, ".wrap");
  forms.add<look_up_bits>("lop3.b32", same_bit);
  forms.add_scalar<nth_set_bit>("fns.b32");

  constexpr Traits moves_bytes = moves_bits_of_first(2);
  forms.add<permute>("prmt.b32", moves_bytes);
  forms.add_scalar<permute_in_mode<0x6543'5432'4321'3210>>("prmt.b32.f4e", moves_bytes);
  forms.add_scalar<permute_in_mode<0x0123'7012'6701'5670>>("prmt.b32.b4e", moves_bytes);
  forms.add_scalar<permute_in_mode<0x3333'2222'1111'0000>>("prmt.b32.rc8", moves_bytes);
  forms.add_scalar<permute_in_mode<0x3333'3222'3211'3210>>("prmt.b32.ecl", moves_bytes);
  forms.add_scalar<permute_in_mode<0x3210'2210'1110'0000>>("prmt.b32.ecr", moves_bytes);
  forms.add_scalar<permute_in_mode<0x3232'1010'3232'1010>>("prmt.b32.rc16", moves_bytes);
}

}  // namespace warpscope::simulator::arithmetic
