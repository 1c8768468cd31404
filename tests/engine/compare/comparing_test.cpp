// Tests finding differences, mapping them and explaining a run, for every registered workload.

#include <cmath>

#include "core/random.hpp"
#include "engine/compare/difference_map.hpp"
#include "engine/model/availability.hpp"
#include "engine/run/verify.hpp"
#include "support/fixtures.hpp"
#include "support/planting.hpp"
#include "support/ripple.hpp"
#include "support/sessions.hpp"
#include "workloads/life/life.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

Difference difference_of(const Session& session) {
  return session.snapshot().panes.at(1).difference.value_or(Difference{-1});
}

// The pixels of the difference map that mark a fault.
std::vector<glm::dvec2> marks(Session& session, View view) {
  view.difference = true;
  const bool paints = session.workload().about().world_is_field;
  Canvas canvas{
      .width = view.size.x, .height = view.size.y, .line_count = paints ? session.workload().line_count(view) : 0};
  const Memory memory(Where::host, canvas.bytes());
  canvas.memory = memory.data();
  session.paint(view, {&canvas, 1}, std::array<std::size_t, 2>{0, 1});
  std::vector<glm::dvec2> found;
  for (int index = 0; index < canvas.width * canvas.height; ++index) {
    if (canvas.pixels()[index] == to_pixel(wrong_colour()))
      found.emplace_back(index % canvas.width, index / canvas.width);
  }
  return found;
}

void expect_one_mark_at_the_difference(Session& session) {
  const Snapshot snapshot = session.snapshot();
  View view{.size = {400, 300}};
  view.fit(snapshot.bounds);
  const glm::dvec2 expected = view.to_pixel(first_difference(snapshot, 1).value_or(glm::dvec2(-1e9)));
  const glm::dvec2 element = snapshot.placements.front().unit * view.scale;
  const std::vector<glm::dvec2> found = marks(session, view);
  EXPECT_GE(found.size(), 16);
  for (const glm::dvec2 pixel : found) {
    ASSERT_NEAR(pixel.x, expected.x, element.x + smallest_mark + 1);
    ASSERT_NEAR(pixel.y, expected.y, element.y + smallest_mark + 1);
  }
}

class Comparing : public OnHostAndDevice {
 protected:
  static std::shared_ptr<const Problem> small_problem(const Workload& workload) {
    const auto preset = workload.prepare(workload.jobs().presets(Where::host).front().values, {});
    return workload.prepare(workload.jobs().small_like(*preset), {});
  }

  // Runs `reference` and the fastest available implementation to the end of a small job.
  void solve_in_two_panes(Session& session) {
    const Workload& workload = session.workload();
    const auto problem = small_problem(workload);
    session.load(problem, {{&workload.reference()}, {&fastest(workload, *problem, context.probe())}});
    session.step(problem->last_step.value_or(0) - problem->first_step);
    finish(session);
  }

  const WorkloadList& workloads = all_workloads();
};
ON_HOST_AND_DEVICE(Comparing);

TEST_P(Comparing, OneWrongElementIsCountedPlacedMappedAndProbedInEveryWorkload) {
  for (const auto& entry : workloads) {
    SCOPED_TRACE(entry->about().name);
    Session session(*entry, context);
    solve_in_two_panes(session);
    ASSERT_EQ(difference_of(session).count, 0);
    const Snapshot before = session.snapshot();
    EXPECT_TRUE(marks(session, {.size = {100, 100}, .scale = 0.1}).empty());

    const Region bounds = before.placements.front().bounds;
    const Point planted{bounds.x + bounds.width * 2 / 3, bounds.y + bounds.height * 4 / 5};
    session.edit(plant_fault(1, *before.problem, {0, planted}));
    const Difference difference = difference_of(session);
    EXPECT_EQ(difference.count, 1);
    EXPECT_EQ(difference.field, before.problem->fields.front().name);
    EXPECT_EQ((Point{difference.x, difference.y}), planted);
    EXPECT_GT(difference.largest.at(0).share, 1);
    expect_one_mark_at_the_difference(session);

    session.inspect({{0, planted}, {0, {bounds.right(), bounds.y}}});
    const Snapshot after = session.snapshot();
    const Tolerance tolerance(before.problem->fields.front());
    EXPECT_EQ(tolerance.between(after.panes[1].values.at(0).value_or(0), after.panes[0].values.at(0).value_or(0)).error,
              difference.largest.at(0).error);
    EXPECT_EQ(after.panes[1].values.at(1), std::nullopt);
  }
}

TEST_P(Comparing, OneWrongCellInABillionShowsWithTheWholeBoardInView) {
  const life::LifeWorkload life;
  const auto problem = life.prepare({{"size", Size{32768, 32768}}, {"soup", 0.0}}, {});
  const Candidate candidate{&fastest(life, *problem, context.probe())};
  Session session(life, context);
  session.load(problem, {candidate, candidate});
  session.edit(plant_fault(1, *problem, {0, {30001, 25007}}));
  EXPECT_EQ(describe(difference_of(session)), "1 element differs, the first in cells at (30001, 25007)");
  expect_one_mark_at_the_difference(session);
}

TEST_P(Comparing, TheLargestErrorIsSetAgainstTheTolerance) {
  const FaultyRippleWorkload ripple;
  const auto largest_of = [&](const char* name) {
    Session session(ripple, context);
    session.load(ripple.prepare({}, {}),
                 {{&ripple.implementation(where() == Where::host ? "cpu" : "global")}, {&ripple.implementation(name)}});
    session.step(1);
    finish(session);
    return difference_of(session).largest.at(0);
  };
  EXPECT_GT(largest_of("reference").error, 0);
  EXPECT_LT(largest_of("reference").share, 1);
  EXPECT_NEAR(largest_of("too-high").error, 2 * RippleWorkload::tolerance, 1e-7);
  EXPECT_NEAR(largest_of("too-high").share, 2, 1e-3);
  EXPECT_EQ(largest_of("not-a-number").share, HUGE_VAL);
}

TEST_P(Comparing, StraysAreCountedApartUntilTheyAreTooMany) {
  const FaultyRippleWorkload ripple;
  const auto problem = ripple.prepare({{"size", Size{10, 10}}}, {});
  const Runner right = solve(ripple, {&ripple.reference()}, problem, context);
  const Runner wrong = solve(ripple, {&ripple.implementation("too-high")}, problem, context);
  Problem lenient = *problem;
  for (const double strays : {0.009, 0.011}) {
    lenient.fields[0].strays = strays;
    const Difference difference = compare(lenient, right.run(), wrong.run(), context);
    EXPECT_EQ(difference.count, strays < 0.01 ? 1 : 0);
    EXPECT_EQ(difference.strays, 1 - difference.count);
    EXPECT_EQ(difference.field, "height");
  }
}

TEST(Tolerances, NanAndInfinityAgreeOnlyWithThemselves) {
  const Tolerance loose(Field{.tolerance = 1e300, .relative_tolerance = 0.5});
  const double nan = std::nan("");
  for (const auto& [a, b] :
       {std::pair{nan, 0.0}, {0.0, nan}, {HUGE_VAL, 1.0}, {HUGE_VAL, -HUGE_VAL}, {nan, HUGE_VAL}}) {
    EXPECT_GT(loose.between(a, b).share, 1) << a << ' ' << b;
  }
  EXPECT_EQ(loose.between(nan, -nan).share, 0);
  EXPECT_EQ(loose.between(HUGE_VAL, HUGE_VAL).share, 0);
  EXPECT_DOUBLE_EQ(Tolerance(Field{.tolerance = 1, .relative_tolerance = 0.1}).between(27, 30).share, 0.75);
  EXPECT_GT(Tolerance(Field{}).between(0, 5e-324).share, 1);
}

TEST_P(Comparing, ASessionPausesOnTheStepAtWhichAPaneComesToDiffer) {
  const FaultyRippleWorkload ripple;
  for (const bool pausing : {false, true}) {
    Session session(ripple, context);
    session.load(ripple.prepare({}, {}), {{&ripple.reference()}, {&ripple.implementation("too-high")}});
    session.set_pausing_at_difference(pausing);
    session.set_running(true);
    finish(session);
    EXPECT_EQ(session.running(), !pausing);
    EXPECT_EQ(session.snapshot().paused_by_difference.value_or(-1), pausing ? 1 : -1);
  }
}

void expect_consistent(const Decomposition& decomposition, Point item) {
  const Owner owner = decomposition.owner(item);
  ASSERT_TRUE(owner.block_part.contains(item));
  EXPECT_TRUE(owner.warp_part.empty() || owner.warp_part.contains(item));
  EXPECT_TRUE(owner.tile.empty() || owner.tile.contains(item));
  const Region part = intersect(owner.block_part, decomposition.items);
  EXPECT_EQ(decomposition.owner({part.x, part.y}).block, owner.block);
  EXPECT_EQ(decomposition.owner({part.right() - 1, part.bottom() - 1}).block, owner.block);
}

TEST_P(Comparing, EveryImplementationSaysHowItDividesItsWork) {
  for (const auto& entry : workloads) {
    const auto problem = small_problem(*entry);
    for (const Implementation* implementation : implementations_of(*entry)) {
      SCOPED_TRACE(entry->about().name + " " + implementation->name);
      if (!refusal(*implementation, *problem, context.probe()).empty()) continue;
      Runner runner(*entry, {implementation}, problem, context);
      runner.rewind();
      runner.advance_to(problem->last_step.value_or(0));
      const Decomposition decomposition = runner.run().decomposition();
      ASSERT_FALSE(decomposition.items.empty());
      EXPECT_NE(decomposition.summary, "");
      for (std::uint64_t draw = 0; decomposition.owner && draw < 50; ++draw) {
        expect_consistent(decomposition, {static_cast<std::int64_t>(scramble(draw) % decomposition.items.width),
                                          static_cast<std::int64_t>(scramble(~draw) % decomposition.items.height)});
      }
    }
  }
}

}  // namespace
}  // namespace warpscope::test
