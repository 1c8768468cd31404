// No expression here draws two random numbers, unless in a braced list: compilers would draw them in different orders.
//
// The kernels keep clear of what CUDA 13.0's assembler gets wrong:
// - It drops the guard of testp, and of a `set` to a half.
// - It misreads a constant shift, or start of a bit field, that is far beyond the word.
// - It takes abs.s16 and neg.s16 of -32768 for a positive number in later instructions.
// - It may miscompute a pair of predicates, or a result with a carry, that is written over an operand.
// - In an if and else, it may keep one side's member mask in a register that the other side uses. That can crash the
//   kernel, so votes, matches and shuffles never stand where an else does.
// - A kernel with an atomic in a divergent loop has crashed too, it seems over such a register. So loops have none.

#include <fmt/ranges.h>

#include <array>
#include <map>

#include "core/random.hpp"
#include "simulator/arithmetic/awkward_values.hpp"
#include "simulator/arithmetic/kernel_writer.hpp"

namespace warpscope::test::kernels {
namespace {

constexpr int random_block_size = 96;
constexpr int own_bytes = 32;  // that each thread has to itself in shared, local and global memory
constexpr auto commuting_atomics = std::to_array<std::string_view>(
    {"add.u32", "add.u64", "min.s32", "max.u32", "min.u64", "max.s64", "and.b32", "or.b64", "xor.b32", "xor.b64"});

// An opcode with many forms is listed three times.
const std::vector<std::vector<const Form*>>& forms_by_opcode() {
  static const auto groups = [] {
    std::map<std::string, std::vector<const Form*>> named;
    for (const Form* form : listed_forms(false)) {
      named[form->mnemonic.substr(0, form->mnemonic.find('.'))].push_back(form);
    }
    std::vector<std::vector<const Form*>> all;
    for (const auto& [opcode, forms] : named) all.insert(all.end(), forms.size() > 30 ? 3 : 1, forms);
    return all;
  }();
  return groups;
}

// Writes one function. Every statement records its results, and leaves them in variables that later ones may read.
class Generator : public KernelWriter {
 public:
  Generator(TestKernel& kernel, RandomSequence& random) : KernelWriter(kernel), random_(random) {
    using enum Type;
    for (const Type type : {pred, b8, b16, b32, b64, b128, f16, f16x2, f32, f64}) {
      for (int i = 0; i < 3; ++i) variables_[type].push_back(fresh(type));
    }
  }

  void write_callee() {
    line("ld.param.b32 {}, [argument];", variable(Type::b32));
    for (int part = 0; part < 2; ++part) {
      for (int i = 0; i < 4; ++i) random_form();
      line("st.param.b32 [result], {};", variable(Type::b32));
      line("@{} ret;", value(Type::pred));
    }
  }

  void write_kernel() {
    line(".local .align 16 .b8 own_local[{}];", own_bytes);
    for (std::string& address : own_) address = new_register(Type::b64);
    line("mov.u64 {}, own_local;", own_[0]);
    line("mov.u64 %address, own_shared;\nmad.wide.u32 {}, %thread, {}, %address;", own_[1], own_bytes);
    line("mov.u64 %address, own_global;\nmad.wide.u32 {}, %word, {}, %address;", own_[2], own_bytes);
    for (std::size_t space = 0; space < spaces.size(); ++space) {
      for (int at = 0; at < own_bytes; at += 8) {
        line("st.{}.b64 [{}+{}], {};", spaces[space], own_[space], at, fresh(Type::b64));
      }
    }
    // The totals of the atomics are the first words of this slot, and of `totals` in shared memory.
    totals_slot_ = new_slot({"the totals of the global atomics"});
    line("mov.u64 %address, totals;\nmad.wide.u32 %address, %thread, 8, %address;");
    line("st.shared.b64 [%address], {};\nbar.sync 0;", fresh(Type::b64));

    statements(60, 0);

    line("mov.u64 %address, totals;\nmad.wide.u32 %address, %thread, 8, %address;");
    line("bar.sync 0;\nld.shared.b64 %low, [%address];");
    record("%low", Type::b64, {"the totals of the shared atomics"});
  }

 private:
  static constexpr std::array spaces{"local", "shared", "global"};

  int below(std::size_t limit) { return static_cast<int>(random_.bits() % limit); }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }
  const char* one_of(std::initializer_list<const char*> list) { return list.begin()[below(list.size())]; }

  std::string fresh(Type type) { return load(type, 2, below(column_length - 2 * random_block_size)); }
  std::string variable(Type type) {
    constexpr std::array words{Type::b8, Type::b16, Type::b32, Type::b64, Type::b128};
    const bool is_word = type != Type::pred && !ptx::is_float(type);
    return one_of(variables_[is_word ? words[std::countr_zero<unsigned>(ptx::bytes_of(type))] : type]);
  }
  // Variables alone would soon hold little but zeros and NaNs.
  std::string value(Type type) { return random_.one_in(2) ? fresh(type) : variable(type); }
  std::string new_label() { return fmt::format("L{}", labels_++); }

  // Which NaN comes out may depend on how the assembler combines an instruction with its neighbours.
  void record_result(const std::string& result, Type type, const std::string& instruction) {
    if (type == Type::f32 || type == Type::f64) {
      const std::string is_number = new_register(Type::pred);
      line("testp.number{0} {1}, {2};\nselp.b{3} {2}, {2}, -1, {1};", simulator::arithmetic::suffix_of(type), is_number,
           result, 8 * ptx::bytes_of(type));
    }
    record(result, type, {instruction});
  }

  template <class... Arguments>
  void recorded(const std::string& result, Type type, fmt::format_string<Arguments...> format,
                Arguments&&... arguments) {
    const std::string instruction = fmt::format(format, std::forward<Arguments>(arguments)...);
    line("{}", instruction);
    record_result(result, type, instruction);
  }

  std::string operand_for(const Form& form, Type type) {
    const bool is_move = form.mnemonic.starts_with("mov");
    const bool is_word = type != Type::pred && !ptx::is_float(type) && !is_move && !form.mnemonic.starts_with('v');
    if (is_word && random_.one_in(6)) {
      const std::uint64_t constant = awkward_values()[column_start(type, 2) + below(column_length)];
      const bool is_place = form.mnemonic.starts_with("bf") || form.mnemonic.starts_with("sh");
      return fmt::format("{:#x}", is_place ? constant % 32 : constant);
    }
    const bool negates = type == Type::pred && form.mnemonic.starts_with("set") && random_.one_in(2);
    return (negates ? "!" : "") + value(register_type(form, type));
  }

  void random_form() {
    const Form& form = *one_of(one_of(forms_by_opcode()));
    std::vector<std::string> inputs;
    for (const Type type : form.inputs) inputs.push_back(operand_for(form, type));
    std::vector<std::string> outputs;
    std::vector<Type> types;
    const bool stands_apart =
        form.outputs.size() > 1 || form.writes_carry || form.mnemonic == "abs.s16" || form.mnemonic == "neg.s16";
    for (const Type type : form.outputs) {
      const bool widens = form.mnemonic.starts_with("cvt") && !form.mnemonic.starts_with("cvt.pack") &&
                          !ptx::is_float(type) && random_.one_in(3);
      types.push_back(widens ? Type::b64 : register_type(form, type));
      outputs.push_back(stands_apart ? fresh(types.back()) : variable(types.back()));
    }
    const bool can_guard = !form.mnemonic.starts_with("testp") && !form.mnemonic.starts_with("set.");
    const std::string guard = can_guard && random_.one_in(5) ? one_of({"@", "@!"}) : "";
    const std::string carry = variable(Type::b32);
    const std::string instruction =
        compute(form, outputs, inputs, carry, guard.empty() ? "" : guard + value(Type::pred) + " ");
    for (std::size_t i = 0; i < outputs.size(); ++i) record_result(outputs[i], types[i], instruction);
  }

  // Products that the assembler may fuse into sums. Some are negated, are recorded too, or lose a factor first.
  void sums_of_products() {
    const Type type = one_of(std::array{Type::f32, Type::f32, Type::f64, Type::f16, Type::f16x2});
    const std::string suffix = simulator::arithmetic::suffix_of(type);
    std::vector<std::string> terms{fresh(type)};
    for (int count = 1 + below(3); count > 0; --count) {
      const std::array factors{fresh(type), fresh(type)};
      terms.push_back(random_.one_in(4) ? factors[0] : new_register(type));
      line("mul{} {}, {}, {};", suffix, terms.back(), factors[0], factors[1]);
      if (random_.one_in(4)) line("neg{0} {1}, {1};", suffix, terms.back());
      if (random_.one_in(4)) line("mov.b{} {}, {};", 8 * ptx::bytes_of(type), factors[1], fresh(type));
      if (random_.one_in(8)) record_result(terms.back(), type, "a product");
    }
    for (std::size_t i = 0; i < terms.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (random_.one_in(2)) continue;
        const int first = below(2);
        const std::array pair{terms[i], terms[j]};
        const std::string sum = new_register(type);
        recorded(sum, type, "{}{} {}, {}, {};", one_of({"add", "sub"}), suffix, sum, pair[first], pair[1 - first]);
      }
    }
  }

  // Of any width, at an offset that differs between threads, by a generic address or not.
  void memory_access(int space, const std::string& base, bool stores) {
    using enum Type;
    const Type type = one_of(std::array{u8, s8, u16, s16, u32, s32, f32, u64, f64});
    const int count = std::min(1 << below(3), 16 / ptx::bytes_of(type));
    line("and.b64 %address, {}, {};", value(b64), own_bytes - count * ptx::bytes_of(type));
    line("add.u64 %address, %address, {};", base);
    const bool is_generic = random_.one_in(3);
    if (is_generic) line("cvta.{}.u64 %address, %address;", spaces[space]);

    const Type held = ptx::is_float(type) || ptx::bytes_of(type) == 8 ? type : one_of(std::array{b32, b64});
    std::vector<std::string> parts(count);
    for (std::string& part : parts) part = stores ? value(held) : new_register(held);
    const std::string modifiers = (is_generic ? "" : std::string(".") + spaces[space]) +
                                  (count > 1 ? fmt::format(".v{}", count) : "") +
                                  simulator::arithmetic::suffix_of(type);
    const std::string data = count > 1 ? fmt::format("{{{}}}", fmt::join(parts, ", ")) : parts[0];
    const std::string instruction = stores ? fmt::format("st{} [%address], {};", modifiers, data)
                                           : fmt::format("ld{} {}, [%address];", modifiers, data);
    line("{}", instruction);
    if (stores) return;
    for (const std::string& part : parts) record(part, held, {instruction});
  }

  void own_memory() {
    const int space = below(spaces.size());
    memory_access(space, own_[space], true);
    memory_access(space, own_[space], false);
  }

  void others_memory() {
    const std::string base = new_register(Type::b64);
    line("rem.u32 %word, {}, {};", value(Type::b32), random_block_size);
    line("mov.u64 %address, own_shared;\nmad.wide.u32 {}, %word, {}, %address;\nbar.sync 0;", base, own_bytes);
    memory_access(1, base, false);
    const std::string condition = value(Type::pred);
    const bool counts = random_.one_in(2);
    const Type type = counts ? Type::b32 : Type::pred;
    const std::string result = variable(type);
    const char* reduction = counts ? "popc.u32" : one_of({"and.pred", "or.pred"});
    recorded(result, type, "bar.red.{} {}, 1, {};", reduction, result, condition);
  }

  // Each total has one operation, so the order does not matter. The old value does, and is not used.
  void atomic() {
    const int total = below(commuting_atomics.size());
    const Type type = commuting_atomics[total].ends_with("64") ? Type::b64 : Type::b32;
    const std::string operand = value(type);
    const bool in_shared = random_.one_in(2);
    line("ld.param.b64 %address, [arrays+8];");
    const std::string place =
        fmt::format("{}+{}", in_shared ? "totals" : "%address", 8 * total + (in_shared ? 0 : totals_slot_));
    const std::string old = random_.one_in(2) ? new_register(type) + ", " : "";
    line("{}.{}.{} {}[{}], {};", old.empty() ? "red" : "atom", in_shared ? "shared" : "global",
         commuting_atomics[total], old, place, operand);
  }

  void vote_or_match(const std::string& lanes) {
    const std::array operands{variable(Type::b32), variable(Type::pred), value(Type::pred), new_register(Type::b64)};
    const auto& [word, flag, condition, key] = operands;
    const char* mask = one_of({"0", "1", "0x100000003"});
    line("and.b64 {}, {}, {};", key, value(Type::b64), mask);
    line("cvt.u32.u64 %word, {};", key);
    const std::string matched = random_.one_in(2) ? "%word" : key;
    const int width = matched == key ? 64 : 32;
    const char* vote = one_of({"all", "any", "uni"});
    switch (below(4)) {
      case 0: recorded(flag, Type::pred, "vote.sync.{}.pred {}, {}, {};", vote, flag, condition, lanes); break;
      case 1: recorded(word, Type::b32, "vote.sync.ballot.b32 {}, !{}, {};", word, condition, lanes); break;
      case 2: recorded(word, Type::b32, "match.any.sync.b{} {}, {}, {};", width, word, matched, lanes); break;
      default:
        recorded(word, Type::b32, "match.all.sync.b{} {}|{}, {}, {};", width, word, flag, matched, lanes);
        record(flag, Type::pred, {"the predicate of match.all"});
    }
  }

  // Where some lanes are absent, all read from the last that is there.
  void shuffle(const std::string& lanes) {
    const std::array operands{variable(Type::b32), variable(Type::pred), value(Type::b32), value(Type::b32)};
    const auto& [word, flag, sent, source] = operands;
    const char* mode = lanes == "-1" ? one_of({"idx", "up", "down", "bfly"}) : "idx";
    const int segment_mask = lanes == "-1" ? 32 - (1 << below(6)) : 0;
    const int limit = std::string_view(mode) == "up" ? 0 : 31;
    line("{}", lanes == "-1" ? "and.b32 %word, " + source + ", 63;" : "bfind.u32 %word, " + lanes + ";");
    recorded(word, Type::b32, "shfl.sync.{}.b32 {}|{}, {}, %word, {}, {};", mode, word, flag, sent,
             segment_mask << 8 | limit, lanes);
    record(flag, Type::pred, {"the predicate of shfl"});
  }

  void call() {
    const std::array operands{variable(Type::b32), value(Type::b32)};
    line("{{\n.param .align 8 .b8 passed[16];\n.param .b32 argument;\n.param .b32 result;");
    for (const int at : {0, 8}) line("ld.param.b64 %low, [arrays+{0}];\nst.param.b64 [passed+{0}], %low;", at);
    line("st.param.b32 [argument], {};\ncall (result), callee, (passed, argument);", operands[1]);
    line("ld.param.b32 {}, [result];\n}}", operands[0]);
    record(operands[0], Type::b32, {"the result of a call"});
  }

  // The whole warp takes part, or those of its lanes that take a branch.
  void warp_exchange() {
    const std::string end = new_label();
    const std::string lanes = random_.one_in(2) ? "-1" : new_register(Type::b32);
    if (lanes != "-1") line("vote.sync.ballot.b32 {1}, {0}, -1;\n@!{0} bra {2};", value(Type::pred), lanes, end);
    vote_or_match(lanes);
    shuffle(lanes);
    line("{}:", end);
  }

  // NOLINTBEGIN(misc-no-recursion): statements nest, to a depth of 3
  void branch(int depth) {
    const std::array names{value(Type::pred), new_label(), new_label()};
    const auto& [condition, otherwise, end] = names;
    line("@!{} bra {};", condition, otherwise);
    statements(1 + below(4), depth + 1);
    line("bra {};\n{}:", end, otherwise);
    statements(below(3), depth + 1);
    line("{}:", end);
  }

  // Each thread makes up to three turns, and may leave early.
  void loop(int depth) {
    const std::array names{fresh(Type::b32), new_register(Type::pred), new_label(), new_label()};
    const auto& [turns, is_done, top, end] = names;
    line("and.b32 {0}, {0}, 3;\n{2}:\nsetp.eq.u32 {1}, {0}, 0;\n@{1} bra {3};", turns, is_done, top, end);
    ++open_loops_;
    statements(1 + below(4), depth + 1);
    --open_loops_;
    if (random_.one_in(2)) line("@{} bra {};", value(Type::pred), end);
    line("sub.u32 {0}, {0}, 1;\nbra {1};\n{2}:", turns, top, end);
  }

  void statements(int count, int depth) {
    for (int i = 0; i < count; ++i) {
      switch (below(24)) {
        case 0:
        case 1: depth < 3 ? branch(depth) : random_form(); break;
        case 2: depth < 3 ? loop(depth) : random_form(); break;
        case 3: depth == 0 ? others_memory() : random_form(); break;
        case 4:
        case 5: depth == 0 ? warp_exchange() : random_form(); break;
        case 6:
        case 7: own_memory(); break;
        case 8: open_loops_ == 0 ? atomic() : random_form(); break;
        case 9: call(); break;
        case 10: sums_of_products(); break;
        default: random_form();
      }
    }
  }
  // NOLINTEND(misc-no-recursion)

  RandomSequence& random_;
  std::map<Type, std::vector<std::string>> variables_;
  std::array<std::string, spaces.size()> own_;
  int totals_slot_ = 0;
  int labels_ = 0;
  int open_loops_ = 0;
};

}  // namespace

TestKernel random_kernel(std::uint64_t seed) {
  TestKernel kernel{.name = fmt::format("seed-{}", seed), .blocks = 2, .block_size = random_block_size};
  RandomSequence random{RandomStream(seed)};
  Generator callee(kernel, random);
  callee.write_callee();
  Generator entry(kernel, random);
  entry.write_kernel();
  entry.finish(fmt::format(
      ".global .align 16 .b8 own_global[{}];\n.shared .align 16 .b8 own_shared[{}];\n"
      ".shared .align 8 .b8 totals[{}];\n{}",
      own_bytes * kernel.threads(), own_bytes * random_block_size, 8 * random_block_size,
      callee.function(".func (.param .b32 result) callee(.param .align 8 .b8 arrays[16], .param .b32 argument)")));
  return kernel;
}

}  // namespace warpscope::test::kernels
