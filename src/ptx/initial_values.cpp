#include "ptx/initial_values.hpp"

#include <fmt/format.h>

#include <bit>
#include <functional>
#include <numeric>
#include <span>

#include "ptx/constants.hpp"
#include "ptx/limits.hpp"

namespace warpscope::ptx {
namespace {

constexpr int address_bytes = 8;

double real_value_of(const Operand& constant) {
  if (constant.kind == Operand::Kind::integer) return static_cast<double>(constant.value);
  if (constant.kind == Operand::Kind::f64) return std::bit_cast<double>(constant.value);
  return std::bit_cast<float>(static_cast<std::uint32_t>(constant.value));
}

std::uint64_t bits_as(Type type, const Operand& constant) {
  if (type == Type::f32 && constant.kind != Operand::Kind::f32)
    return std::bit_cast<std::uint32_t>(static_cast<float>(real_value_of(constant)));
  if (type == Type::f64) return std::bit_cast<std::uint64_t>(real_value_of(constant));
  return static_cast<std::uint64_t>(constant.value);
}

class InitialValueReader {
 public:
  InitialValueReader(Lexer& lexer, Names& names, std::int64_t room, Variable& variable)
      : lexer_(lexer), names_(names), room_(room), variable_(variable) {}

  void read(const Shape& shape) {
    variable_.bytes = std::max(variable_.bytes, read_part(shape, 0));
    if (next_address_byte_ != 0) fail_as_split();
  }

 private:
  // Reads the array or the element that starts at `offset`, and returns the offset after the last row that was given.
  // NOLINTNEXTLINE(misc-no-recursion): a shape has about most_depth lengths at most
  std::int64_t read_part(std::span<const std::int64_t> shape, std::int64_t offset) {
    const std::int64_t element_bytes = bytes_of(variable_.type);
    if (shape.empty()) {
      read_element(offset);
      return offset + element_bytes;
    }
    const std::int64_t row_bytes = std::accumulate(shape.begin() + 1, shape.end(), element_bytes, std::multiplies());
    const std::int64_t most_rows = shape.front() > 0 ? shape.front() : most_variable_bytes / row_bytes;
    std::int64_t rows = 0;
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      if (rows > 0) lexer_.expect(",");
      if (rows == most_rows) lexer_.fail(in_quotes(variable_.name) + " has more initial values than elements");
      read_part(shape.subspan(1), offset + rows++ * row_bytes);
    }
    return offset + rows * row_bytes;
  }

  void read_element(std::int64_t offset) {
    if (at_symbol(lexer_)) {
      if (bytes_of(variable_.type) != address_bytes) lexer_.fail("an address needs an element of 8 bytes");
      variable_.relocations.push_back(read_address(offset));
      return;
    }
    const Operand constant = read_constant(lexer_);
    if (lexer_.accept("(")) {
      read_address_byte(static_cast<std::uint64_t>(constant.value), offset);
      lexer_.expect(")");
    } else {
      store(bits_as(variable_.type, constant), offset);
    }
  }

  // "table + 4" or "generic(table) + 4"
  Relocation read_address(std::int64_t offset) {
    lexer_.count_item();
    std::string_view name = lexer_.expect(Token::Kind::name, "a name");
    const bool generic = name == "generic" && lexer_.accept("(");
    if (generic) {
      name = lexer_.expect(Token::Kind::name, "a name");
      lexer_.expect(")");
    }
    Relocation relocation{.offset = offset, .target = names_.use_address(name), .generic = generic};
    relocation.target.value = read_offset(lexer_);
    return relocation;
  }

  // A packed structure spells an address out a byte at a time: 0xFF(table), 0xFF00(table) and so on.
  void read_address_byte(std::uint64_t mask, std::int64_t offset) {
    if (bytes_of(variable_.type) != 1 || mask != std::uint64_t{0xFF} << (8 * next_address_byte_)) fail_as_split();
    const Relocation address = read_address(offset - next_address_byte_);
    if (next_address_byte_ == 0) variable_.relocations.push_back(address);
    const auto identity = [](const Relocation& each) {
      return std::tie(each.offset, each.generic, each.target.index, each.target.name, each.target.value);
    };
    if (identity(address) != identity(variable_.relocations.back())) fail_as_split();
    next_address_byte_ = (next_address_byte_ + 1) % address_bytes;
  }

  void store(std::uint64_t bits, std::int64_t offset) {
    if (bits == 0) return;
    const int bytes = std::min(bytes_of(variable_.type), 8);
    if (offset + bytes > room_)
      lexer_.fail(fmt::format("the initial values take more than the limit of {} MiB", most_initial_bytes >> 20));
    variable_.initial.resize(offset);
    for (int byte = 0; byte < bytes; ++byte) variable_.initial.push_back(static_cast<std::uint8_t>(bits >> (8 * byte)));
  }

  [[noreturn]] void fail_as_split() const { lexer_.fail("the eight bytes of an address must come together, in order"); }

  Lexer& lexer_;
  Names& names_;
  std::int64_t room_;
  Variable& variable_;
  int next_address_byte_ = 0;
};

}  // namespace

void read_initial_value(Lexer& lexer, Names& names, const Shape& shape, std::int64_t room, Variable& variable) {
  InitialValueReader(lexer, names, room, variable).read(shape);
}

}  // namespace warpscope::ptx
