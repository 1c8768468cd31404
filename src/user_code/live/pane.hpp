#pragma once

#include "engine/session/session.hpp"
#include "user_code/contract/contract.hpp"

namespace warpscope::user_code {

// Why a user's kernel cannot run the problem here, in words that follow "Your kernel". Empty if it can.
std::string objection_to(const Problem& problem, const Implementation& implementation, const Workload& workload,
                         const gpu::Probe& probe);

// Starts a new run of a user's implementation, with its latest kernel, in each pane that shows that implementation. If
// no pane does, it adds a pane, or takes the last one when no more can be added. If nothing is loaded, or the kernel
// cannot run the session's problem, one of the contract's own setups is loaded first.
void show_in_pane(const Implementation& implementation, const Contract& contract, Session& session);

}  // namespace warpscope::user_code
