#include <span>

#include "simulator/arithmetic/awkward_values.hpp"
#include "simulator/arithmetic/kernel_writer.hpp"

namespace warpscope::test::kernels {
namespace {

constexpr int sweep_block_size = 256;

TestKernel empty_sweep(const std::string& name) {
  return {.name = name, .blocks = column_length / sweep_block_size, .block_size = sweep_block_size};
}

TestKernel sweep_of(const std::string& name, std::span<const Form* const> forms) {
  TestKernel kernel = empty_sweep(name);
  KernelWriter writer(kernel);
  const std::string carry = writer.load(Type::b32, 3);
  for (const Form* form : forms) {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const Type type : form->inputs) {
      inputs.push_back(writer.load(register_type(*form, type), static_cast<int>(inputs.size())));
    }
    for (const Type type : form->outputs) outputs.push_back(writer.new_register(register_type(*form, type)));
    const std::string instruction = writer.compute(*form, outputs, inputs, carry);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      writer.record(outputs[i], register_type(*form, form->outputs[i]), {instruction, form});
    }
  }
  writer.finish("");
  return kernel;
}

// Each thread works on a word of its own.
void sweep_atomic(KernelWriter& writer, const std::string& operation, Type type) {
  const int width = 8 * ptx::bytes_of(type);
  const bool has_red = operation != "exch" && operation != "cas";
  for (const std::string opcode : {"atom.global", "atom.shared", has_red ? "red.global" : "atom.global"}) {
    const std::string mnemonic = fmt::format("{}.{}{}", opcode, operation, simulator::arithmetic::suffix_of(type));
    const std::string space = opcode.substr(opcode.find('.'));
    const std::string place = space == ".shared" ? "[%address]" : fmt::format("[%out+{}]", writer.new_slot({mnemonic}));
    const std::string old = writer.load(type, 0);
    std::string operands = writer.load(type, 1);
    if (operation == "cas") operands += ", " + writer.load(type, 2);

    writer.line("st{}.b{} {}, {};", space, width, place, old);
    writer.line("{} {}{}, {};", mnemonic, opcode.starts_with("atom") ? old + ", " : "", place, operands);
    writer.record(old, type, {"the result of " + mnemonic});
    writer.line("ld{}.b{} {}, {};", space, width, old, place);
    if (space == ".shared") writer.record(old, type, {mnemonic});
  }
}

TestKernel atomic_sweep() {
  using enum Type;
  TestKernel kernel = empty_sweep("atomics");
  KernelWriter writer(kernel);
  writer.line("mov.u64 %address, words;");
  writer.line("mad.wide.u32 %address, %thread, 8, %address;");
  // clang-format off
  const std::vector<std::pair<std::string, std::vector<Type>>> operations = {
      {"and", {b32, b64}}, {"or", {b32, b64}}, {"xor", {b32, b64}}, {"exch", {b32, b64}}, {"cas", {b16, b32, b64}},
      {"inc", {u32}}, {"dec", {u32}}, {"min", {u32, s32, u64, s64}}, {"max", {u32, s32, u64, s64}},
      {"add", {u32, s32, u64, f32, f64}}, {"add.noftz", {f16, f16x2}}};
  // clang-format on
  for (const auto& [operation, types] : operations) {
    for (const Type type : types) sweep_atomic(writer, operation, type);
  }
  writer.finish(fmt::format(".shared .align 8 .b8 words[{}];\n", 8 * sweep_block_size));
  return kernel;
}

}  // namespace

std::vector<TestKernel> exact_sweep() {
  constexpr std::ptrdiff_t most_forms = 200;
  const std::vector<const Form*> forms = listed_forms(false);
  std::vector kernels{atomic_sweep()};
  // A kernel has forms of one opcode.
  for (auto first = forms.begin(); first != forms.end();) {
    const std::string& name = (*first)->mnemonic;
    const std::string opcode = name.substr(0, name.find('.') + 1);
    const auto last = std::find_if(first, first + std::min(most_forms, forms.end() - first),
                                   [&](const Form* form) { return !form->mnemonic.starts_with(opcode); });
    kernels.push_back(sweep_of(name, {first, last}));
    first = last;
  }
  return kernels;
}

TestKernel approximate_sweep() { return sweep_of("approximations", listed_forms(true)); }

}  // namespace warpscope::test::kernels
