// Tests a user's kernel in sessions and races beside the other implementations. A host function stands in for the
// kernel.

#include "engine/model/availability.hpp"
#include "engine/race/race.hpp"
#include "engine/session/racer.hpp"
#include "support/sessions.hpp"
#include "support/user_kernels.hpp"
#include "user_code/live/pane.hpp"
#include "user_code/live/user_implementation.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::test {
namespace {

// A user's implementation that needs no GPU.
struct HostKernel {
  explicit HostKernel(const std::string& workload_name, const std::string& name = "own")
      : workload(workload_called(workload_name)),
        implementation(user_code::user_implementation(contract_called(workload_name), channel, name)) {
    implementation.where = Where::host;
    connect(contract_called(workload_name).solve);
  }

  void connect(const std::function<void(const user_code::Words&)>& kernel) {
    launcher = std::make_shared<HostLauncher>(kernel);
    channel->connect(launcher);
  }

  const Workload& workload;
  std::shared_ptr<user_code::Channel> channel = std::make_shared<user_code::Channel>();
  std::shared_ptr<HostLauncher> launcher;
  Implementation implementation;
  Context context{gpu::Probe{}};
};

std::int64_t differing(const Session& session) {
  return session.snapshot().panes.back().difference.value_or(Difference{-1}).count;
}

TEST(UserKernel, AgreesWithReferenceOnEveryAwkwardJobThatItTakes) {
  for (const char* name : {"life", "stack", "genes", "nearest", "rays"}) {
    HostKernel host(name);
    std::vector<Job> jobs = host.workload.jobs().verify();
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
  const auto problem = host.workload.prepare(host.workload.jobs().verify().at(2).values, {});
  EXPECT_NE(disagreement(host.workload, solve(host.workload, {&host.workload.reference()}, problem, host.context),
                         solve(host.workload, {&host.implementation}, problem, host.context), host.context),
            "");
}

TEST(UserKernel, APaneMakesOneDryRunBeforeItsFirstLaunch) {
  HostKernel host("life");
  std::string order;
  const auto launcher = std::make_shared<HostLauncher>([&](const user_code::Words&) { order += 'L'; });
  launcher->on_dry_run = [&](const user_code::Words&) { order += 'r'; };
  host.channel->connect(launcher);
  Session session(host.workload, host.context);
  session.load(host.workload.prepare({{"size", Size{70, 50}}, {"soup", 0.4}}, {}), {{&host.implementation}});
  for (int step = 0; step < 3; ++step) {
    session.step(1);
    finish(session);
  }
  EXPECT_EQ(order, "rLLL");
}

TEST(UserKernel, ACrashStopsItsPaneAloneAndTheNextKernelStartsFromTheBaseline) {
  HostKernel host("life");
  const user_code::Contract& contract = contract_called("life");
  Session session(host.workload, host.context);
  session.load(host.workload.prepare({{"size", Size{70, 50}}, {"soup", 0.4}}, {}), {{&host.workload.reference()}});
  user_code::show_in_pane(host.implementation, contract, session);
  finish(session);
  EXPECT_EQ(differing(session), 0);
  EXPECT_DOUBLE_EQ(session.snapshot().panes.at(1).seconds_per_step.value_or(0), HostLauncher::seconds_a_launch);

  host.connect([](const user_code::Words&) { throw user_code::Fault(user_code::Fault::Kind::crashed, "it trapped"); });
  user_code::show_in_pane(host.implementation, contract, session);
  session.step(5);
  finish(session);
  EXPECT_EQ(session.snapshot().panes.at(1).failure, "It crashed: it trapped.");
  EXPECT_EQ(session.snapshot().panes.at(0).step, 7);
  EXPECT_GT(differing(session), 0);
  EXPECT_FALSE(session.snapshot().panes.at(1).seconds_per_step.has_value());

  host.connect(contract.solve);
  user_code::show_in_pane(host.implementation, contract, session);
  finish(session);
  EXPECT_EQ(session.snapshot().panes.size(), 2);
  EXPECT_EQ(differing(session), 0);
}

TEST(UserKernel, TwoRunInOneSessionAndAreBothRaced) {
  HostKernel right("life");
  HostKernel crashing("life", "own-2");
  crashing.connect(
      [](const user_code::Words&) { throw user_code::Fault(user_code::Fault::Kind::crashed, "it trapped"); });
  Session session(right.workload, right.context);
  session.load(right.workload.prepare({{"size", Size{70, 50}}, {"soup", 0.4}}, {}), {{&right.workload.reference()}});
  for (const HostKernel* each : {&right, &crashing}) {
    user_code::show_in_pane(each->implementation, contract_called("life"), session);
    finish(session);
  }
  const Snapshot snapshot = session.snapshot();
  ASSERT_EQ(snapshot.panes.size(), 3);
  EXPECT_EQ(snapshot.panes[1].difference.value_or(Difference{-1}).count, 0);
  EXPECT_EQ(snapshot.panes[1].failure, "");
  EXPECT_EQ(snapshot.panes[2].failure, "It crashed: it trapped.");

  Racer racer;
  racer.begin({})(session);
  const std::vector<RaceResult> results = racer.status().report->measurements.at(0).results;
  EXPECT_EQ(results.end()[-2].implementation, "own");
  EXPECT_TRUE(results.end()[-2].timed());
  EXPECT_EQ(results.back().implementation, "own-2");
  EXPECT_EQ(results.back().note, "It crashed: it trapped.");
}

TEST(UserKernel, ASetupThatItCannotRunGivesWayToTheFallback) {
  HostKernel host("genes");
  Session session(host.workload, host.context);
  session.load(host.workload.prepare({{"network", "builtin:toggle"}}, {}), {{&host.workload.reference()}});
  user_code::show_in_pane(host.implementation, contract_called("genes"), session);
  finish(session);
  EXPECT_EQ(session.snapshot().problem->settings.text("op"), "activation");
  EXPECT_EQ(differing(session), 0);
}

TEST(UserKernel, WithNoCardAKernelRunsInTheSimulatorOnASmallSetupAndGetsNoTime) {
  Context context(gpu::with_simulator({}, gpu::Simulation::Checks::quick));
  for (const std::string name : {"life", "stack", "genes", "nearest", "rays"}) {
    SCOPED_TRACE(name);
    const user_code::Contract& contract = contract_called(name);
    const auto worker = std::make_shared<user_code::Worker>(user_code::Worker::Machine::simulator);
    const std::string example = name == "genes" ? "two-kernels" : "starter";  // the first is host code
    worker->load(user_code::build(contract, {"k.cu", changed_example(name, example)}, {}), 60);
    const auto channel = std::make_shared<user_code::Channel>();
    channel->connect(worker);
    const Implementation own = user_code::user_implementation(contract, channel, "own");

    const Workload& workload = workload_called(name);
    Session session(workload, context);
    session.load(workload.prepare(contract.fallback_settings, {}), {{&workload.implementation("cpu")}});
    user_code::show_in_pane(own, contract, session);
    finish(session);
    const Snapshot snapshot = session.snapshot();
    EXPECT_TRUE(suits_simulator(workload, *snapshot.problem));
    EXPECT_EQ(snapshot.panes.at(1).failure, "");
    EXPECT_EQ(snapshot.panes.at(1).step, 1);
    EXPECT_EQ(differing(session), 0);
    EXPECT_FALSE(snapshot.panes.at(1).seconds_per_step.has_value());
  }
}

TEST(UserKernel, ARaceTakesItsOwnTimesAndGivesACrashNone) {
  HostKernel host("life");
  const auto problem = host.workload.prepare({{"size", Size{70, 50}}}, {});
  const RaceRules rules{.sample_seconds = 0.005};
  Measurement measurement;
  race(host.workload, problem, {{&host.implementation}}, rules, host.context, measurement);
  EXPECT_EQ(measurement.results.at(0).outcome, RaceResult::Outcome::verified);
  EXPECT_DOUBLE_EQ(measurement.results.at(0).median_seconds, HostLauncher::seconds_a_launch);
  EXPECT_EQ(host.launcher->cold_launches, measurement.results.at(0).samples + 1) << "the warm-up, and each sample";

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
