// A user's kernel among the other implementations, with a host function in its place.

#include "engine/race/race.hpp"
#include "support/user_kernels.hpp"
#include "user_code/live/channel.hpp"
#include "user_code/live/pane.hpp"

namespace warpscope::test {
namespace {

// An implementation that needs no GPU.
struct HostKernel {
  explicit HostKernel(const std::string& name) : workload(workload_called(name)), implementation(contract_called(name)) {
    implementation.where = Where::host;
    connect(contract_called(name).solve);
  }
  void connect(const std::function<void(const user_code::Words&)>& kernel) const {
    implementation.channel().connect(std::make_shared<HostLauncher>(kernel));
  }

  const Workload& workload;
  user_code::UserImplementation implementation;
  Context context{gpu::Probe{}};
};

void run_on(Session& session) {
  while (session.has_work()) session.work();
}

std::int64_t differing(const Session& session) {
  return session.snapshot().panes.back().difference.value_or(Difference{-1}).count;
}

TEST(UserKernel, AgreesWithReferenceOnEveryAwkwardJobThatItTakes) {
  for (const char* name : {"life", "stack", "genes", "nearest", "rays"}) {
    HostKernel host(name);
    std::vector<Job> jobs = host.workload.verify_jobs();
    if (jobs.size() > 13) jobs = {jobs[1], jobs[3], jobs[6], jobs[15], jobs[16]};
    int checks = 0;
    for (Job& job : jobs) {
      if (job.values.has("axis")) job.values.set("axis", std::int64_t{0});
      if (job.values.has("type")) job.values.set("type", "float32");
      const auto problem = host.workload.prepare(job.values, {});
      if (host.implementation.refusal != nullptr && !host.implementation.refusal(*problem).empty()) continue;
      const Runner trusted = solve(host.workload, {&host.workload.reference()}, problem, host.context);
      const Runner own = solve(host.workload, {&host.implementation}, problem, host.context);
      EXPECT_EQ(disagreement(host.workload, trusted, own, host.context), "") << name << ", " << job.name;
      ++checks;
    }
    EXPECT_GT(checks, 0) << name;
  }
}

TEST(UserKernel, AWrongBounceChangesTheCrossSection) {
  HostKernel host("rays");
  host.connect([](const user_code::Words& words) {
    contract_called("rays").solve(words);
    for (std::int64_t i = 0; i < user_code::from_word<int>(words[5]); ++i)
      user_code::from_word<float*>(words[3])[3 * i] += 0.002F;
  });
  const auto problem = host.workload.prepare(host.workload.verify_jobs().at(2).values, {});
  EXPECT_NE(disagreement(host.workload, solve(host.workload, {&host.workload.reference()}, problem, host.context),
                         solve(host.workload, {&host.implementation}, problem, host.context), host.context),
            "");
}

TEST(UserKernel, APaneMakesOneDryRunBeforeItsFirstLaunch) {
  HostKernel host("life");
  std::string order;
  const auto launcher = std::make_shared<HostLauncher>([&](const user_code::Words&) { order += 'L'; });
  launcher->on_dry_run = [&](const user_code::Words&) { order += 'r'; };
  host.implementation.channel().connect(launcher);
  Session session(host.workload, host.context);
  session.load(host.workload.prepare({{"size", Size{70, 50}}, {"soup", 0.4}}, {}), {{&host.implementation}});
  for (int step = 0; step < 3; ++step) {
    session.step(1);
    run_on(session);
  }
  EXPECT_EQ(order, "rLLL");
}

TEST(UserKernel, ACrashStopsItsPaneAloneAndTheNextKernelStartsFromTheBaseline) {
  HostKernel host("life");
  const user_code::Contract& contract = contract_called("life");
  Session session(host.workload, host.context);
  session.load(host.workload.prepare({{"size", Size{70, 50}}, {"soup", 0.4}}, {}), {{&host.workload.reference()}});
  user_code::show_in_pane(host.implementation, contract, session);
  run_on(session);
  EXPECT_EQ(differing(session), 0);
  EXPECT_DOUBLE_EQ(session.snapshot().panes.at(1).seconds_per_step.value_or(0), HostLauncher::seconds_a_launch);

  host.connect([](const user_code::Words&) { throw user_code::Fault(user_code::Fault::Kind::crashed, "it trapped"); });
  user_code::show_in_pane(host.implementation, contract, session);
  session.step(5);
  run_on(session);
  EXPECT_EQ(host.implementation.trouble(), "It crashed: it trapped.");
  EXPECT_EQ(session.snapshot().panes.at(0).step, 7);
  EXPECT_GT(differing(session), 0);
  EXPECT_FALSE(session.snapshot().panes.at(1).seconds_per_step.has_value());

  host.connect(contract.solve);
  user_code::show_in_pane(host.implementation, contract, session);
  run_on(session);
  EXPECT_EQ(session.snapshot().panes.size(), 2);
  EXPECT_EQ(differing(session), 0);
}

TEST(UserKernel, ASetupThatItCannotRunGivesWayToTheShowcase) {
  HostKernel host("genes");
  Session session(host.workload, host.context);
  session.load(host.workload.prepare({{"network", "builtin:toggle"}}, {}), {{&host.workload.reference()}});
  user_code::show_in_pane(host.implementation, contract_called("genes"), session);
  run_on(session);
  EXPECT_EQ(session.snapshot().problem->settings.text("op"), "activation");
  EXPECT_EQ(differing(session), 0);
}

TEST(UserKernel, ARaceTakesItsOwnTimesAndGivesACrashNone) {
  HostKernel host("life");
  const auto problem = host.workload.prepare({{"size", Size{70, 50}}}, {});
  const RaceRules rules{.sample_seconds = 0.005};
  Measurement measurement;
  race(host.workload, problem, {{&host.implementation}}, rules, host.context, measurement);
  EXPECT_EQ(measurement.results.at(0).outcome, RaceResult::Outcome::verified);
  EXPECT_DOUBLE_EQ(measurement.results.at(0).median_seconds, HostLauncher::seconds_a_launch);

  host.connect([](const user_code::Words& words) {
    if (words[2] == 70) throw user_code::Fault(user_code::Fault::Kind::timed_out, "it was slow");
    contract_called("life").solve(words);
  });
  race(host.workload, problem, {{&host.implementation}}, rules, host.context, measurement);
  EXPECT_FALSE(measurement.results.at(1).timed());
  EXPECT_THAT(measurement.results.at(1).note, ::testing::HasSubstr("it was slow"));
}

}  // namespace
}  // namespace warpscope::test
