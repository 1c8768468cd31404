#include "simulator/arithmetic/computation.hpp"

#include <gmock/gmock.h>

#include <cfenv>
#include <cstring>

#include "core/random.hpp"
#include "simulator/arithmetic/kernel_writer.hpp"

namespace warpscope::test::computations {
namespace {

using namespace simulator;

ptx::Function function_of(const std::string& body) {
  return ptx::read_module(R"(.version 9.0 .target sm_75 .address_size 64
    .entry k() { .reg .b32 a, b, c, d, e, m, n, x, y; .reg .b64 wide; .reg .pred p, q; )" +
                          body + "}")
      .functions.at(0);
}

ptx::Instruction instruction_of(const std::string& text) { return function_of(text).instructions.at(0); }

TEST(Computation, RefusesWhatItDoesNotKnow) {
  for (const char* text : {"add.s32 a, b;",
                           "add.s32 a, b, c, d;",
                           "add.s32;",
                           "add a, b, c;",
                           "add.s32.s32 a, b, c;",
                           "add.relu.s32 a, b, c;",
                           "add.rn.s32 a, b, c;",
                           "add.rn.rz.f32 a, b, c;",
                           "add.ftz.ftz.f32 a, b, c;",
                           "add.bf16x2 a, b, c;",
                           "max.NaN.f32 a, b, c;",
                           "mul.s32 a, b, c;",
                           "div.f32 a, b, c;",
                           "cvt.f32.s32 a, b;",
                           "cvt.rn.s32.f32 a, b;",
                           "add.s32 1, b, c;",
                           "add.s32 %tid.x, b, c;",
                           "add.s32 a, [b], c;",
                           "add.s32 [a], b, c;",
                           "add.s32 a, !b, c;",
                           "add.s32 a, _, c;",
                           "add.s32 a, {b, c};",
                           "add.s32 a|b, c, d;",
                           "add.f32 a, b, 1;",
                           "L: add.s32 a, b, L;",
                           "mov.b64 wide, a, b;",
                           "mov.b64 a|b, wide;",
                           "mov.b64 {a, b}, {c, d};",
                           "mov.b64 wide, {a, b, c};",
                           "setp.lt.s32 {p, q}, a, b;",
                           "setp.lt.b32 p, a, b;",
                           "setp.lt.and.s32 p, a, b;",
                           "lop3.b32 a, b, c, d, e;",
                           "ld.global.u32 a, [wide];"}) {
    EXPECT_FALSE(computation_for(instruction_of(text))) << text;
  }
}

TEST(Computation, TakesModifiersInAnyOrderAndOperandsOfEveryKind) {
  for (const char* text :
       {"add.sat.ftz.rn.f32 a, b, 1.5;", "mov.u32 a, %tid.x;", "mov.b32 a, 0f3f800000;", "mov.b64 {_, a}, wide;",
        "setp.and.lt.s32 _|q, a, -1, !p;", "mov.pred p, 0;", "mov.u64 wide, k;"}) {
    EXPECT_TRUE(computation_for(instruction_of(text))) << text;
  }
}

TEST(Computation, TellsWhichInputsSteerAndWhereTheCarryIs) {
  const Computation shift = computation_for(instruction_of("shf.l.wrap.b32 a, b, c, d;")).value_or(Computation{});
  EXPECT_EQ(shift.dependence, Dependence::moves_bits);
  const auto steers = [](bool value) { return ::testing::Field(&Use::steers, value); };
  EXPECT_THAT(shift.inputs, ::testing::ElementsAre(steers(false), steers(false), steers(true)));

  const Computation sum = computation_for(instruction_of("addc.cc.u32 a, b, c;")).value_or(Computation{});
  EXPECT_EQ(sum.inputs.at(2).operand.name, carry_register);
  EXPECT_EQ(sum.outputs.at(1).operand.name, carry_register);
}

TEST(Computation, RefusesUnknownAtomics) {
  EXPECT_NE(combination_for(instruction_of("atom.acq_rel.gpu.global.add.u32 a, [wide], b;"), false), nullptr);
  for (const char* text : {"atom.u32 a, [wide], b;", "atom.add.min.u32 a, [wide], b;", "atom.inc.u64 a, [wide], b;",
                           "atom.add.f16 a, [wide], b;", "red.exch.b32 [wide], b;", "atom.add.v2.f32 a, [wide], b;",
                           "st.add.u32 [wide], b;"}) {
    EXPECT_EQ(combination_for(instruction_of(text), false), nullptr) << text;
  }
}

TEST(Computation, MayWriteOverItsInputsAndLeavesTheRoundingAlone) {
  RandomSequence random{RandomStream(1)};
  for (const arithmetic::Form& form : arithmetic::Forms::all().list()) {
    std::array<Row, most_input_rows> inputs{};
    for (Row& row : inputs) std::ranges::generate(row.lanes, [&] { return static_cast<std::uint32_t>(random.bits()); });
    auto apart = inputs;
    Rows rows{};
    for (int i = 0; i < most_input_rows; ++i) rows.in[i] = &inputs[i];
    for (auto* outputs : {&apart, &inputs}) {
      for (int i = 0; i < most_output_rows; ++i) rows.out[i] = &(*outputs)[i];
      form.compute(rows, all_lanes, form.traits.options.bits);
    }
    ASSERT_EQ(std::memcmp(apart.data(), inputs.data(), sizeof inputs), 0) << form.mnemonic;
    ASSERT_EQ(std::fegetround(), FE_TONEAREST) << form.mnemonic;
  }
}

// The mnemonics of the sums after contract().
std::string sums_in(const std::string& body) {
  ptx::Function function = function_of("mul.f32 m, a, b; " + body);
  contract(function);
  std::string sums;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.opcode == "add" || instruction.opcode == "sub") sums += "apart ";
    if (instruction.opcode != "fma") continue;
    EXPECT_TRUE(computation_for(instruction));
    sums += instruction.operands[1].index == function.instructions[0].operands[1].index ? "ab " : "other ";
  }
  return sums;
}

// Each is what ptxas 13.0 makes for compute capability 9.0.
TEST(Contraction, FollowsTheAssembler) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"sub.f32 x, c, m; add.sat.f32 y, m, d;", "ab ab "},
      {"neg.f32 n, m; mov.b32 y, n; add.f32 x, y, c;", "ab "},
      {"bar.sync 0; unused: add.f32 x, m, c;", "ab "},
      {"add.f32 x, m, c; @p bra L; L: mul.f32 m, c, d; st.f32 [wide], m;", "ab "},
      {"add.f32 x, m, c; st.f32 [wide], m;", "apart "},
      {"add.f32 x, m, c; add.rn.f32 y, m, d;", "apart apart "},
      {"add.f32 x, m, m;", "apart "},
      {"add.ftz.f32 x, m, c;", "apart "},
      {"abs.f32 n, m; add.f32 x, n, c;", "apart "},
      {"@p ret; add.f32 x, m, c;", "apart "},
      {"L: add.f32 c, m, c; @p bra L;", "apart "},
      {"add.f32 x, m, c; @p bra L; add.f32 y, m, d; L: ret;", "apart apart "},
      {"div.rn.f32 y, d, e; add.f32 x, m, y;", "apart "},
      {"mul.f32 n, c, d; add.f32 x, m, n;", "ab "},
      {"mul.f32 n, c, d; add.f32 x, n, m;", "other "},
      {"mul.f32 n, c, d; add.f32 x, m, e; add.f32 y, m, n;", "apart other "},
      {"mul.f32 n, c, d; add.f32 x, m, n; add.f32 x, m, e; add.f32 x, n, e;", "ab ab apart "},
  };
  for (const auto& [body, sums] : cases) EXPECT_EQ(sums_in(body), sums) << body;
}

TEST(Contraction, LeavesMalformedInstructionsAlone) {
  EXPECT_EQ(sums_in("add.f32 x, m; add x, m, c; add.f32; mul.f32 n; neg.f32 y; mov m; div; div.u64 x;"),
            "apart apart apart ");
}

}  // namespace
}  // namespace warpscope::test::computations
