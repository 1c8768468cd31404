#include "ptx/module.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <bit>

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

using ptx::Operand;
using ptx::Type;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using Kind = Operand::Kind;

// The text starts on line 2.
ptx::Module module_of(const std::string& text) { return ptx::read_module(".version 9.0 .target sm_75\n" + text); }

std::string kernel_with(const std::string& body) {
  return ".entry k() { .reg .b32 %r<10>; .reg .pred %p<2>; " + body + " }";
}

ptx::Function kernel_of(const std::string& body) { return module_of(kernel_with(body)).functions.at(0); }

ptx::Module sample(const std::string& name) {
  return ptx::read_module(read_file(source_folder() / "tests/ptx/samples" / name));
}

template <class Named>
const Named& named(const std::vector<Named>& all, const char* name) {
  return all.at(std::ranges::find(all, name, [](const Named& one) { return ptx::readable_name(one.name); }) -
                all.begin());
}

const ptx::Instruction& first_of(const ptx::Function& function, const char* opcode) {
  const auto& all = function.instructions;
  return all.at(std::ranges::find(all, opcode, &ptx::Instruction::opcode) - all.begin());
}

TEST(Ptx, AnInstructionIsSplitIntoItsParts) {
  const ptx::Instruction load = kernel_of("\n@!%p1 ld.global.L2::128B.v2.u32 {%r7, _}, [%r3+-8];").instructions.at(0);
  EXPECT_EQ(load.opcode, "ld");
  EXPECT_THAT(load.modifiers, ElementsAre("global", "L2::128B", "v2"));
  EXPECT_THAT(load.types, ElementsAre(Type::u32));
  EXPECT_EQ(load.mnemonic(), "ld.global.L2::128B.v2.u32");
  EXPECT_EQ(load.ptx_line, 3);
  EXPECT_EQ(load.location, ptx::none);
  EXPECT_THAT(load.guard, ::testing::Optional(FieldsAre(Kind::reg, false, true, 0, 0, "", IsEmpty())));
  ASSERT_EQ(load.operands.size(), 2);
  ASSERT_EQ(load.operands[0].parts.size(), 2);
  EXPECT_EQ(load.operands[0].parts[0].index, 1);
  EXPECT_EQ(load.operands[0].parts[1].kind, Kind::sink);
  EXPECT_THAT(load.operands[1], FieldsAre(Kind::reg, true, false, 2, -8, "", IsEmpty()));
}

TEST(Ptx, ConstantsAreReadInEveryForm) {
  const auto bits = [](double real) { return std::bit_cast<std::int64_t>(real); };
  const std::vector<std::tuple<std::string, Kind, std::int64_t>> cases{
      {"0", Kind::integer, 0},
      {"-12", Kind::integer, -12},
      {"017", Kind::integer, 15},
      {"0b101", Kind::integer, 5},
      {"0X1F79U", Kind::integer, 0x1F79},
      {"0x1e-3", Kind::integer, 27},
      {"18446744073709551615", Kind::integer, -1},
      {"-9223372036854775808/-1", Kind::integer, std::numeric_limits<std::int64_t>::min()},
      {"WARP_SZ", Kind::integer, 32},
      {"10-2-3*2 | (1<<4) & ~0", Kind::integer, 18},
      {"0f3F800000", Kind::f32, 0x3F800000},
      {"-0F3F800000", Kind::f32, 0xBF800000},
      {"0dC004000000000000", Kind::f64, bits(-2.5)},
      {"0.5", Kind::f64, bits(0.5)},
      {"-1.5e-3", Kind::f64, bits(-1.5e-3)}};
  for (const auto& [text, kind, value] : cases) {
    const Operand constant = kernel_of("mov.b32 %r0, " + text + ";").instructions.at(0).operands.at(1);
    EXPECT_EQ(constant.kind, kind) << text;
    EXPECT_EQ(constant.value, value) << text;
  }
}

TEST(Ptx, OnlyRegistersThatAreUsedExist) {
  EXPECT_THAT(kernel_of(".reg .f64 %fd<1000000000>; mov.f64 %fd999999999, %fd999999999;").registers,
              ElementsAre(Type::f64));
}

TEST(Ptx, AScopeHidesRegistersAndLabelsOutsideIt) {
  const ptx::Function kernel = kernel_of(R"(
    again: mov.b32 %r1, 0;
    { .reg .b16 %r1; bra again; again: mov.b16 %r1, 0; bra end; }
    mov.b32 %r1, 0; bra again; end:)");
  const auto first_operand = [&](int instruction) { return kernel.instructions.at(instruction).operands.at(0).index; };
  EXPECT_THAT(kernel.registers, ElementsAre(Type::b32, Type::b16));
  EXPECT_THAT((std::array{first_operand(0), first_operand(2), first_operand(4)}), ElementsAre(0, 1, 0));
  EXPECT_EQ(kernel.labels.at(first_operand(1)).instruction, 2);
  EXPECT_EQ(kernel.labels.at(first_operand(3)).instruction, 6);
  EXPECT_EQ(kernel.labels.at(first_operand(5)).instruction, 0);
}

TEST(Ptx, AKernelKeepsItsParametersAndBounds) {
  const ptx::Module module = sample("sum.ptx");
  const ptx::Function& sum = named(module.functions, "sum");
  EXPECT_EQ(module.target, 75);
  EXPECT_TRUE(sum.is_kernel);
  EXPECT_EQ(sum.max_threads, 64);
  EXPECT_EQ(sum.variables.at(sum.parameters.at(0).index).alignment, 8) << "not that of what it points to";
  EXPECT_EQ(named(module.variables, "part").space, ptx::Space::shared);
  EXPECT_EQ(named(module.variables, "spare").bytes, 0);
  EXPECT_TRUE(named(module.variables, "spare").is_extern);
  EXPECT_EQ(first_of(sum, "mov").operands.at(1).name, "%tid.x");
  EXPECT_EQ(first_of(sum, "shfl").operands.at(0).kind, Kind::pair);
  EXPECT_THAT(module.files, ElementsAre("sum.cu", "café/shuffle.cuh"));
  EXPECT_EQ(sample("variables.ptx").functions.at(0).required_threads, (std::array{32, 1, 1}));
}

TEST(Ptx, ACallAlwaysHasThreeOperands) {
  const ptx::Module module = sample("calls.ptx");
  ASSERT_EQ(module.functions.size(), 3) << "a declaration and its definition are one function";
  EXPECT_FALSE(named(module.functions, "vprintf").is_defined);
  const auto direct = first_of(named(module.functions, "factorial"), "call").operands;
  EXPECT_THAT(direct.at(1), FieldsAre(Kind::function, false, false, 1, 0, "", IsEmpty()));
  ASSERT_FALSE(direct.at(2).parts.empty());
  EXPECT_EQ(direct.at(2).parts[0].kind, Kind::frame_variable);
  const auto indirect = first_of(named(module.functions, "print"), "call").operands;
  ASSERT_EQ(indirect.size(), 3);
  EXPECT_EQ(indirect[1].kind, Kind::reg);

  const ptx::Module later = module_of(kernel_with("call other;") + ".func f() {} .func other(); .alias other, f;");
  const auto bare = later.functions.at(0).instructions.at(0).operands;
  EXPECT_TRUE(bare.at(0).parts.empty());
  EXPECT_EQ(later.functions.at(bare.at(1).index).name, "f");
  EXPECT_TRUE(bare.at(2).parts.empty());
}

TEST(Ptx, ATableOfBranchesListsItsLabels) {
  const ptx::Function print = named(sample("calls.ptx").functions, "print");
  const std::vector<int> table = print.labels.at(first_of(print, "brx").operands.at(1).index).table;
  ASSERT_EQ(table.size(), 2);
  EXPECT_EQ(print.instructions.at(print.labels.at(table[0]).instruction).opcode, "ld");
  EXPECT_EQ(print.instructions.at(print.labels.at(table[1]).instruction).opcode, "exit");
}

TEST(Ptx, InitialValuesBecomeBytesAndRelocations) {
  const ptx::Module module = sample("variables.ptx");
  EXPECT_EQ(named(module.variables, "table").bytes, 24);
  EXPECT_THAT(named(module.variables, "table").initial, ElementsAre(1, 0, 0, 0, 254, 255, 255, 255, 8, 0, 0, 0));

  const ptx::Variable& weights = named(module.variables, "weights");
  const auto floats = std::bit_cast<std::array<std::uint8_t, 12>>(std::array{1.5F, -0.2F, 3.0F});
  EXPECT_EQ(weights.bytes, 12);
  EXPECT_THAT(weights.initial, ::testing::ElementsAreArray(floats));

  const auto variable = [](int index, int offset) {
    return FieldsAre(Kind::module_variable, false, false, index, offset, "", IsEmpty());
  };
  EXPECT_THAT(named(module.variables, "second").relocations, ElementsAre(FieldsAre(0, variable(0, 4), true)));
  EXPECT_THAT(named(module.variables, "packed").relocations, ElementsAre(FieldsAre(1, variable(2, 0), false)));
  EXPECT_THAT(module_of(".global .b8 rows[][2] = {{1}, {2}};").variables.at(0).initial, ElementsAre(1, 0, 2));
}

TEST(Ptx, InstructionsThatAreNotSimulatedAreStillRead) {
  EXPECT_EQ(first_of(sample("variables.ptx").functions.at(0), "tex").operands.at(1).kind, Kind::other);
  EXPECT_THAT(kernel_of("cvt.rna.tf32.f32 %r0, %r1;").instructions.at(0).modifiers, ElementsAre("rna", "tf32"));
  EXPECT_EQ(kernel_of("vadd.u32.u32.u32 %r0, %r1.b0, %r2.h1;").instructions.at(0).operands.at(1).kind, Kind::other);
}

TEST(Ptx, InlinedCodeLeadsBackToTheMostRecentCall) {
  const std::string inner =
      ".loc 7 5 1, function_name f, inlined_at 3 {} 1  .loc 7 2 1, function_name g+4, inlined_at 7 5 1";
  const auto call_on = [&](int line) { return fmt::format(fmt::runtime(inner), line) + " ret;"; };
  const ptx::Module module =
      module_of(kernel_with(call_on(10) + call_on(11) + call_on(10)) + R"(.file 3 "a\\b.cu" .file 7 "c.h")");
  const auto& instructions = module.functions.at(0).instructions;
  const auto chain_of = [&](int instruction) {
    std::string chain;
    for (int at = instructions.at(instruction).location; at != ptx::none; at = module.locations.at(at).inlined_at)
      chain += fmt::format("{}:{} ", module.files.at(module.locations.at(at).file), module.locations.at(at).line);
    return chain;
  };
  EXPECT_EQ(chain_of(0), R"(c.h:2 c.h:5 a\b.cu:10 )");
  EXPECT_EQ(chain_of(1), R"(c.h:2 c.h:5 a\b.cu:11 )");
  EXPECT_EQ(instructions.at(2).location, instructions.at(0).location);
}

TEST(Ptx, MalformedTextIsRefusedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"int main() {}", "expected a function, a variable or a directive, but found 'int'"},
      {".entry k() { ret;", "expected an instruction, but found the end of the text"},
      {"/* never", "a comment has no end"},
      {".file 1 \"never", "a string has no end"},
      {"\xff", "the byte 0xff"},
      {".func f() {} .func f() {}", "'f' is defined twice"},
      {".func f(); .global .b8 f;", "'f' is declared twice"},
      {".global .align 3 .b8 a;", "an alignment must be a power of two"},
      {".global a;", "expected a type"},
      {".global .b8 a[1] = {1, 2};", "'a' has more initial values than elements"},
      {".global .u64 a = b;", "'b' is not declared"},
      {".global .u32 a = a;", "an address needs an element of 8 bytes"},
      {".global .u8 a[8] = {0xFF(a), 1};", "the eight bytes of an address"},
      {".shared .b8 a = 1;", "only global and constant variables"},
      {kernel_with("mov.b32 %r10, 0;"), "'%r10' is not declared"},
      {kernel_with("{ inner: } bra inner;"), "'inner' is not declared"},
      {kernel_with("a: a:"), "'a' is declared twice"},
      {kernel_with("a: .branchtargets k;"), "'k' is not a label"},
      {kernel_with("@%r0 ret;"), "'%r0' is not declared as a predicate"},
      {kernel_with("mov.b32 %r0 %r1;"), "expected ';', but found '%r1'"},
      {kernel_with("mov.b32 %r0, 0f123;"), "'0f123' is not a number"},
      {kernel_with("mov.b32 %r0, 18446744073709551616;"), "'18446744073709551616' is not a number"},
      {kernel_with("mov.b32 %r0, 1/0;"), "a constant is divided by zero"},
      {kernel_with(".loc 2 1 1"), "no .file directive has the number 2"}};
  for (const auto& [text, problem] : cases)
    EXPECT_THAT([&] { module_of("\r\n" + text); }, refuses_with("PTX line 3: " + problem));
  EXPECT_THAT([] { ptx::read_module(""); }, refuses_with("PTX line 1: expected '.version'"));
}

TEST(Ptx, AShortTextCannotTakeMuchMemoryOrStack) {
  EXPECT_THAT([] { module_of(".global .b64 a[1000000][1000000];"); }, refuses_with("limit of 64 GiB"));
  EXPECT_THAT([] { module_of(".global .b8 a[2][1000000000] = {{1}, {1}};"); }, refuses_with("limit of 256 MiB"));
  EXPECT_THAT(module_of(".global .b8 a[60000000000] = {1};").variables.at(0).initial, ElementsAre(1));
  for (const char bracket : {'{', '[', '(', '-'}) {
    EXPECT_THAT([&] { kernel_of("mov.b32 %r0, " + std::string(1'000'000, bracket)); }, refuses_with("64 deep"));
  }
  EXPECT_THAT([] { kernel_of(std::string(1'000'000, '{')); }, refuses_with("64 deep"));
}

// With NVRTC's closing zero.
std::string ptx_from_nvrtc(const std::string& source, const char* option) {
  const std::array options{"-arch=compute_75", "-I" WARPSCOPE_ENVIRONMENT "/targets/x86_64-linux/include", option};
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "features.cu", 0, nullptr, nullptr);
  EXPECT_EQ(nvrtcCompileProgram(program, options.size(), options.data()), NVRTC_SUCCESS);
  std::size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::string text(size, '\0');
  nvrtcGetPTX(program, text.data());
  nvrtcDestroyProgram(&program);
  return text;
}

TEST(Ptx, ReadsWhatTheCompilerMakesWithAndWithoutDebugInformation) {
  const std::string source = read_file(source_folder() / "tests/ptx/programs/features.cu");
  for (const std::string option : {"-std=c++20", "-lineinfo", "-G"}) {
    SCOPED_TRACE(option);
    const ptx::Module module = ptx::read_module(ptx_from_nvrtc(source, option.c_str()));
    EXPECT_EQ(named(module.functions, "everything<32>").max_threads, 128);
    EXPECT_EQ(named(module.variables, "tile").bytes, 128);
    EXPECT_EQ(named(module.variables, "packed").relocations.at(0).target.value, 8);
    EXPECT_EQ(module.files.empty(), option == "-std=c++20");
  }
}

TEST(Ptx, NamesAreGivenAsTheSourceSpellsThem) {
  const std::string huge_argument = "2000" + std::string(2000, 'a');
  const std::vector<std::pair<std::string, std::string>> cases{
      {"_Z3addPfS_i", "add"},
      {"_Z6reduceILi2EEvPKfPf", "reduce<2>"},
      {"_Z4fillIjLc1EEPT_PFviE", "fill<unsigned int, (char)1>"},
      {"_ZNK5Shape5sidesEv", "Shape::sides"},
      {"_ZN4LessclEii", "Less::operator()"},
      {"_Zlt1AS_", "operator<"},
      {"_ZN12_GLOBAL__N_14stepEv", "step"},
      {"_ZN18_INTERNAL_3cc_a_cu6__haddEv", "__hadd"},
      {"_ZN3cub17CUB_300001_SM_7505EmptyIvEEvv", "cub::Empty<void>"},
      {"_ZZ6reduceILi2EEvPKfPfE4tile", "tile"},
      {"_ZN4grid5widthE", "grid::width"},
      {"_ZN3cub4sortI" + huge_argument + "EEvv", "cub::sort<...>"},
      {"f", "f"},
      {"_Z", "_Z"},
      {"$str$1", "$str$1"}};
  for (const auto& [mangled, readable] : cases) EXPECT_EQ(ptx::readable_name(mangled), readable);
}

}  // namespace
}  // namespace warpscope::test
