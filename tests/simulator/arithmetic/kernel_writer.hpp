#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "simulator/arithmetic/forms.hpp"

// PTX kernels that are generated to compare the simulator with a card.
namespace warpscope::test::kernels {

using ptx::Type;
using simulator::arithmetic::Form;

// A result that each thread records, in a 64-bit word of its own.
struct Slot {
  std::string instruction;
  const Form* form = nullptr;  // set in a sweep, whose operands are the columns of awkward_values() in order
};

// The kernel is named `test`. Its one parameter holds the address of awkward_values(), and that of an output of zeros,
// with the slots one after another.
struct TestKernel {
  std::string name;
  std::string ptx;
  int blocks = 0;
  int block_size = 0;
  std::vector<Slot> slots;

  [[nodiscard]] int threads() const { return blocks * block_size; }
};

// Every exact form, and every atomic operation, on every pair of awkward values.
std::vector<TestKernel> exact_sweep();
TestKernel approximate_sweep();

// It is free of races, stays in bounds and ends. Its results do not depend on the order of the threads.
TestKernel random_kernel(std::uint64_t seed);

// Those that PTX can spell.
std::vector<const Form*> listed_forms(bool approximate);

// Writes the body of one function. In it, %in and %out are the addresses of the thread's first input and output.
class KernelWriter {
 public:
  explicit KernelWriter(TestKernel& kernel) : kernel_(kernel) {}

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    code_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  std::string new_register(Type type);
  // A new register, with the value `shift` rows below the thread's own in a column of awkward_values().
  std::string load(Type type, int column, int shift = 0);
  // Returns the slot's offset from %out.
  int new_slot(Slot slot);
  void record(const std::string& value, Type type, const Slot& slot);
  // Sets the carry flag from `carry` if the form reads it, and records it if the form writes it. Returns the
  // instruction.
  std::string compute(const Form& form, const std::vector<std::string>& outputs, std::vector<std::string> inputs,
                      const std::string& carry, const std::string& guard = "");

  // The function, with its declarations, after `heading`.
  [[nodiscard]] std::string function(const std::string& heading) const;
  // Makes it the kernel, after the module's other `declarations`.
  void finish(const std::string& declarations);

 private:
  TestKernel& kernel_;
  std::string registers_;
  std::string code_;
  int register_count_ = 0;
};

// The type of register that holds an operand. Only `mov` takes registers of 8 bits.
Type register_type(const Form& form, Type type);

}  // namespace warpscope::test::kernels
