// Compares the simulator with a card: directly where there is one, and else with digests of a card's answers.

#include <cstdlib>
#include <map>

#include "core/files/output_file.hpp"
#include "core/random.hpp"
#include "gpu/buffer.hpp"
#include "gpu/kernel_cache.hpp"
#include "simulator/arithmetic/awkward_values.hpp"
#include "simulator/arithmetic/kernel_writer.hpp"
#include "simulator/arithmetic/stated_errors.hpp"
#include "simulator/execution/device.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test::kernels {
namespace {

using Output = std::vector<std::uint64_t>;

// The kernels of these seeds have run on a card without a fault. The assembler's mistakes can crash a right kernel, so
// try new seeds, or a changed generator, on a card that nobody else is using.
constexpr std::array tried_seeds{
    1,   11,  12,  13,  14,  15,  16,  17,  18,  23,  24,  100, 103, 104, 105, 106, 108, 109, 111, 113, 114, 115, 116,
    117, 118, 119, 120, 121, 122, 124, 125, 126, 128, 129, 131, 132, 133, 136, 138, 140, 141, 146, 147, 149, 151, 152,
    153, 155, 156, 157, 158, 159, 160, 161, 162, 164, 167, 168, 170, 171, 172, 174, 175, 176, 178, 179, 182, 187, 188,
    191, 192, 194, 195, 196, 197, 198, 199, 201, 202, 204, 205, 206, 207, 210, 211, 212, 213, 214, 215, 216, 217, 218,
    220, 221, 222, 225, 227, 228, 229, 230, 231, 232, 237, 238, 239, 242, 244, 246, 248, 249, 250, 251};

Output simulate(const TestKernel& kernel) {
  Output output(kernel.slots.size() * kernel.threads());
  const std::span input_bytes = std::as_bytes(std::span(awkward_values()));
  const std::span output_bytes = std::as_writable_bytes(std::span(output));

  simulator::Device device;
  const int module = device.load(ptx::read_module(kernel.ptx));
  const std::array arrays{device.allocate(std::ssize(input_bytes)), device.allocate(std::ssize(output_bytes))};
  device.begin({});
  device.write(arrays[0], input_bytes);
  device.write(arrays[1], output_bytes);
  device.end();

  const std::span arguments = std::as_bytes(std::span(arrays));
  const simulator::LaunchResult result = device.launch(device.kernel(module, "test").value_or(simulator::KernelId{}),
                                                       {.work = {.after = {1}},
                                                        .grid = {static_cast<unsigned>(kernel.blocks)},
                                                        .block = {static_cast<unsigned>(kernel.block_size)},
                                                        .arguments = {arguments.begin(), arguments.end()}});
  if (result.refusal) ADD_FAILURE() << kernel.name << " uses " << result.refusal->what;
  for (const simulator::Finding& finding : result.findings) ADD_FAILURE() << kernel.name << ": " << finding.text;

  device.begin({.after = {2}});
  device.read(arrays[1], output_bytes);
  device.end();
  return output;
}

Output run_on_card(const TestKernel& kernel) {
  Output output(kernel.slots.size() * kernel.threads());
  const gpu::Stream stream;
  const gpu::Buffer in(8 * std::ssize(awkward_values()));
  const gpu::Buffer out(8 * std::ssize(output));
  gpu::copy(in.data(), awkward_values().data(), in.bytes(), stream);
  gpu::fill(out.data(), 0, out.bytes(), stream);
  std::array arrays{in.data(), out.data()};
  const gpu::Kernel loaded({.code = kernel.ptx, .symbol = "test"});
  loaded.launch(kernel.blocks, kernel.block_size, static_cast<void*>(arrays.data()), stream);
  gpu::copy(output.data(), out.data(), out.bytes(), stream);
  stream.synchronize();
  return output;
}

std::uint64_t operand_of(const Slot& slot, int column, int thread) {
  return awkward_values()[column_start(register_type(*slot.form, slot.form->inputs[column]), column) + thread];
}

// Reports the first result for which `agree(slot, thread, the card's, the simulator's)` fails.
template <class Agree>
void expect_agreement(const TestKernel& kernel, const Output& card, const Output& simulated, Agree agree) {
  for (std::size_t i = 0; i < card.size(); ++i) {
    const Slot& slot = kernel.slots[i / kernel.threads()];
    const int thread = static_cast<int>(i % kernel.threads());
    if (card[i] == simulated[i] || agree(slot, thread, card[i], simulated[i])) continue;
    std::string operands;
    for (int column = 0; slot.form != nullptr && column < std::ssize(slot.form->inputs); ++column) {
      operands += fmt::format(" {:#x}", operand_of(slot, column, thread));
    }
    FAIL() << fmt::format("{}, thread {}: {}{}\nThe card gives {:#x}, and the simulator {:#x}.", kernel.name, thread,
                          slot.instruction, operands, card[i], simulated[i]);
  }
}

template <class Words>
std::string digest_of(const Words& words) {
  std::uint64_t digest = 0;
  for (const auto word : words) digest = scramble(digest ^ word);
  return fmt::format("{:016x}", digest);
}

// A file of answers has the card's name, and then for each kernel its name and the digests of its text and its output.
bool is_in(const std::string& file, const std::string& text) {
  return read_file(source_folder() / "tests/simulator/arithmetic/card_answers" / file).find(text) != std::string::npos;
}

std::string entry_of(const TestKernel& kernel) { return fmt::format("\n{} {} ", kernel.name, digest_of(kernel.ptx)); }

constexpr const char* has_changed =
    " has changed. Run CardGpu.* with WARPSCOPE_CARD_ANSWERS set to a folder for new answers.";

void expect_stored_answers(const std::vector<TestKernel>& kernels, const std::string& file) {
  for (const TestKernel& kernel : kernels) {
    ASSERT_TRUE(is_in(file, entry_of(kernel))) << kernel.name << has_changed;
    EXPECT_TRUE(is_in(file, entry_of(kernel) + digest_of(simulate(kernel))))
        << kernel.name << " differs from what the card gave. CardGpu.* names the instruction.";
  }
}

std::vector<TestKernel> tried_kernels() {
  std::vector<TestKernel> kernels(tried_seeds.size());
  std::ranges::transform(tried_seeds, kernels.begin(), random_kernel);
  return kernels;
}

TEST(CardAnswers, EveryExactFormGivesThemOnAwkwardOperands) { expect_stored_answers(exact_sweep(), "sweep.txt"); }
TEST(CardAnswers, RandomKernelsGiveThem) { expect_stored_answers(tried_kernels(), "random.txt"); }

TEST(CardAnswers, ApproximateFormsAreWithinTheStatedErrorOfThem) {
  // What an H100 gave in the threads whose first operands are 2.5 and the largest subnormal.
  // clang-format off
  const std::map<int, Output> answers{
      {1124, {0xbf4d17bc, 0xbf4d17bc, 0x3fd55556, 0x3fd55556, 0x3fd55556, 0x3fd55556, 0x45a8, 0x3adf45a8,
              0x40b504f3, 0x40b504f3, 0x3fa934f1, 0x3fa934f1, 0x3ecccccd, 0x3ecccccd, 0x3fd9999900000000,
              0x3f21e89b, 0x3fe43d136248490f, 0x3f21e89b, 0x3fe43d1300000000, 0x3f193579, 0x3f193579, 0x3fca62c2,
              0x3fca62c2, 0x3be4, 0xb2e43be4, 0x3f7c92d1}},
      {1104, {0x3f800000, 0x3f800000, 0x555555, 0x0, 0x555555, 0x0, 0x3c00, 0x3bff3c00, 0x3f800000, 0x3f800000,
              0xc2fc0000, 0xff800000, 0x7e800001, 0x7f800000, 0x7ff0000000000000, 0x5f000000, 0x5fe0000000000001,
              0x7f800000, 0x7ff0000000000000, 0x0, 0x0, 0x1fffffff, 0x0, 0x3ff, 0x840103ff, 0x7fffff}},
  };
  // clang-format on
  const TestKernel kernel = approximate_sweep();
  const Output simulated = simulate(kernel);
  for (const auto& [thread, card] : answers) {
    ASSERT_EQ(card.size(), kernel.slots.size());
    for (std::size_t i = 0; i < card.size(); ++i) {
      const Slot& slot = kernel.slots[i];
      EXPECT_TRUE(is_within_stated_error(*slot.form, operand_of(slot, 0, thread), card[i],
                                         simulated[i * kernel.threads() + thread]))
          << slot.instruction;
    }
  }
}

class CardGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!probe.device) skip_or_fail("gpu", probe.problem);
  }

  // A kernel with a finding does not reach the card, nor does a changed one unless new answers are asked for.
  void expect_same_bits(const std::vector<TestKernel>& kernels, const std::string& file) {
    const char* folder = std::getenv("WARPSCOPE_CARD_ANSWERS");
    std::string answers = probe.device.value_or(gpu::Device{}).name;
    for (const TestKernel& kernel : kernels) {
      ASSERT_TRUE(folder != nullptr || is_in(file, entry_of(kernel))) << kernel.name << has_changed;
      const Output simulated = simulate(kernel);
      if (HasNonfatalFailure()) return;
      const Output card = run_on_card(kernel);
      expect_agreement(kernel, card, simulated, [](auto&&...) { return false; });
      answers += entry_of(kernel) + digest_of(card);
    }
    if (folder == nullptr) return;
    OutputFile written(std::filesystem::path(folder) / file);
    written.write(answers + "\n");
    written.commit();
  }

  gpu::Probe probe = gpu::probe();
};

TEST_F(CardGpu, AgreesOnEveryExactForm) { expect_same_bits(exact_sweep(), "sweep.txt"); }
TEST_F(CardGpu, AgreesOnRandomKernels) { expect_same_bits(tried_kernels(), "random.txt"); }

TEST_F(CardGpu, IsWithinTheStatedErrorOnApproximateForms) {
  const TestKernel kernel = approximate_sweep();
  expect_agreement(kernel, run_on_card(kernel), simulate(kernel),
                   [](const Slot& slot, int thread, auto card, auto simulated) {
                     return is_within_stated_error(*slot.form, operand_of(slot, 0, thread), card, simulated);
                   });
}

}  // namespace
}  // namespace warpscope::test::kernels
