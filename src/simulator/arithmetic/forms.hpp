#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/arithmetic/lane_loops.hpp"
#include "simulator/model/vector_width.hpp"

namespace warpscope::simulator::arithmetic {

// What an operation's C++ signature does not tell.
struct Traits {
  Dependence dependence = Dependence::whole;
  int data_inputs = most_input_rows;  // the inputs after these steer
  Options options;                    // beside those that the modifiers give
};

constexpr Traits moves_bits{.dependence = Dependence::moves_bits};
constexpr Traits same_bit{.dependence = Dependence::same_bit};
constexpr Traits moves_bits_of_first(int inputs) { return {Dependence::moves_bits, inputs}; }

// A form is an opcode with one choice of modifiers, types and number of operands.
struct Form {
  std::string mnemonic;
  Compute compute = nullptr;
  // Without the carry flag. Several outputs are written p|q if they are predicates, and else as a vector. So are
  // several inputs of a `mov`.
  std::span<const ptx::Type> outputs;
  std::span<const ptx::Type> inputs;
  bool writes_carry = false;
  bool reads_carry = false;
  Traits traits;
};

// Modifiers that contract() adds. No PTX can spell them.
constexpr const char* negated_product = "-product";
constexpr const char* negated_addend = "-addend";
constexpr const char* keeps_factors = "-factors";  // mul d|a|b also copies its operands

// Every form that is simulated. They are added by patterns with a shell's braces, in which "add{,.sat}.s32" stands for
// add.s32 and add.sat.s32.
class Forms {
 public:
  static const Forms& all();

  [[nodiscard]] const std::vector<Form>& list() const { return forms_; }
  // The instruction's modifiers may be in any order. The counts are of operands, with vectors and pairs taken apart.
  [[nodiscard]] const Form* find(const ptx::Instruction& instruction, std::size_t outputs, std::size_t inputs) const;

  // For an operation that does not branch.
  template <auto operation>
  void add(std::string_view pattern, Traits traits = {}) {
    add(pattern, form_of<LaneLoop<operation>>(fastest<LaneLoop<operation>::on_all>(), traits));
  }
  // For one that is rare or slow. It runs on one active lane after another.
  template <auto operation>
  void add_scalar(std::string_view pattern, Traits traits = {}) {
    add(pattern, form_of<LaneLoop<operation>>(LaneLoop<operation>::on_active, traits));
  }
  // Forms that were added before are kept, so a general operation may follow its fast special cases.
  void add(std::string_view pattern, const Form& form);

 private:
  template <class Loop>
  static Form form_of(Compute compute, Traits traits) {
    using Outputs = Loop::Outputs;
    using Inputs = Loop::Inputs;
    return {.compute = compute,
            .outputs = {Outputs::types.data(), Outputs::types.size() - Outputs::has_carry},
            .inputs = {Inputs::types.data(), Inputs::types.size() - Inputs::has_carry},
            .writes_carry = Outputs::has_carry,
            .reads_carry = Inputs::has_carry,
            .traits = traits};
  }

  std::vector<Form> forms_;
  std::unordered_map<std::string, std::size_t> by_key_;
};

// ".s32"
std::string suffix_of(ptx::Type type);

// ".b32"
template <class T>
std::string bits_suffix() {
  return ".b" + std::to_string(bits_in<T>);
}

void add_integer_forms(Forms& forms);
void add_bit_forms(Forms& forms);
void add_move_forms(Forms& forms);
void add_comparison_forms(Forms& forms);
void add_real_forms(Forms& forms);
void add_approximate_forms(Forms& forms);
void add_conversion_forms(Forms& forms);

}  // namespace warpscope::simulator::arithmetic
