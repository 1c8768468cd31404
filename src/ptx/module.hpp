#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/type.hpp"

// PTX, decoded. Every name is resolved to an index that is in range. Opcodes and their operands are not checked against
// each other, since only the simulator knows which it can run.
namespace warpscope::ptx {

constexpr int none = -1;

// A place in the source, from a .loc directive.
struct Location {
  int file = 0;  // in Module::files
  int line = 0;  // 0 if the compiler gave none
  int column = 0;
  int inlined_at = none;  // the call that this code was inlined into: an earlier entry of Module::locations
};

struct Operand;

// The operands inside another. They never change, so copies share them.
class Parts {
 public:
  Parts() = default;
  explicit Parts(std::vector<Operand> operands);

  [[nodiscard]] const Operand* begin() const { return begin_; }
  [[nodiscard]] const Operand* end() const { return end_; }
  [[nodiscard]] bool empty() const { return begin_ == end_; }
  [[nodiscard]] std::size_t size() const;
  const Operand& operator[](std::size_t index) const;

 private:
  std::shared_ptr<const void> owner_;
  const Operand* begin_ = nullptr;
  const Operand* end_ = nullptr;
};

struct Operand {
  enum class Kind : std::uint8_t {
    reg,              // `index` is in Function::registers
    integer,          // `value`
    f32,              // `value` holds the bits
    f64,              // likewise
    module_variable,  // its address. `index` is in Module::variables
    frame_variable,   // its address. `index` is in Function::variables
    function,         // `index` is in Module::functions
    label,            // `index` is in Function::labels
    special,          // one of PTX's own registers, such as "%tid.x". `name` has it
    sink,             // _
    vector,           // {a, b}, or the list (a, b) of a call: `parts`
    pair,             // d|p: `parts`
    other,            // a form that no instruction of the simulator takes, such as a texture's [t, {x, y}]
  };

  Kind kind = Kind::other;
  bool bracketed = false;  // [a + 4]. For a register or a variable, `value` is the offset, with or without brackets
  bool negated = false;    // !p
  int index = none;
  std::int64_t value = 0;
  std::string name;
  Parts parts;
};

inline Parts::Parts(std::vector<Operand> operands) {
  const auto kept = std::make_shared<const std::vector<Operand>>(std::move(operands));
  owner_ = kept;
  begin_ = kept->data();
  end_ = begin_ + kept->size();
}
inline std::size_t Parts::size() const { return end_ - begin_; }
inline const Operand& Parts::operator[](std::size_t index) const { return begin_[index]; }

// "@!%p1 ld.global.nc.v2.f32 {%f1, %f2}, [%rd1+8];" has the opcode "ld", the modifiers "global", "nc" and "v2", and the
// type f32. A `call` always has three operands: a vector of results, the function or a register, and a vector of
// arguments.
struct Instruction {
  std::string opcode;
  std::vector<std::string> modifiers;
  std::vector<Type> types;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  int location = none;  // in Module::locations
  int ptx_line = 0;

  [[nodiscard]] bool has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
  }
  // The opcode with its modifiers and types: "ld.global.nc.v2.f32".
  [[nodiscard]] std::string mnemonic() const;
};

// Eight bytes of a variable's initial value that hold an address.
struct Relocation {
  std::int64_t offset = 0;
  Operand target;        // a module variable with its offset, or a function
  bool generic = false;  // generic(name), in place of the address within the variable's own space
};

struct Variable {
  std::string name;  // mangled
  Space space = Space::global;
  Type type = Type::b8;
  std::int64_t bytes = 0;  // 0 for an array of no stated length
  int alignment = 1;       // a power of two
  bool is_extern = false;
  std::vector<std::uint8_t> initial;  // at most `bytes` of them. The rest are zero
  std::vector<Relocation> relocations;
};

struct Label {
  int instruction = 0;     // the one that follows it. It may be Function::instructions.size()
  std::vector<int> table;  // for a .branchtargets list, its labels
};

struct Function {
  std::string name;  // mangled
  bool is_kernel = false;
  bool is_defined = false;  // false for one that is only declared, such as vprintf

  // Those in the param and local spaces, of all scopes. Shared and global ones that are declared inside a function are
  // in Module::variables.
  std::vector<Variable> variables;
  std::vector<Operand> parameters;  // each a frame variable or a register
  std::vector<Operand> results;     // likewise

  std::vector<Type> registers;  // only those that are used
  std::vector<Label> labels;
  std::vector<Instruction> instructions;

  std::optional<std::int64_t> max_threads;             // the product of .maxntid
  std::optional<std::array<int, 3>> required_threads;  // .reqntid
};

struct Module {
  int target = 0;                  // 75 for sm_75
  std::vector<std::string> files;  // empty without line information
  std::vector<Location> locations;
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

// Throws BadInput, with the line of the PTX, if the text is malformed or passes one of the limits in limits.hpp.
Module read_module(std::string_view text);

// A C++ name as the source spells it, without a function's result and parameters: "reduce<2>". A static variable of a
// function goes by its own name: "tile". Any other text comes back unchanged.
std::string readable_name(const std::string& mangled);

}  // namespace warpscope::ptx
