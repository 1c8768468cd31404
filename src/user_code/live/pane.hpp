#pragma once

#include "engine/session/session.hpp"
#include "user_code/contract/contract.hpp"

namespace warpscope::user_code {

// Starts a new run of a user's implementation, with its latest kernel, in each pane that shows that implementation. If
// no pane does, it adds a pane, or takes the last one when no more can be added. If nothing is loaded, or the kernel
// cannot run the session's problem, the contract's fallback setup is loaded first.
void show_in_pane(const Implementation& implementation, const Contract& contract, Session& session);

}  // namespace warpscope::user_code
