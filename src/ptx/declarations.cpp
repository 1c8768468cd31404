#include "ptx/declarations.hpp"

#include <fmt/format.h>

#include <bit>

#include "ptx/constants.hpp"
#include "ptx/initial_values.hpp"
#include "ptx/limits.hpp"

namespace warpscope::ptx {
namespace {

// In the order of Type.
constexpr auto type_names = std::to_array<std::string_view>(
    {".pred", ".b8",  ".b16", ".b32", ".b64",   ".b128", ".u8",     ".u16", ".u32", ".u64",   ".s8",
     ".s16",  ".s32", ".s64", ".f16", ".f16x2", ".bf16", ".bf16x2", ".f32", ".f64", ".texref"});
static_assert(type_names.size() == static_cast<std::size_t>(Type::opaque) + 1);

std::optional<Space> space_named(std::string_view dotted) {
  if (dotted == ".global") return Space::global;
  if (dotted == ".const") return Space::constant;
  if (dotted == ".shared") return Space::shared;
  if (dotted == ".local") return Space::local;
  if (dotted == ".param") return Space::param;
  return std::nullopt;
}

bool is_in_frame(Space space) { return space == Space::local || space == Space::param; }

}  // namespace

std::optional<Type> type_named(std::string_view dotted) {
  if (dotted == ".samplerref" || dotted == ".surfref") return Type::opaque;
  const auto* const found = std::ranges::find(type_names, dotted);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<Type>(found - type_names.begin());
}

std::string_view dotted_name(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

bool DeclarationReader::at_declaration() const { return lexer_.at(".reg") || space_named(lexer_.next().text); }

void DeclarationReader::read_statement(Function* function, bool is_extern) {
  const Head head = read_head();
  if (function == nullptr && (!head.space || is_in_frame(*head.space)))
    lexer_.fail("registers, parameters and local variables must be declared in a function");
  do {
    const std::string_view name = lexer_.expect(Token::Kind::name, "a name");
    if (!head.space) {
      read_register(head, name);
      continue;
    }
    Variable variable = read_variable(head, name);
    variable.is_extern = is_extern;
    if (function == nullptr) {
      add_to_module(name, std::move(variable));
    } else {
      add_to_function(name, std::move(variable), *function);
    }
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

Operand DeclarationReader::read_parameter(Function& function) {
  if (!lexer_.at(".param") && !lexer_.at(".reg")) lexer_.fail_expecting("a parameter");
  const Head head = read_head();
  const std::string_view name = lexer_.expect(Token::Kind::name, "a name");
  if (head.space) {
    add_to_function(name, read_variable(head, name), function);
  } else {
    if (head.width > 1) lexer_.fail("a parameter cannot be a vector register");
    lexer_.count_item();
    names_.declare_register(name, head.type, 1, std::nullopt);
  }
  Operand parameter = names_.use(name, function.registers);
  if (head.space && parameter.kind != Operand::Kind::frame_variable)
    lexer_.fail(in_quotes(name) + " is declared twice");
  return parameter;
}

DeclarationReader::Head DeclarationReader::read_head() {
  Head head{.space = space_named(lexer_.take())};
  std::optional<Type> type;
  std::optional<int> alignment;
  while (lexer_.at(Token::Kind::dotted)) {
    const std::string_view word = lexer_.take();
    if (word == ".align") {
      alignment = read_alignment();
    } else if (word == ".v2" || word == ".v4") {
      head.width = word.back() - '0';
    } else if (word == ".attribute") {
      lexer_.expect("(");
      lexer_.expect(".managed");
      lexer_.expect(")");
    } else if (word == ".ptr") {
      // The space and the alignment that follow are those of the memory that the parameter points to.
      if (space_named(lexer_.next().text)) lexer_.take();
      if (lexer_.accept(".align")) read_alignment();
    } else if (!type && type_named(word)) {
      type = type_named(word);
    } else {
      lexer_.fail(in_quotes(word) + " does not belong in this declaration");
    }
  }
  if (!type) lexer_.fail_expecting("a type");
  head.type = *type;
  head.alignment = alignment.value_or(bytes_of(*type) * head.width);
  return head;
}

int DeclarationReader::read_alignment() {
  const int alignment = read_int(lexer_, "an alignment", 1, most_alignment);
  if (!std::has_single_bit(static_cast<unsigned>(alignment))) lexer_.fail("an alignment must be a power of two");
  return alignment;
}

void DeclarationReader::read_register(const Head& head, std::string_view name) {
  lexer_.count_item();
  std::optional<int> count;
  if (lexer_.accept("<")) {
    count = read_int(lexer_, "a number of registers", 0, most_registers_in_range);
    lexer_.expect(">");
  }
  names_.declare_register(name, head.type, head.width, count);
}

Variable DeclarationReader::read_variable(const Head& head, std::string_view name) {
  lexer_.count_item();
  Variable variable{.name = std::string(name),
                    .space = head.space.value_or(Space::local),
                    .type = head.type,
                    .bytes = std::int64_t{bytes_of(head.type)} * head.width,
                    .alignment = head.alignment};
  Shape shape;
  while (lexer_.accept("[")) {
    lexer_.check_depth(static_cast<int>(shape.size()) + 1);
    const bool is_open = shape.empty() && lexer_.at("]");
    const std::int64_t length =
        is_open ? 0 : read_count(lexer_, "a length", shape.empty() ? 0 : 1, most_variable_bytes);
    lexer_.expect("]");
    if (length > most_variable_bytes / variable.bytes)
      lexer_.fail(fmt::format("{} is larger than the limit of {} GiB", in_quotes(name), most_variable_bytes >> 30));
    shape.push_back(length);
    variable.bytes *= std::max<std::int64_t>(length, 1);
  }
  if (head.width > 1) shape.push_back(head.width);
  if (!shape.empty() && shape.front() == 0) variable.bytes = 0;
  if (lexer_.accept("=")) {
    if (variable.space != Space::global && variable.space != Space::constant)
      lexer_.fail("only global and constant variables can have initial values");
    read_initial_value(lexer_, names_, shape, most_initial_bytes - initial_bytes_, variable);
    initial_bytes_ += std::ssize(variable.initial);
  }
  return variable;
}

void DeclarationReader::add_to_module(std::string_view name, Variable variable) {
  const int earlier = names_.find_in_module(name, Operand::Kind::module_variable);
  if (earlier == none) {
    names_.declare_in_module(name, Operand::Kind::module_variable, static_cast<int>(module_.variables.size()));
    module_.variables.push_back(std::move(variable));
  } else if (!variable.is_extern) {
    if (!module_.variables[earlier].is_extern) lexer_.fail(in_quotes(name) + " is defined twice");
    module_.variables[earlier] = std::move(variable);
  }
}

void DeclarationReader::add_to_function(std::string_view name, Variable variable, Function& function) {
  const bool in_frame = is_in_frame(variable.space);
  std::vector<Variable>& variables = in_frame ? function.variables : module_.variables;
  names_.declare_in_scope(name, in_frame ? Operand::Kind::frame_variable : Operand::Kind::module_variable,
                          static_cast<int>(variables.size()));
  variables.push_back(std::move(variable));
}

}  // namespace warpscope::ptx
