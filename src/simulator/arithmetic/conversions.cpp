// cvt. One slow operation converts between any two types, and the common conversions have fast ones.

#include "core/integers.hpp"
#include "simulator/arithmetic/forms.hpp"
#include "simulator/arithmetic/reals.hpp"

namespace warpscope::simulator::arithmetic {
namespace {

using ptx::Type;

// It holds every value of every type exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

constexpr std::array number_types{Type::u8,  Type::u16, Type::u32, Type::u64, Type::s8, Type::s16,
                                  Type::s32, Type::s64, Type::f16, Type::f32, Type::f64};

int width_of(Type type) { return 8 * ptx::bytes_of(type); }
s64 lowest_of(Type type) { return ptx::is_signed(type) ? INT64_MIN >> (64 - width_of(type)) : 0; }
u64 highest_of(Type type) { return low_bits(width_of(type) - (ptx::is_signed(type) ? 1 : 0)); }

// The low bits that `type` has, extended by its sign.
u64 extended(u64 bits, Type type) { return ((bits - lowest_of(type)) & low_bits(width_of(type))) + lowest_of(type); }

Exact exact_value(Options options, u64 bits) {
  const Type type = options.source_type();
  switch (type) {
    case Type::f16: return to_float(from_bits<Half>(bits));
    case Type::f32: {
      // The card ignores .ftz on the way to a half. On other ways it also drops a NaN's payload.
      const auto value = from_bits<float>(bits);
      return options.has(Options::flush) && options.result_type() != Type::f16 ? result<float>({Options::flush}, value)
                                                                               : value;
    }
    case Type::f64: return from_bits<double>(bits);
    case Type::u64: return bits;
    default: return static_cast<s64>(extended(bits, type));
  }
}

u64 integer_bits(Options options, Exact value) {
  const Type type = options.result_type();
  if (std::isnan(value)) {
    const bool is_wide = options.source_type() == Type::f64 || width_of(type) == 64;
    return is_wide ? extended(u64{1} << (width_of(type) - 1), type) : 0;
  }
  if (value <= lowest_of(type)) return lowest_of(type);
  if (value >= highest_of(type)) return highest_of(type);
  return value < 0 ? static_cast<s64>(value) : static_cast<u64>(value);
}

u64 real_bits(Options options, Exact value) {
  if (options.result_type() == Type::f64) return to_bits(static_cast<double>(value));
  const auto single = static_cast<float>(value);
  const bool keeps_payload = std::isnan(value) && options.source_type() == Type::f64;
  if (options.result_type() == Type::f16) {
    if (keeps_payload) return (to_bits(single) >> 16 & 0x8000) | (to_bits(single) >> 13 & 0x7fff);
    return to_bits(to_half(static_cast<double>(value)));
  }
  const auto twice = static_cast<float>(2 * value);
  return to_bits(keeps_payload ? single : result<float>(options, with_twice(single, twice)));
}

double whole_number(Options options, double value) {
  if (options.has(Options::towards_zero)) return std::trunc(value);
  if (options.has(Options::downwards)) return std::floor(value);
  return options.has(Options::upwards) ? std::ceil(value) : std::rint(value);
}

u64 converted_bits(Options options, u64 bits) {
  Exact value = exact_value(options, bits);
  if (options.has(Options::to_integer)) value = whole_number(options, static_cast<double>(value));
  return ptx::is_float(options.result_type()) ? real_bits(options, saturated(options, value))
                                              : integer_bits(options, value);
}

template <class To, class From>
To convert_any(Options options, From bits) {
  return static_cast<To>(converted_bits(options, bits));
}

// The modifiers that PTX allows.
std::string modifiers_for(Type to, Type from) {
  if (!ptx::is_float(to) && !ptx::is_float(from)) {
    return lowest_of(to) <= lowest_of(from) && highest_of(from) <= highest_of(to) ? "" : "{,.sat}";
  }
  const std::string rest = to == Type::f32 || from == Type::f32 ? "{,.ftz}{,.sat}" : "{,.sat}";
  if (!ptx::is_float(to)) return "{.rni,.rzi,.rmi,.rpi}" + rest;
  if (to == from) return "{,.rni,.rzi,.rmi,.rpi}" + rest;
  return ptx::is_float(from) && width_of(from) < width_of(to) ? rest : "{.rn,.rz,.rm,.rp}" + rest;
}

void add_general_conversion(Forms& forms, const Type& to, const Type& from) {
  constexpr Compute by_width[2][2] = {
      {LaneLoop<convert_any<u32, u32>>::on_active, LaneLoop<convert_any<u32, u64>>::on_active},
      {LaneLoop<convert_any<u64, u32>>::on_active, LaneLoop<convert_any<u64, u64>>::on_active}};
  Form form{.compute = by_width[width_of(to) / 64][width_of(from) / 64], .outputs = {&to, 1}, .inputs = {&from, 1}};
  form.traits.options = Options::for_types(to, from);
  const std::string types = suffix_of(to) + suffix_of(from);
  forms.add("cvt" + modifiers_for(to, from) + types, form);
}

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

template <class To, class... Froms>
void add_integer_casts_to(Forms& forms) {
  (forms.add<cast<To, Froms>>("cvt" + suffix_of(type_of<To>) + suffix_of(type_of<Froms>), moves_bits), ...);
}

template <class... Ts>
void add_integer_casts(Forms& forms) {
  (add_integer_casts_to<Ts, Ts...>(forms), ...);
}

constexpr auto nearest = [](auto a) { return std::rint(a); };
constexpr auto truncated = [](auto a) { return std::trunc(a); };
constexpr auto below = [](auto a) { return std::floor(a); };
constexpr auto above = [](auto a) { return std::ceil(a); };
constexpr auto unchanged = [](auto a) { return a; };

template <auto round, class To, class From>
To rounded_to(Options options, From value) {
  const double whole = round(double{operand(options, value)});
  constexpr double for_nan = std::same_as<From, double> ? static_cast<To>(1U << 31) : 0;
  return static_cast<To>(std::clamp<double>(std::isnan(whole) ? for_nan : whole, std::numeric_limits<To>::min(),
                                            std::numeric_limits<To>::max()));
}

template <auto round>
void add_fast_roundings(Forms& forms, const std::string& opcode) {
  forms.add<rounded_to<round, s32, float>>(opcode + "{,.ftz}.s32.f32");
  forms.add<rounded_to<round, u32, float>>(opcode + "{,.ftz}.u32.f32");
  forms.add<rounded_to<round, s32, double>>(opcode + ".s32.f64");
  forms.add<real<round, float>>(opcode + "{,.ftz}{,.sat}.f32.f32");
  forms.add<real<round, double>>(opcode + ".f64.f64");
}

u32 low_word(Words<u64> value) { return value.low; }
float widened_half(Half value) { return result<float>({}, to_float(value)); }
Half narrowed_float(float value) { return to_half(value); }

void add_fast_conversions(Forms& forms) {
  forms.add<low_word>("cvt.u32{.u64,.s64}", moves_bits);
  add_integer_casts<u8, u16, u32, u64, s8, s16, s32, s64>(forms);
  forms.add<cast<float, float>>("cvt.f32.f32", moves_bits);
  forms.add<cast<double, double>>("cvt.f64.f64", moves_bits);
  forms.add<cast<float, s32>>("cvt.rn.f32.s32");
  forms.add<cast<float, u32>>("cvt.rn.f32.u32");
  forms.add<cast<float, s16>>("cvt.rn.f32.s16");
  forms.add<cast<float, u16>>("cvt.rn.f32.u16");
  forms.add<cast<float, double>>("cvt.rn.f32.f64");
  forms.add<cast<float, s64>>("cvt.rn.f32.s64");
  forms.add<cast<float, u64>>("cvt.rn.f32.u64");
  forms.add<cast<double, s64>>("cvt.rn.f64.s64");
  forms.add<cast<double, u64>>("cvt.rn.f64.u64");
  forms.add<cast<double, s32>>("cvt.rn.f64.s32");
  forms.add<cast<double, u32>>("cvt.rn.f64.u32");
  forms.add<cast<double, float>>("cvt.f64.f32");
  forms.add<widened_half>("cvt.f32.f16");
  forms.add<narrowed_float>("cvt.rn.f16.f32");
  add_fast_roundings<nearest>(forms, "cvt.rni");
  add_fast_roundings<truncated>(forms, "cvt.rzi");
  add_fast_roundings<below>(forms, "cvt.rmi");
  add_fast_roundings<above>(forms, "cvt.rpi");
  forms.add<real<unchanged, float>>("cvt{,.ftz}.sat.f32.f32");
}

// Clamps a and b to `width` bits each, and puts them below what fits of c.
template <int width, bool is_signed, class... C>
u32 pack_clamped(s32 a, s32 b, C... c) {
  constexpr s32 mask = (1 << width) - 1;
  constexpr s32 lowest = is_signed ? -(1 << (width - 1)) : 0;
  const auto field = [&](s32 value) { return to_bits(std::clamp(value, lowest, lowest + mask) & mask); };
  return ((field(a) << width | field(b)) | ... | (c << 2 * width));
}

}  // namespace

void add_conversion_forms(Forms& forms) {
  add_fast_conversions(forms);
  for (const Type& to : number_types) {
    for (const Type& from : number_types) add_general_conversion(forms, to, from);
  }
  forms.add_scalar<pack_clamped<16, false>>("cvt.pack.sat.u16.s32");
  forms.add_scalar<pack_clamped<16, true>>("cvt.pack.sat.s16.s32");
  forms.add_scalar<pack_clamped<8, false, u32>>("cvt.pack.sat.u8.s32.b32");
  forms.add_scalar<pack_clamped<8, true, u32>>("cvt.pack.sat.s8.s32.b32");
  forms.add_scalar<pack_clamped<4, false, u32>>("cvt.pack.sat.u4.s32.b32");
  forms.add_scalar<pack_clamped<4, true, u32>>("cvt.pack.sat.s4.s32.b32");
  forms.add_scalar<pack_clamped<2, false, u32>>("cvt.pack.sat.u2.s32.b32");
  forms.add_scalar<pack_clamped<2, true, u32>>("cvt.pack.sat.s2.s32.b32");
}

}  // namespace warpscope::simulator::arithmetic
