#include "user_code/live/pane.hpp"

#include "engine/model/availability.hpp"

namespace warpscope::user_code {

std::string objection_to(const Problem& problem, const Implementation& implementation, const Workload& workload,
                         const gpu::Probe& probe) {
  if (is_simulated(implementation, probe) && !suits_simulator(workload, problem))
    return "runs in the simulator, which needs a small problem";
  return implementation.refusal != nullptr ? implementation.refusal(problem) : "";
}

void show_in_pane(const Implementation& implementation, const Contract& contract, Session& session) {
  const gpu::Probe& probe = session.context().probe();
  Snapshot snapshot = session.snapshot();
  if (snapshot.panes.empty() || !objection_to(*snapshot.problem, implementation, session.workload(), probe).empty()) {
    const Values& settings =
        is_simulated(implementation, probe) ? contract.simulated_settings : contract.fallback_settings;
    session.load(session.workload().prepare(settings, {}));
    snapshot = session.snapshot();
  }
  // A problem with a last step starts over. Otherwise the new kernel would have to catch up with all the steps of the
  // other panes before it could show a picture.
  const bool starts_over = snapshot.problem->last_step.has_value();
  if (starts_over) session.reset();

  std::vector<std::size_t> places;
  for (std::size_t index = 0; index < snapshot.panes.size(); ++index) {
    if (snapshot.panes[index].candidate.implementation == &implementation) places.push_back(index);
  }
  if (places.empty()) {
    places.push_back(std::min(snapshot.panes.size(), most_panes - 1));
    session.set_pane_count(places.front() + 1);
  }
  for (const std::size_t index : places) session.renew_pane(index, {&implementation});
  if (!session.running()) session.step(1);
}

}  // namespace warpscope::user_code
