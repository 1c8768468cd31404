// `verify` and `bench`, on implementations that are right and on some that are not.

#include <map>
#include <nlohmann/json.hpp>

#include "support/fixtures.hpp"
#include "support/ripple.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

std::map<std::string, Json> by_implementation(const Outcome& outcome) {
  const Json report = Json::parse(outcome.out);
  std::map<std::string, Json> results;
  for (const Json& result : report.at("results")) results[result.at("impl")] = result;
  return results;
}

class Checking : public OnHostAndDevice {
 protected:
  const std::string right = where() == Where::host ? "cpu" : "global";
  const WorkloadList ripple{std::make_shared<RippleWorkload>()};
  const WorkloadList faulty{std::make_shared<FaultyRippleWorkload>()};
};
ON_HOST_AND_DEVICE(Checking);

TEST_P(Checking, AOneShotWorkloadRunsVerifiesAndRaces) {
  const Outcome result = run({"ripple", "--impl", right, "--json"}, ripple);
  EXPECT_EQ(Json::parse(result.out).at("centre"), 1.0);

  const Outcome verified = run({"verify", "--json"}, ripple);
  EXPECT_EQ(verified.status, 0);
  EXPECT_EQ(by_implementation(verified).at(right).at("checks"), 4);

  const Outcome raced = run({"bench", "ripple", "--size", "200x50", "--json"}, ripple);
  EXPECT_EQ(raced.status, 0);
  const Json timing = by_implementation(raced).at(right);
  EXPECT_EQ(timing.at("verified"), true);
  EXPECT_EQ(timing.at("unit"), "elements/s");
  EXPECT_NEAR(timing.at("throughput").get<double>() * timing.at("median_ms").get<double>() / 1e3, 200 * 50, 1e-3);
}

TEST_P(Checking, VerifyCatchesOneWrongElement) {
  const Outcome outcome = run({"verify", "ripple", "--json"}, faulty);
  EXPECT_EQ(outcome.status, 1);
  const auto results = by_implementation(outcome);
  EXPECT_EQ(results.at(right).at("outcome"), "passed");
  for (const char* name : {"too-high", "not-a-number", "wrong-when-wide"}) {
    EXPECT_THAT(results.at(name).at("failures").back().get<std::string>(),
                HasSubstr("a pond: 1 element differs, the first in height at (0, 0)"));
  }
}

TEST_P(Checking, AWrongResultGetsNoTime) {
  const Outcome outcome = run({"bench", "--json"}, faulty);
  EXPECT_EQ(outcome.status, 1);
  const auto results = by_implementation(outcome);
  EXPECT_EQ(results.at(right).at("verified"), true);
  EXPECT_THAT(results.at("too-high").at("note").get<std::string>(), HasSubstr("on a small job"));
  EXPECT_THAT(results.at("wrong-when-wide").at("note").get<std::string>(), HasSubstr("at this size"));
  for (const char* name : {"too-high", "not-a-number", "wrong-when-wide"}) {
    EXPECT_EQ(results.at(name).at("verified"), false);
    EXPECT_TRUE(results.at(name).at("median_ms").is_null());
  }
}

TEST_P(Checking, BenchTimesALifeJobAsAWholeAndSavesWhatItPrints) {
  const Folder folder;
  const Outcome outcome = run(
      {"bench", "life", "--size", "200x100", "--steps", "6", "--impl", right, "--json", "--out", folder / "r.json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_file(folder / "r.json"), outcome.out);
  EXPECT_NE(Json::parse(outcome.out).at("device"), "");
  const Json timing = by_implementation(outcome).at(right);
  EXPECT_EQ(timing.at("workload"), "life");
  EXPECT_EQ(timing.at("verified"), true);
  EXPECT_NEAR(timing.at("throughput").get<double>() * timing.at("median_ms").get<double>() / 1e3, 200 * 100 * 6, 1e-3);
}

TEST_P(Checking, BenchWritesTheFormatThatTheExtensionNamesWithItsSweeps) {
  const Folder folder;
  for (const char* name : {"r.json", "r.CSV", "r.md"}) {
    EXPECT_EQ(run({"bench", "ripple", "--impl", right, "--sweep", "--out", folder / name}, ripple).status, 0);
  }
  const Json report = Json::parse(read_file(folder / "r.json"));
  EXPECT_EQ(report.at("size_sweeps").at(0).at("sizes").at(1).at("results").at(0).at("verified"), true);
  EXPECT_EQ(report.at("results").at(0).at("profile").is_null(), where() == Where::host);
  EXPECT_THAT(report.at("versions").at("cuda").get<std::string>(), ::testing::StartsWith("13."));
  for (const std::string& text : {read_file(folder / "r.CSV"), read_file(folder / "r.md")}) {
    EXPECT_THAT(text, ::testing::AllOf(HasSubstr(report.at("cpu").get<std::string>()), HasSubstr("cuda=13."),
                                       HasSubstr("wavelength=40"), HasSubstr("32x32")));
  }
  EXPECT_THAT(read_file(folder / "r.CSV"), HasSubstr("\nrace,ripple,Pond," + right + ",verified,1,"));
  EXPECT_THAT(read_file(folder / "r.md"), HasSubstr("|\n| --- | ---: |"));
  EXPECT_THAT(run({"bench", "--out", folder / "r.xlsx"}, ripple).err, HasSubstr(".json, .csv or .md"));
}

}  // namespace
}  // namespace warpscope::test
