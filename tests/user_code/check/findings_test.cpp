// Tests trials and their diagnosis, with host functions in place of kernels.

#include <cmath>

#include "support/user_kernels.hpp"
#include "user_code/check/checker.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// The arguments of life_step.
struct LifeCall {
  user_code::Words words;
  std::uint8_t* in = user_code::from_word<std::uint8_t*>(words[0]);
  std::uint8_t* out = user_code::from_word<std::uint8_t*>(words[1]);
  std::int64_t width = user_code::from_word<int>(words[2]);
  std::int64_t height = user_code::from_word<int>(words[3]);
  std::int64_t pitch = user_code::from_word<std::int64_t>(words[4]);

  void step() const { contract_called("life").solve(words); }
  [[nodiscard]] std::uint8_t& at(std::int64_t x, std::int64_t y) const { return out[y * pitch + x]; }
};

class Diagnosing : public ::testing::Test {
 protected:
  // Returns the codes of the findings. The large cases are skipped, since here they would only add time.
  std::vector<std::string> codes_of(const std::string& workload, HostLauncher& launcher) {
    const user_code::Contract& contract = contract_called(workload);
    trials.clear();
    for (const user_code::Case& each : contract.cases()) {
      if (each.items.width * each.items.height > 140'000) continue;
      user_code::solve(contract, each);
      trials.push_back(user_code::try_case(contract, each, launcher));
    }
    EXPECT_FALSE(launcher.holds_memory());
    findings = user_code::diagnose(trials, contract.item);
    std::vector<std::string> codes(findings.size());
    std::ranges::transform(findings, codes.begin(), &user_code::Finding::code);
    return codes;
  }

  std::vector<std::string> codes_of_life(const std::function<void(LifeCall)>& kernel) {
    HostLauncher launcher([&](const user_code::Words& words) { kernel({words}); });
    return codes_of("life", launcher);
  }

  // The codes for a kernel that runs the workload's plain host loop and then calls `spoil`.
  std::vector<std::string> codes_after(const std::string& workload,
                                       const std::function<void(const user_code::Words&)>& spoil) {
    HostLauncher launcher([&](const user_code::Words& words) {
      contract_called(workload).solve(words);
      spoil(words);
    });
    return codes_of(workload, launcher);
  }

  [[nodiscard]] const user_code::Trial& failure() const { return trials.at(findings.at(0).trial); }

  std::vector<user_code::Trial> trials;
  std::vector<user_code::Finding> findings;
};

TEST_F(Diagnosing, ARightKernelHasNoFindings) {
  for (const char* workload : {"life", "stack", "genes", "nearest", "rays"})
    EXPECT_THAT(codes_after(workload, [](const user_code::Words&) {}), IsEmpty()) << workload;
}

TEST_F(Diagnosing, OneWrongCellIsNamedWithItsValues) {
  EXPECT_THAT(codes_of_life([](const LifeCall& call) {
                call.step();
                if (call.width > 9 && call.height > 5) call.at(9, 5) = 7;
              }),
              ::testing::Contains("wrong-values").Times(1));
  const user_code::WrongElement wrong = failure().first_wrong.value_or(user_code::WrongElement{});
  EXPECT_EQ(failure().name, "256x256");
  EXPECT_EQ(wrong.place(), "out (9, 5)");
  EXPECT_EQ(wrong.found, "7");
  EXPECT_EQ(failure().wrong.count, 1);
}

TEST_F(Diagnosing, AVariationIsBlamedOnlyWhenTheOrdinaryCasesPass) {
  const auto ignores_pitch = [](LifeCall call) {
    call.words[4] = call.width;
    call.step();
  };
  EXPECT_EQ(codes_of_life(ignores_pitch).at(0), "pitch");
  EXPECT_EQ(failure().name, "256x256 with pitch 512");
  EXPECT_THAT(codes_of_life([&](const LifeCall& call) {
                ignores_pitch(call);
                call.at(0, 0) = 2;
              }),
              ElementsAre("edges"));
}

TEST_F(Diagnosing, SwappedAxesShowAsAMirrorImageOrOnOblongs) {
  const auto mirrors = [](const LifeCall& call) {
    call.step();
    for (std::int64_t y = 0; call.width == call.height && y < call.height; ++y) {
      for (std::int64_t x = 0; x < y; ++x) std::swap(call.at(x, y), call.at(y, x));
    }
  };
  EXPECT_EQ(codes_of_life(mirrors).at(0), "x-y-swapped");
  EXPECT_THAT(findings[0].text, HasSubstr("mirrored"));
  const auto swaps_sizes = [](LifeCall call) {
    call.words[2] = call.words[3] = std::min(call.width, call.height);
    call.step();
  };
  EXPECT_EQ(codes_of_life(swaps_sizes).at(0), "x-y-swapped");
  EXPECT_EQ(failure().name, "512x256");
}

TEST_F(Diagnosing, WholeBlocksAloneLeaveARegionThatIsNamed) {
  EXPECT_THAT(codes_of_life([](const LifeCall& call) {
                LifeCall aside = call;
                std::vector<std::uint8_t> board(call.pitch * call.height);
                aside.words[1] = reinterpret_cast<user_code::Address>(board.data());
                aside.step();
                for (std::int64_t y = 0; y < call.height; ++y)
                  std::copy_n(&board[y * call.pitch], call.width / 32 * 32, &call.at(0, y));
              }),
              ElementsAre("block-multiple", "never-written"));
  EXPECT_THAT(findings[0].text, HasSubstr("the width is not a multiple of the block's 32"));
  EXPECT_THAT(findings[1].text, HasSubstr("257 of its 66,049 elements, with x from 256 to 256 and y from 0 to 256"));
}

TEST_F(Diagnosing, WritesOutOfBoundsAreFoundWhateverTheirValue) {
  EXPECT_THAT(codes_of_life([](const LifeCall& call) {
                call.step();
                call.at(2, call.height) = static_cast<std::uint8_t>(user_code::usual_poison);
              }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(findings[0].text, HasSubstr("3 bytes past the end of `out`"));
  EXPECT_THAT(codes_of_life([](const LifeCall& call) {
                call.step();
                call.in[-5] = 0;
              }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(findings[0].text, HasSubstr("5 bytes before the start of `in`"));
  EXPECT_THAT(codes_of_life([](const LifeCall& call) {
                call.step();
                call.in[0] ^= 1;
              }),
              ElementsAre("writes-input"));
}

TEST_F(Diagnosing, ARaceIsToldFromReadingWhatIsNotTheKernels) {
  const auto spoils_middle = [this](const std::function<int(const LifeCall&, int)>& extra) {
    return codes_of_life([&](const LifeCall& call) {
      const int before = call.at(call.width / 3, call.height / 3);
      call.step();
      call.at(call.width / 3, call.height / 3) += static_cast<std::uint8_t>(extra(call, before));
    });
  };
  int turn = 0;
  EXPECT_THAT(spoils_middle([&](const LifeCall&, int) { return ++turn % 2; }), ElementsAre("race"));
  EXPECT_THAT(spoils_middle([](const LifeCall&, int before) { return before / 4; }), ElementsAre("reads-output"));
  EXPECT_THAT(spoils_middle([](const LifeCall& call, int) { return call.in[-1]; }), ElementsAre("reads-outside"));
}

TEST_F(Diagnosing, TheEdgesOfBlocksAreToldFromThoseOfTheBoard) {
  EXPECT_THAT(codes_of_life([](const LifeCall& call) {
                call.step();
                for (std::int64_t x = 0; x < call.width; x += 32) call.at(x, call.height / 3) ^= 1;
              }),
              ElementsAre("block-edges"));
}

TEST_F(Diagnosing, NoLaunchIsToldFromZeros) {
  HostLauncher idle([](const user_code::Words&) {});
  idle.launches = 0;
  EXPECT_THAT(codes_of("rays", idle), ElementsAre("nothing-written"));
  EXPECT_THAT(findings[0].text, HasSubstr("range empty"));
  EXPECT_THAT(codes_after("genes",
                          [](const user_code::Words& words) {
                            std::fill_n(user_code::from_word<float*>(words[4]), user_code::from_word<int>(words[5]),
                                        0.0F);
                          }),
              ElementsAre("zeros"));
}

TEST_F(Diagnosing, AFewRightRaysAreCounted) {
  const auto spoil = [](const user_code::Words& words) {
    for (std::int64_t i = 3; i < user_code::from_word<int>(words[5]); ++i)
      user_code::from_word<float*>(words[4])[3 * i + 1] = NAN;
  };
  EXPECT_THAT(codes_after("rays", spoil), ElementsAre("only-first"));
  EXPECT_THAT(findings[0].text, HasSubstr("first 3 rays of `reflected`"));
}

TEST_F(Diagnosing, AnEquallyNearSampleIsRightAndAFurtherOneIsNot) {
  // This kernel picks the last of equally near samples, whereas the plain loop picks the first.
  const auto backwards = [](const user_code::Words& given) {
    const int count = user_code::from_word<int>(given[7]);
    const auto* samples = user_code::from_word<const std::uint64_t*>(given[0]);
    const std::vector<std::uint64_t> reversed(std::reverse_iterator(samples + count), std::reverse_iterator(samples));
    user_code::Words words = given;
    words[0] = reinterpret_cast<user_code::Address>(reversed.data());
    contract_called("nearest").solve(words);
    const std::span nearest(user_code::from_word<int*>(given[4]), given[5] * given[6]);
    for (int& index : nearest) index = count - 1 - index;
  };
  HostLauncher launcher(backwards);
  const user_code::Contract& contract = contract_called("nearest");
  const user_code::Case crowded = contract.cases().at(4);
  user_code::solve(contract, crowded);
  EXPECT_FALSE(user_code::try_case(contract, crowded, launcher).failed());
  HostLauncher careless([&](const user_code::Words& words) {
    contract.solve(words);
    *user_code::from_word<int*>(words[4]) = 1'000'000;
  });
  EXPECT_EQ(user_code::try_case(contract, crowded, careless).wrong.array, "nearest");
}

TEST_F(Diagnosing, ARefusalSaysWhichLimitWasPassed) {
  const auto refused = [](gpu::LaunchShape shape) {
    return user_code::explain_fault({user_code::Fault::Kind::refused, "invalid argument", shape});
  };
  EXPECT_THAT(refused({{32, 8, 1}, {65, 129, 1}}), HasSubstr("a grid of 32×8 and a block of 65×129"));
  EXPECT_THAT(refused({{32, 8, 1}, {65, 129, 1}}), HasSubstr("look swapped"));
  EXPECT_THAT(refused({{5, 5, 1}, {64, 64, 1}}), ::testing::Not(HasSubstr("swapped")));
  EXPECT_THAT(refused({{0, 1, 1}, {256, 1, 1}}), HasSubstr("Round"));
  EXPECT_THAT(refused({{1, 70000, 1}, {32, 1, 1}}), HasSubstr("65,535"));
}

TEST_F(Diagnosing, TheCheckEndsAtACrashAndTimesOnlyWhatIsRight) {
  const user_code::Contract& contract = contract_called("genes");
  user_code::Checker checker(contract);
  HostLauncher crashing(
      [](const user_code::Words&) { throw user_code::Fault(user_code::Fault::Kind::crashed, "it trapped"); });
  const user_code::CheckResult crashed = checker.check(crashing);
  EXPECT_EQ(crashed.trials.size(), 1);
  EXPECT_EQ(crashed.findings.at(0).code, "crash");

  HostLauncher capped([&](user_code::Words words) {
    words[5] = std::min<std::uint64_t>(words[5], 1 << 19);
    contract.solve(words);
  });
  user_code::CheckResult check_result = checker.check(capped);
  EXPECT_TRUE(check_result.passed());
  checker.time(capped, check_result);
  EXPECT_FALSE(check_result.timing.has_value());
  EXPECT_EQ(check_result.findings.at(0).code, "large-size");
}

}  // namespace
}  // namespace warpscope::test
