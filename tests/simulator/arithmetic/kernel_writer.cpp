#include "simulator/arithmetic/kernel_writer.hpp"

#include <fmt/ranges.h>

#include "simulator/arithmetic/awkward_values.hpp"

namespace warpscope::test::kernels {
namespace {

int width_of(Type type) { return 8 * ptx::bytes_of(type); }

std::string operand_of(const std::vector<std::string>& parts, bool is_move) {
  if (parts.size() == 1) return parts[0];
  return is_move ? fmt::format("{{{}}}", fmt::join(parts, ", ")) : fmt::format("{}", fmt::join(parts, "|"));
}

}  // namespace

std::vector<const Form*> listed_forms(bool approximate) {
  std::vector<const Form*> forms;
  for (const Form& form : simulator::arithmetic::Forms::all().list()) {
    const auto has = [&](const char* word) { return form.mnemonic.find(word) != std::string::npos; };
    if (!has("-") && (has(".approx") || has(".full")) == approximate) forms.push_back(&form);
  }
  // The card's stored answers then outlast a change in the order of the table.
  std::ranges::sort(forms, {}, [](const Form* form) {
    return std::tuple(std::string_view(form->mnemonic), form->outputs.size(), form->inputs.size());
  });
  return forms;
}

Type register_type(const Form& form, Type type) {
  return width_of(type) == 8 && !form.mnemonic.starts_with("mov") ? Type::b16 : type;
}

std::string KernelWriter::new_register(Type type) {
  std::string name = fmt::format("%v{}", register_count_++);
  registers_ +=
      type == Type::pred ? fmt::format(".reg .pred {};\n", name) : fmt::format(".reg .b{} {};\n", width_of(type), name);
  return name;
}

std::string KernelWriter::load(Type type, int column, int shift) {
  const auto load_word = [&](Type word_type, int from_column) {
    std::string word = new_register(word_type);
    line("ld.global.b{} {}, [%in+{}];", width_of(word_type), word, 8 * (column_start(word_type, from_column) + shift));
    return word;
  };
  if (type != Type::pred && type != Type::b128) return load_word(type, column);
  std::string value = new_register(type);
  if (type == Type::pred) {
    line("setp.lt.u32 {}, {}, 0x10000;", value, load_word(Type::b32, column));
  } else {
    const std::vector halves{load_word(Type::b64, column), load_word(Type::b64, column + 1)};
    line("mov.b128 {}, {};", value, operand_of(halves, true));
  }
  return value;
}

int KernelWriter::new_slot(Slot slot) {
  kernel_.slots.push_back(std::move(slot));
  return 8 * kernel_.threads() * static_cast<int>(kernel_.slots.size() - 1);
}

void KernelWriter::record(const std::string& value, Type type, const Slot& slot) {
  if (type == Type::pred) {
    line("selp.b32 %word, 1, 2, {};", value);
    line("st.global.b32 [%out+{}], %word;", new_slot(slot));
  } else if (type == Type::b128) {
    line("mov.b128 {{%low, %high}}, {};", value);
    for (const char* half : {"%low", "%high"}) line("st.global.b64 [%out+{}], {};", new_slot(slot), half);
  } else {
    line("st.global.b{} [%out+{}], {};", width_of(type), new_slot(slot), value);
  }
}

std::string KernelWriter::compute(const Form& form, const std::vector<std::string>& outputs,
                                  std::vector<std::string> inputs, const std::string& carry, const std::string& guard) {
  if (form.mnemonic.starts_with("fns")) {  // PTX leaves a start beyond bit 31 undefined
    line("and.b32 %word, {}, 31;", std::exchange(inputs[1], "%word"));
  }
  if (form.mnemonic.starts_with("lop3")) inputs[3] = std::to_string(register_count_ * 37 % 256);
  if (form.reads_carry || form.writes_carry) line("add.cc.u32 %word, {0}, {0};", carry);

  const bool is_move = form.mnemonic.starts_with("mov");
  std::string instruction =
      fmt::format("{}{} {}, {};", guard, form.mnemonic, operand_of(outputs, is_move),
                  is_move ? operand_of(inputs, true) : fmt::format("{}", fmt::join(inputs, ", ")));
  line("{}", instruction);
  if (form.writes_carry) {
    line("addc.u32 %word, 1, 0;");
    record("%word", Type::b32, {"the carry of " + instruction});
  }
  return instruction;
}

std::string KernelWriter::function(const std::string& heading) const {
  return fmt::format(R"({}
{{
.reg .b64 %in, %out, %low, %high, %address;
.reg .b32 %word, %thread;
{}mov.u32 %thread, %tid.x;
mov.u32 %word, %ctaid.x;
mad.lo.u32 %word, %word, {}, %thread;
mul.wide.u32 %address, %word, 8;
ld.param.b64 %in, [arrays];
ld.param.b64 %out, [arrays+8];
add.u64 %in, %in, %address;
add.u64 %out, %out, %address;
{}ret;
}}
)",
                     heading, registers_, kernel_.block_size, code_);
}

void KernelWriter::finish(const std::string& declarations) {
  kernel_.ptx = ".version 9.0\n.target sm_75\n.address_size 64\n" + declarations +
                function(".visible .entry test(.param .align 8 .b8 arrays[16])");
}

}  // namespace warpscope::test::kernels
