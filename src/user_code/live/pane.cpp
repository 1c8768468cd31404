#include "user_code/live/pane.hpp"

namespace warpscope::user_code {

void show_in_pane(const Implementation& implementation, const Contract& contract, Session& session) {
  Snapshot snapshot = session.snapshot();
  if (snapshot.panes.empty() ||
      (implementation.refusal != nullptr && !implementation.refusal(*snapshot.problem).empty())) {
    session.load(session.workload().prepare(contract.fallback_settings, {}));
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
