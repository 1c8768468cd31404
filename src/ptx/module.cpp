#include "ptx/module.hpp"

#include <charconv>

#include "ptx/constants.hpp"
#include "ptx/declarations.hpp"
#include "ptx/instructions.hpp"
#include "ptx/lexer.hpp"
#include "ptx/names.hpp"
#include "ptx/source_lines.hpp"

namespace warpscope::ptx {
namespace {

// Reads a module's directives and the statements of its functions.
class ModuleReader {
 public:
  explicit ModuleReader(std::string_view text) : lexer_(text) {}

  Module read() {
    read_header();
    while (!lexer_.at(Token::Kind::end)) read_directive();
    source_lines_.finish();
    names_.resolve(module_);
    return std::move(module_);
  }

 private:
  void read_header() {
    lexer_.expect(".version");
    lexer_.expect(Token::Kind::number, "a version");
    lexer_.expect(".target");
    do {
      const std::string_view target = lexer_.expect(Token::Kind::name, "a target");
      if (target.starts_with("sm_")) std::from_chars(&target[2] + 1, &target.back() + 1, module_.target);
    } while (lexer_.accept(","));
    if (module_.target == 0) lexer_.fail("the target names no architecture, such as sm_75");
    if (lexer_.accept(".address_size")) lexer_.expect("64");
  }

  void read_directive() {
    if (accept_pragma()) return;
    if (lexer_.accept(".file")) {
      source_lines_.read_file();
    } else if (lexer_.accept(".section")) {
      lexer_.skip_past("}");  // data for debuggers
    } else if (lexer_.accept(".alias")) {
      read_alias();
    } else {
      read_definition();
    }
  }

  void read_definition() {
    const bool is_extern = lexer_.accept(".extern");
    if (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common")) lexer_.take();
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      read_function();
    } else if (declarations_.at_declaration()) {
      declarations_.read_statement(nullptr, is_extern);
    } else {
      lexer_.fail_expecting("a function, a variable or a directive");
    }
  }

  bool accept_pragma() {
    if (!lexer_.accept(".pragma")) return false;
    do {
      lexer_.expect(Token::Kind::string, "a string");
    } while (lexer_.accept(","));
    lexer_.expect(";");
    return true;
  }

  void read_alias() {
    lexer_.count_item();
    const std::string_view alias = lexer_.expect(Token::Kind::name, "a name");
    lexer_.expect(",");
    const std::string_view name = lexer_.expect(Token::Kind::name, "a name");
    const int function = names_.find_in_module(name, Operand::Kind::function);
    if (function == none) lexer_.fail(in_quotes(name) + " is not declared");
    lexer_.expect(";");
    names_.declare_in_module(alias, Operand::Kind::function, function);
  }

  void read_function() {
    Function function{.is_kernel = lexer_.take() == ".entry"};
    names_.open_scope();
    if (!function.is_kernel) function.results = read_parameters(function);
    const std::string_view name = lexer_.expect(Token::Kind::name, "a function's name");
    function.name = name;
    const int index = declare_function(name);
    function.parameters = read_parameters(function);
    read_attributes(function);
    function.is_defined = !lexer_.accept(";");
    const bool was_defined = module_.functions[index].is_defined;
    if (function.is_defined) {
      if (was_defined) lexer_.fail(in_quotes(name) + " is defined twice");
      read_body(function, index);
    }
    names_.close_scope();
    if (!was_defined) module_.functions[index] = std::move(function);
  }

  // A function's declarations and its definition share one entry.
  int declare_function(std::string_view name) {
    int index = names_.find_in_module(name, Operand::Kind::function);
    if (index == none) {
      index = static_cast<int>(module_.functions.size());
      module_.functions.emplace_back();
      names_.declare_in_module(name, Operand::Kind::function, index);
    }
    return index;
  }

  std::vector<Operand> read_parameters(Function& function) {
    std::vector<Operand> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      parameters.push_back(declarations_.read_parameter(function));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  void read_attributes(Function& function) {
    while (lexer_.at(Token::Kind::dotted)) {
      if (accept_pragma() || lexer_.accept(".noreturn")) continue;
      const std::string_view word = lexer_.take();
      if (word == ".maxntid") {
        const std::array<int, 3> most = read_block_size();
        function.max_threads = std::int64_t{most[0]} * most[1] * most[2];
      } else if (word == ".reqntid") {
        function.required_threads = read_block_size();
      } else if (word == ".minnctapersm" || word == ".maxnctapersm" || word == ".maxnreg" ||
                 word.starts_with(".abi_preserve")) {
        read_int(lexer_, "a count");  // advice for the assembler
      } else {
        lexer_.fail(in_quotes(word) + " is not an attribute of a function for compute capability 7.5");
      }
    }
  }

  std::array<int, 3> read_block_size() {
    std::array size{1, 1, 1};
    std::size_t given = 0;
    do {
      size[given++] = read_int(lexer_, "a number of threads", 1, 1 << 20);
    } while (given < size.size() && lexer_.accept(","));
    return size;
  }

  void read_body(Function& function, int index) {
    const int outside = names_.depth();
    lexer_.expect("{");
    names_.open_scope();
    location_ = none;
    while (names_.depth() > outside) {
      if (lexer_.accept("{")) {
        names_.open_scope();
      } else if (lexer_.accept("}")) {
        names_.close_scope();
      } else if (lexer_.at(Token::Kind::dotted)) {
        read_inner_directive(function);
      } else if (!lexer_.accept(";")) {
        read_label_or_instruction(function, index);
      }
    }
  }

  void read_inner_directive(Function& function) {
    if (lexer_.accept(".loc")) {
      location_ = source_lines_.read_location();
    } else if (declarations_.at_declaration()) {
      declarations_.read_statement(&function, false);
    } else if (!accept_pragma()) {
      lexer_.fail_expecting("a declaration or an instruction");
    }
  }

  void read_label_or_instruction(Function& function, int index) {
    InstructionReader reader(lexer_, names_, function.registers);
    std::optional<Operand> guard = reader.read_guard();
    const std::string_view word = lexer_.expect(Token::Kind::name, "an instruction");
    if (!guard && lexer_.accept(":")) {
      read_label(word, function, index);
      return;
    }
    Instruction& instruction = function.instructions.emplace_back(reader.read(word));
    instruction.guard = std::move(guard);
    instruction.location = location_;
  }

  void read_label(std::string_view name, Function& function, int index) {
    // These describe what a call through a pointer may reach, which the simulator learns from the pointer.
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
      return;
    }
    lexer_.count_item();
    const int label = static_cast<int>(function.labels.size());
    names_.declare_label(name, label);
    function.labels.push_back({.instruction = static_cast<int>(function.instructions.size())});
    if (!lexer_.accept(".branchtargets")) return;
    do {
      names_.add_branch_target(index, label, lexer_.expect(Token::Kind::name, "a label"));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  Lexer lexer_;
  Module module_;
  Names names_{lexer_};
  DeclarationReader declarations_{lexer_, names_, module_};
  SourceLineReader source_lines_{lexer_, module_};
  int location_ = none;  // of the instructions that follow
};

}  // namespace

Module read_module(std::string_view text) { return ModuleReader(text).read(); }

}  // namespace warpscope::ptx
