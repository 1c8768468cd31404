#pragma once

#include "engine/session/session.hpp"
#include "user_code/contract/contract.hpp"

namespace warpscope::user_code {

// Starts the row's present kernel in the panes that have the row, or else in a new pane or the last one. If it cannot
// run the session's problem, the contract's showcase is loaded first.
void show_in_pane(const Implementation& implementation, const Contract& contract, Session& session);

}  // namespace warpscope::user_code
